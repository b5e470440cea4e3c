#pragma once

// What the prose, the JSON, the comparison and the gate all ask of a report's allocators.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tfmem/detail/memory/report/words.hpp"
#include "tfmem/detail/memory/saturating.hpp"
#include "tfmem/report/contents.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Exact or a lower bound; empty if it is unknown.
inline std::optional<std::int64_t> peak_bytes_of(const Result<MemoryUse>& use) {
  return use ? std::optional(use->peak.bytes) : std::nullopt;
}

inline bool is_exact(const Result<MemoryUse>& use) { return use && use->exact(); }

/// Why the peak is unknown or a lower bound; empty if it is exact.
inline std::string why_inexact(const Result<MemoryUse>& use) {
  return use ? use->lower_bound_reason : use.error().message();
}

/// Whether `use->peak.time` has a meaning.
inline bool has_peak_time(const ReportedAllocator& allocator) {
  return allocator.has_history && allocator.use && allocator.use->peak.bytes != 0;
}

/// What the level gained from the end of the step before to the end of this one.
inline std::int64_t growth_in_step(const std::vector<StepLevel>& steps, std::size_t index) {
  const std::int64_t before = index == 0 ? steps[0].bytes_at_start : steps[index - 1].bytes_at_end;
  return saturated_difference(steps[index].bytes_at_end, before);
}

/// Names allocators, with their processes where the report has several.
class AllocatorLabels {
 public:
  explicit AllocatorLabels(const Report& report)
      : has_several_processes_(std::ranges::any_of(report.allocators, [&](const auto& allocator) {
          return allocator.process != report.allocators.front().process;
        })) {}

  /// Such as `cpu`, or `[/job:worker/replica:0/task:1] cpu`, for an allocator or its change.
  [[nodiscard]] std::string of(const auto& allocator) const {
    const std::string& name = allocator.name;
    // A TPU's allocators have only a number.
    const bool is_number =
        !name.empty() && name.find_first_not_of("0123456789") == std::string::npos;
    std::string label = (is_number ? "allocator " : "") + abridged(name, 28);
    if (!has_several_processes_ || allocator.process.empty()) return label;
    return sentence("[{}] {}", abridged(allocator.process, 36), label);
  }

 private:
  bool has_several_processes_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
