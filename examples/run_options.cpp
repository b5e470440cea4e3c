// Declares a message that tfmem does not ship: the RunOptions that make TensorFlow record a trace.
// Prints its bytes in hex. A real program would pass them to TF_SessionRun in a TF_Buffer.

#include <cstdint>
#include <cstdio>

#include <tfmem/binary.hpp>

namespace session {

enum class TraceLevel : std::int32_t { none, software, hardware, full };

constexpr auto tfmem_schema(tfmem::Type<TraceLevel>) {
  return tfmem::enumeration<TraceLevel>("tensorflow.RunOptions.TraceLevel",
                                        {{"NO_TRACE", TraceLevel::none},
                                         {"SOFTWARE_TRACE", TraceLevel::software},
                                         {"HARDWARE_TRACE", TraceLevel::hardware},
                                         {"FULL_TRACE", TraceLevel::full}});
}

/// A struct needs only the fields that its program uses.
struct RunOptions {
  TraceLevel trace_level = TraceLevel::none;
  bool report_tensor_allocations_upon_oom = false;
};

constexpr auto tfmem_schema(tfmem::Type<RunOptions>) {
  return tfmem::message("tensorflow.RunOptions",
                        tfmem::field(1, "trace_level", &RunOptions::trace_level),
                        tfmem::field(7, "report_tensor_allocations_upon_oom",
                                     &RunOptions::report_tensor_allocations_upon_oom));
}

}  // namespace session

int main() {
  const auto bytes = tfmem::encode(session::RunOptions{.trace_level = session::TraceLevel::full,
                                                       .report_tensor_allocations_upon_oom = true});
  if (!bytes) {
    std::fprintf(stderr, "%s\n", bytes.error().message().c_str());
    return 1;
  }
  for (const char byte : *bytes) std::printf("%02x", static_cast<unsigned char>(byte));
  std::printf("\n");
}
