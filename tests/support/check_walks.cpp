#include <sstream>
#include <utility>

#include "support/checks.hpp"
#include "support/messages.hpp"
#include "support/visits.hpp"
#include "tfmem/binary.hpp"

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

template <class Target, class Root>
bool walk_matches(std::string_view input, bool in_order = false) {
  const auto root = tfmem::decode<Root>(input);
  const bool matches =
      visits_match<Target>(input, root ? *root : tfmem::default_instance<Root>(), in_order);
  // What `decode` refuses may pass, since skipped fields are checked only for framing.
  return matches || !root;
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
  using tfmem::MemoryStats, tfmem::RunMetadata;
  if (!walk_matches<tfmem::AllocationDescription, RunMetadata>(input) ||
      !walk_matches<MemoryStats, RunMetadata>(input, true))
    return "the visits are not what a trace holds";
  // These routes lead through maps, oneofs and recursive types.
  if (!walk_matches<MemoryStats, Probe>(input)) return "the visits are not what a Probe holds";
  if (!walk_matches<Scalars, Everything>(input))
    return "the visits are not what an Everything holds";
  if (!walk_matches<tfmem::XStat, tfmem::XSpace>(input))
    return "the visits are not what a profile holds";
  return {};
}

}  // namespace support
