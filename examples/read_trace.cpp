// Decodes a TensorFlow trace, prints two of its memory messages, and encodes it again.

#include <fstream>
#include <iostream>
#include <sstream>
#include <string>

#include <tfmem/binary.hpp>
#include <tfmem/messages/run_metadata.hpp>

namespace {

void print_memory(const tfmem::StepStats& trace) {
  tfmem::AllocationDescription largest;
  tfmem::MemoryStats totals;
  for (const tfmem::DeviceStepStats& device : trace.dev_stats) {
    for (const tfmem::NodeExecStats& node : device.node_stats) {
      if (const auto& stats = node.memory_stats) {
        totals.temp_memory_size += stats->temp_memory_size;
        totals.persistent_memory_size += stats->persistent_memory_size;
      }
      for (const tfmem::NodeOutput& output : node.output) {
        if (!output.tensor_description) continue;
        const auto& buffer = output.tensor_description->allocation_description;
        if (buffer && buffer->requested_bytes > largest.requested_bytes) largest = *buffer;
      }
    }
  }
  std::cout << "Largest output: " << largest << "\nAll kernels: " << totals << '\n';
}

int fail(const std::string& message) {
  std::cerr << message << '\n';
  return 1;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc != 2) return fail("Usage: read_trace RUN_METADATA_FILE");
  const std::string path = argv[1];
  std::ostringstream file;
  if (!(file << std::ifstream(path, std::ios::binary).rdbuf()))
    return fail(path + " is empty or cannot be read");

  const auto metadata = tfmem::decode<tfmem::RunMetadata>(file.view());
  if (!metadata) return fail(path + ": " + metadata.error().message());
  if (const auto& trace = metadata->step_stats) {
    print_memory(*trace);
  } else {
    return fail(path + " has no trace");
  }

  // The bytes may differ, since tfmem sorts a map's entries and TensorFlow need not.
  const auto bytes = tfmem::encode(*metadata);
  if (!bytes) return fail(bytes.error().message());
  std::cout << "Encoded again: " << bytes->size() << " bytes, "
            << (*bytes == file.view() ? "the same as" : "which differ from") << " the file's\n";
}
