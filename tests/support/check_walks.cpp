#include <sstream>
#include <utility>

#include "support/checks.hpp"
#include "support/visits.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/messages/run_metadata.hpp"

namespace support {
namespace {

/// The messages of a delimited stream written again, and how the stream ended.
template <class Source>
std::pair<std::string, std::string> rewrite(Source& source) {
  std::pair<std::string, std::string> result;
  for (const auto& record : tfmem::delimited<tfmem::NodeExecStats>(source)) {
    if (record) {
      tfmem::write_delimited(*record, result.first).value();
    } else {
      result.second = record.error().message();
    }
  }
  return result;
}

}  // namespace

std::string check_delimited(std::string_view input) {
  const auto result = rewrite(input);
  std::istringstream stream{std::string(input)};
  if (rewrite(stream) != result) return "a stream and memory give different results";
  std::string_view written = result.first;
  if (rewrite(written) != std::pair(result.first, std::string()))
    return "the messages change in a round trip";
  return {};
}

std::string check_for_each(std::string_view input) {
  const auto run = tfmem::decode<tfmem::RunMetadata>(input);
  const tfmem::RunMetadata& held = run ? *run : tfmem::default_instance<tfmem::RunMetadata>();
  const bool tensors_match = visits_match<tfmem::AllocationDescription>(input, held, false);
  const bool stats_match = visits_match<tfmem::MemoryStats>(input, held, true);
  // What `decode` refuses may pass, since skipped fields are checked only for framing.
  return !run || (tensors_match && stats_match) ? "" : "the visits are not what decode holds";
}

}  // namespace support
