#pragma once

// How an allocator's level moved, and who held the memory.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// The memory that one operation has allocated and that is not yet freed. A buffer stays with that
/// operation even if others pass it on.
struct Holder {
  /// For JAX, the compiled function that was called. Empty where the file names neither.
  std::string name{};
  std::int64_t bytes = 0;
};

constexpr auto tfmem_schema(Type<Holder>) {
  return message("tfmem.Holder", field(1, "name", &Holder::name),
                 field(2, "bytes", &Holder::bytes));
}

/// An allocator's level just after an allocation or a free.
struct Sample {
  /// Microseconds in a trace or a profile, to be counted from the analysis's `start_time`; the line
  /// number in a log.
  std::int64_t time = 0;
  std::int64_t bytes = 0;
};

constexpr auto tfmem_schema(Type<Sample>) {
  return message("tfmem.Sample", field(1, "time", &Sample::time),
                 field(2, "bytes", &Sample::bytes));
}

/// One allocator's level. A trace or a log counts from 0 where it begins; a profile has the
/// allocator's own readings, which include what was there before. Holders come largest first.
struct MemoryUse {
  /// The first moment at the highest level.
  Sample peak{};
  /// They add up to the peak, together with `earlier_bytes` and `reserved_bytes`.
  std::vector<Holder> holders_at_peak{};
  std::int64_t bytes_at_end = 0;
  std::vector<Holder> holders_at_end{};
  /// In order of time. Never empty for a profile, a trace or a log.
  std::vector<Sample> timeline{};

  /// The part of the peak that was allocated before a profile began. 0 in a trace or a log, whose
  /// levels leave such memory out.
  std::int64_t earlier_bytes = 0;
  /// The part of the peak that was set aside for compiled programs, as a TPU does.
  std::int64_t reserved_bytes = 0;

  /// Why the true peak may be higher than `peak`. Empty when it is exact.
  std::string lower_bound_reason{};
  /// The operations that took memory without a record, each with the most that one run is known to
  /// have taken, which may be 0. That memory is part of the levels and holders for as long as it
  /// was surely live.
  std::vector<Holder> unrecorded{};

  /// Otherwise the levels are lower bounds: say "at least".
  [[nodiscard]] bool exact() const { return lower_bound_reason.empty(); }
};

/// An allocator's level during one step.
struct StepLevel {
  std::int64_t step_id = 0;
  std::int64_t bytes_at_start = 0;
  std::int64_t peak_bytes = 0;
  std::int64_t bytes_at_end = 0;

  bool operator==(const StepLevel&) const = default;
};

/// A level that keeps rising from one step's end to the next, as it does in a leak.
struct Growth {
  /// The steps after the first, which warms up. A log's last step, which includes shutting down,
  /// counts only if the rise lasts through it.
  std::size_t steps = 0;
  /// The rise over those steps.
  std::int64_t bytes = 0;
  /// What each operation gained in those steps, largest first. A loss is negative, so that they add
  /// up to `bytes`. In a profile, a buffer that only replaces another is no gain, and a
  /// last holder named `remainder` has the part of the rise that belongs to no operation.
  std::vector<Holder> holders{};

  static constexpr std::string_view remainder = "(rounding, and earlier or reserved memory)";

  bool operator==(const Growth&) const = default;
};

}  // namespace tfmem::inline TFMEM_RELEASE
