#pragma once

#include <algorithm>
#include <cstdint>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A record's `allocation_id` and `ptr`. Either is 0 where the allocator gives none.
using LoggedId = std::int64_t;
using LoggedAddress = std::uint64_t;

/// An allocator numbers its buffers 1, 2, 3 and so on. The ids in a log thus show whether it lacks
/// allocations, and in which direction its lines run. Threads may log them slightly out of order.
class IdSequence {
 public:
  /// Takes the id of each allocation, once. Requires an id above 0.
  void add(std::uint64_t id, std::int64_t line) {
    if (count_++ == 0) {
      lowest_ = highest_ = last_ = id;
      return;
    }
    ++(id < last_ ? falls_ : rises_);
    last_ = id;
    lowest_ = (std::min)(lowest_, id);
    if (id <= highest_) return;
    if (id - highest_ > widest_jump_) {
      widest_jump_ = id - highest_;
      widest_jump_line_ = line;
    }
    highest_ = id;
  }

  /// Another run begins, and counts anew.
  void restart() {
    missing_in_earlier_runs_ = missing();
    count_ = 0;
  }

  /// The ids that did not come, between the lowest and the highest of each run.
  [[nodiscard]] std::uint64_t missing() const {
    const std::uint64_t span = count_ == 0 ? 0 : highest_ - lowest_ + 1;
    return missing_in_earlier_runs_ + (span > count_ ? span - count_ : 0);
  }

  /// The line after the widest gap. Requires `missing() != 0`.
  [[nodiscard]] std::int64_t line_of_gap() const { return widest_jump_line_; }

  [[nodiscard]] bool mostly_falls() const { return falls_ > rises_; }

 private:
  /// These four are of the current run.
  std::uint64_t count_ = 0;
  std::uint64_t lowest_ = 0;
  std::uint64_t highest_ = 0;
  std::uint64_t last_ = 0;

  std::uint64_t missing_in_earlier_runs_ = 0;
  std::uint64_t widest_jump_ = 0;
  std::int64_t widest_jump_line_ = 0;
  std::uint64_t rises_ = 0;
  std::uint64_t falls_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
