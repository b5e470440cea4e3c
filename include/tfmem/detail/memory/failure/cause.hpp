#pragma once

#include <cstdint>
#include <string>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/answers.hpp"
#include "tfmem/detail/memory/failure/figure_range.hpp"
#include "tfmem/detail/memory/saturating.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Why the request plus `other` cannot be compared with the limit. `without_other` is the reason
/// to give if that is the only figure missing.
inline Error undecided(const AllocationFailure& failure, Figure other, const char* without_other) {
  const char* reason = "the report's sizes are rounded, and too close to the limit to tell";
  if (!failure.flaw.empty()) return no_answer(failure.flaw);
  if (!failure.message.empty()) {
    reason =
        "the log has only the program's error, and no report from the allocator; keep all of "
        "standard error, and set TF_CPP_MIN_LOG_LEVEL=0";
  } else if (failure.mixed) {
    reason =
        "several reports were written at once, and their lines are mixed; give each process its "
        "own log, or set TF_BFC_MEMORY_DUMP for a dump of each allocator";
  } else if (failure.requested.precision < Precision::approximate) {
    reason = "the report's first line, which has the size of the request, is missing or wrapped";
  } else if (failure.limit.precision < Precision::approximate) {
    reason =
        "the report lacks the counters at its end (Limit, InUse); keep all of it, and set "
        "TF_CPP_MIN_LOG_LEVEL=0 if they were not printed";
  } else if (other.precision < Precision::approximate) {
    reason = without_other;
  }
  return no_answer(reason);
}

/// The allocator deals in multiples of 256 bytes.
constexpr std::int64_t rounded_request(std::int64_t bytes) {
  return add_saturating(bytes, 255) ? bytes & ~std::int64_t{255} : bytes;
}

/// The sizes that the allocator may have looked for.
inline FigureRange rounded_range_of(Figure requested) {
  const FigureRange range = range_of(requested);
  return {rounded_request(range.least), rounded_request(range.most)};
}

inline Result<FailureCause> find_cause(const AllocationFailure& failure) {
  const FigureRange limit = range_of(failure.limit);
  const FigureRange request = rounded_range_of(failure.requested);
  if (request.least > limit.most) return FailureCause::too_large;
  if (request.most > limit.least) return undecided(failure, failure.limit, "");

  const FigureRange with_used = request + range_of(failure.used);
  const FigureRange with_pool = request + range_of(failure.pool);
  if (with_used.least > limit.most) return FailureCause::full;
  if (with_pool.most <= limit.least) return FailureCause::device;
  if (with_used.most > limit.least) {
    return undecided(failure, failure.used, "the report lacks the bytes in use (InUse)");
  }
  if (with_pool.least > limit.most) return FailureCause::fragmented;
  return undecided(failure, failure.pool,
                   "the request was within the limit, so the pool was fragmented or the device "
                   "refused; telling which needs the report's whole list of chunks");
}

/// Whether the same request met the same state, whoever made it.
inline bool is_repeat(const AllocationFailure& left, const AllocationFailure& right) {
  return left.requested == right.requested && left.used == right.used && left.free == right.free &&
         left.largest_free_chunk == right.largest_free_chunk && left.pool == right.pool &&
         left.limit == right.limit && left.dump.allocator_name == right.dump.allocator_name &&
         left.flaw == right.flaw &&
         (left.requested.precision != Precision::unknown || left.message == right.message);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
