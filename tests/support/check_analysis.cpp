#include <cstddef>
#include <cstdint>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>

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

std::string check_figures(const tfmem::ProgramMemory& program) {
  for (const std::int64_t part : {program.argument_bytes, program.output_bytes}) {
    if (program.aliased_bytes < 0 || program.aliased_bytes > part) return "too much is donated";
  }
  if (program.temporary_bytes > program.total_bytes) return "the total lacks temporaries";
  if (program.reason && program.temporary_peak_bytes) return "a peak is both known and unknown";
  std::int64_t left = program.temporary_peak_bytes.value_or(0);
  std::int64_t last = INT64_MAX;
  for (const tfmem::ProgramBuffer& buffer : program.buffers) {
    if (buffer.bytes < 0 || buffer.bytes > std::exchange(last, buffer.bytes))
      return "the buffers are out of order";
    left -= buffer.bytes;
  }
  return left == 0 ? "" : "the buffers are not the peak";
}

}  // namespace

std::string check_program(std::string_view input) {
  const auto program = tfmem::analyze_program(input);
  return program ? check_figures(*program) : "";
}

std::string check_profile(std::string_view input) {
  const auto profile = tfmem::view<tfmem::XSpace>(input);
  if (!profile) return {};
  const auto analysis = tfmem::analyze_profile(*profile);
  if (!analysis) return "a sound profile has no analysis";
  for (const tfmem::ProgramMemory& program : analysis->programs) {
    if (std::string fault = check_figures(program); !fault.empty()) return fault;
  }
  return check_each(analysis->allocators);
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
