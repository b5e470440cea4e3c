#pragma once

// Compares an allocator's own readings with a trace's records. A reading is the memory from before
// the step, which can only shrink, plus the records, plus whatever bypassed them. So a reading that
// rises by more than the records do proves unrecorded memory.
//
// Threads race, and a record is stamped a little after its allocation and before its free. So
// wherever the order is uncertain, this assumes the one in which the records explain the most.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "tfmem/analysis/memory_use.hpp"
#include "tfmem/detail/memory/saturating.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The sum of some changes up to any time.
class RunningTotal {
 public:
  void add(std::int64_t time, std::int64_t bytes) { totals_.push_back({time, bytes}); }

  /// Call once, between `add` and `before`.
  void close() {
    std::ranges::stable_sort(totals_, {}, &Sample::time);
    for (std::size_t i = 1; i < totals_.size(); ++i) {
      add_saturating(totals_[i].bytes, totals_[i - 1].bytes);
    }
  }

  [[nodiscard]] std::int64_t before(std::int64_t time) const {
    const auto next = std::ranges::lower_bound(totals_, time, {}, &Sample::time);
    return next == totals_.begin() ? 0 : next[-1].bytes;
  }

 private:
  std::vector<Sample> totals_;
};

/// Each change has a range of times, so it keeps both what may and what must have happened by then.
class ReadingCheck {
 public:
  /// An allocation or a free that surely happened between the two times, and moved the readings by
  /// at least `least` and at most `most`. Both are negative for a free.
  void add_change(std::int64_t earliest, std::int64_t latest, std::int64_t least,
                  std::int64_t most) {
    if (most > 0) {
      maybe_allocated_.add(earliest, most);
      surely_allocated_.add(latest, least);
    } else {
      surely_freed_.add(latest, most);
      maybe_freed_.add(earliest, least);
    }
  }

  /// A reading taken between the two times. They come in order of `earliest`.
  void add_reading(std::int64_t earliest, std::int64_t latest, std::int64_t bytes) {
    readings_.push_back({earliest, latest, bytes});
  }

  /// For each reading that the changes cannot explain, the level that it proves for the step.
  std::vector<Sample> proven_levels() {
    for (RunningTotal* total :
         {&maybe_allocated_, &surely_allocated_, &maybe_freed_, &surely_freed_})
      total->close();
    std::vector<Sample> levels;
    // The most that can be left of the memory from before the step.
    std::int64_t earlier_at_most = INT64_MAX;
    std::size_t finished = 0;
    for (const Reading& reading : readings_) {
      for (; readings_[finished].latest < reading.earliest; ++finished) {
        earlier_at_most = (std::min)(earlier_at_most, unexplained_at_most(readings_[finished]));
      }
      const std::int64_t level = saturated_difference(reading.bytes, earlier_at_most);
      const std::int64_t explained =
          saturated_sum(maybe_allocated_.before(saturated_sum(reading.latest, 1)),
                        surely_freed_.before(reading.earliest));
      if (level > 0 && level > explained) levels.push_back({reading.earliest, level});
    }
    return levels;
  }

 private:
  struct Reading {
    std::int64_t earliest;
    std::int64_t latest;
    std::int64_t bytes;
  };

  [[nodiscard]] std::int64_t unexplained_at_most(const Reading& reading) const {
    const std::int64_t live = saturated_sum(surely_allocated_.before(reading.earliest),
                                            maybe_freed_.before(saturated_sum(reading.latest, 1)));
    return live > 0 && live <= reading.bytes ? reading.bytes - live : reading.bytes;
  }

  RunningTotal maybe_allocated_;
  RunningTotal surely_allocated_;
  RunningTotal maybe_freed_;
  RunningTotal surely_freed_;
  std::vector<Reading> readings_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
