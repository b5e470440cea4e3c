#pragma once

// Tells a leak from warming up, and from the ups and downs of a queue.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "tfmem/analysis/memory_use.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline constexpr std::size_t trend_parts = 4;

/// Whether the lowest end in each quarter of the steps is above that of the quarter before, and
/// the whole last quarter is above the whole first. Requires at least four steps.
inline bool rises_throughout(std::span<const StepLevel> steps) {
  std::int64_t lowest_before = 0;
  std::int64_t highest_at_first = INT64_MIN;
  for (std::size_t quarter = 0, i = 0; quarter < trend_parts; ++quarter) {
    std::int64_t lowest = INT64_MAX;
    for (; i < steps.size() * (quarter + 1) / trend_parts; ++i) {
      const std::int64_t end = steps[i].bytes_at_end;
      lowest = (std::min)(lowest, end);
      if (quarter == 0) highest_at_first = (std::max)(highest_at_first, end);
    }
    if (quarter != 0 && lowest <= lowest_before) return false;
    lowest_before = lowest;
  }
  return lowest_before > highest_at_first;
}

/// Whether the steps' ends rise throughout, or throughout their later half.
inline bool keeps_rising(std::span<const StepLevel> steps) {
  if (steps.size() < trend_parts) return false;
  if (steps.back().bytes_at_end <= steps.front().bytes_at_end) return false;
  return rises_throughout(steps) ||
         rises_throughout(steps.last((std::max)(steps.size() / 2, trend_parts)));
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
