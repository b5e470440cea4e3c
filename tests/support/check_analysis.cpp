#include <cstddef>
#include <cstdint>
#include <sstream>
#include <string>
#include <string_view>

#include "support/checks.hpp"
#include "tfmem/analysis.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/files/memory_log_reader.hpp"

namespace support {
namespace {

std::string check_allocator(const tfmem::AllocatorMemory& allocator) {
  if (!allocator.use) return allocator.steps.empty() ? "" : "an unknown level has steps";
  const tfmem::MemoryUse& use = *allocator.use;
  // Unsigned, since only the whole sum has to fit.
  const auto peak = static_cast<std::uint64_t>(use.peak.bytes);
  auto parts = static_cast<std::uint64_t>(use.earlier_bytes + use.reserved_bytes);
  for (const tfmem::Holder& holder : use.holders_at_peak)
    parts += static_cast<std::uint64_t>(holder.bytes);
  if (parts != peak) return "the parts are not the peak";
  bool has_peak = false;
  for (std::size_t i = 0; i < use.timeline.size(); ++i) {
    if (use.timeline[i].bytes > use.peak.bytes) return "a sample is above the peak";
    if (i > 0 && use.timeline[i].time < use.timeline[i - 1].time) return "time runs backwards";
    has_peak = has_peak || use.timeline[i] == use.peak;
  }
  for (const tfmem::StepLevel& step : allocator.steps) {
    if (step.peak_bytes > use.peak.bytes) return "a step is above the peak";
  }
  if (allocator.growth) {
    std::int64_t gains = 0;
    bool fits = allocator.growth->bytes != INT64_MAX;
    for (const tfmem::Holder& holder : allocator.growth->holders) {
      fits = fits && holder.bytes != INT64_MAX && holder.bytes != INT64_MIN &&
             tfmem::detail::add_saturating(gains, holder.bytes);
    }
    if (fits && gains != allocator.growth->bytes) return "the gains are not the rise";
  }
  if (!has_peak) return "the timeline lacks the peak";
  return use.exact() && !use.unrecorded.empty() ? "unrecorded memory in an exact figure" : "";
}

template <class Allocators>
std::string check_each(const tfmem::Result<Allocators>& allocators) {
  if (!allocators) return allocators.error().cause.empty() ? "unknown with no reason" : "";
  for (const tfmem::AllocatorMemory& allocator : *allocators) {
    if (std::string fault = check_allocator(allocator); !fault.empty()) return fault;
  }
  return allocators->empty() ? "no allocators and no reason" : "";
}

}  // namespace

std::string check_profile(std::string_view input) {
  const auto profile = tfmem::view<tfmem::XSpace>(input);
  if (!profile) return {};
  const auto analysis = tfmem::analyze_profile(*profile);
  return analysis ? check_each(analysis->allocators) : "";
}

std::string check_analysis(std::string_view input) {
  if (const auto trace = tfmem::decode<tfmem::StepStats>(input)) {
    return check_each(tfmem::analyze_trace(*trace).allocators);
  }
  std::istringstream file{std::string(input)};
  tfmem::MemoryLogReader reader(file);
  tfmem::LogAnalyzer analyzer;
  for (const auto& record : reader) {
    if (record) {
      analyzer.add(*record, reader.line(), reader.process());
    } else {
      analyzer.add(record.error());
    }
  }
  return check_each(analyzer.allocators());
}

}  // namespace support
