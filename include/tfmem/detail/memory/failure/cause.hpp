#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/answers.hpp"
#include "tfmem/detail/memory/failure/figure_range.hpp"
#include "tfmem/detail/memory/saturating.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

constexpr bool is_on_tpu(MemoryKind memory) { return memory >= MemoryKind::hbm; }

/// Why the request plus `other` cannot be compared with the limit. `without_other` is the reason
/// to give if that is the only figure missing.
inline Error undecided(const AllocationFailure& failure, Figure other, const char* without_other) {
  const char* reason = "the report's sizes are rounded, and too close to the limit to tell";
  if (!failure.flaw.empty()) return no_answer(failure.flaw);
  const bool has_pool = !is_on_tpu(failure.memory) && failure.memory != MemoryKind::host;
  if (!failure.message.empty() && !has_pool) {
    reason = "the error's figures do not tell how the request compares with the memory there was";
  } else if (!failure.message.empty()) {
    reason =
        "the log has only the program's error, and no report from the allocator; keep all of "
        "standard error, and set TF_CPP_MIN_LOG_LEVEL=0";
  } else if (failure.mixed) {
    reason =
        "several reports were written at once, and their lines are mixed; give each process its "
        "own log, or set TF_BFC_MEMORY_DUMP for a dump of each allocator";
  } else if (failure.requested.precision < Precision::approximate) {
    reason = "the report's first line, which has the size of the request, is missing or wrapped";
  } else if (is_known(failure.device_total)) {
    reason =
        "CUDA's allocator does not list its pool, so the pool may be fragmented, or something else "
        "may hold the device's memory";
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

/// An allocator with no limit of its own may take the whole device.
inline Figure limit_of(const AllocationFailure& failure) {
  return is_known(failure.limit) ? failure.limit : failure.device_total;
}

/// A TPU's runtime tells no limit, but all that is free on the device.
inline Result<FailureCause> cause_by_free_bytes(const AllocationFailure& failure) {
  const FigureRange request = range_of(failure.requested);
  const FigureRange free = range_of(failure.free);
  if (request.least > free.most) return FailureCause::full;
  if (request.most <= free.least && request.least > range_of(failure.largest_free_chunk).most) {
    return FailureCause::fragmented;
  }
  return undecided(failure, failure.free, "");
}

inline Result<FailureCause> cause_by_limit(const AllocationFailure& failure) {
  const FigureRange limit = range_of(limit_of(failure));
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

inline Result<FailureCause> find_cause(const AllocationFailure& failure) {
  const bool by_free_bytes = is_on_tpu(failure.memory) && is_known(failure.free);
  Result<FailureCause> cause =
      by_free_bytes ? cause_by_free_bytes(failure) : cause_by_limit(failure);
  if (!cause && failure.stated_cause) return *failure.stated_cause;
  return cause;
}

/// Fills in what `other`, which tells of the same failure, adds about the request. Of two kinds of
/// request, the later enumerator says more.
inline void add_details(AllocationFailure& failure, const AllocationFailure& other) {
  if (failure.buffers.empty()) failure.buffers = other.buffers;
  if (failure.memory == MemoryKind::unknown) failure.memory = other.memory;
  if (other.framework != Framework::unknown) failure.framework = other.framework;
  failure.request = (std::max)(failure.request, other.request);
}

/// Whether the same request met the same state, whoever made it.
inline bool is_repeat(const AllocationFailure& left, const AllocationFailure& right) {
  return left.requested == right.requested && left.used == right.used && left.free == right.free &&
         left.largest_free_chunk == right.largest_free_chunk && left.pool == right.pool &&
         left.limit == right.limit && left.dump.allocator_name == right.dump.allocator_name &&
         left.flaw == right.flaw && left.memory == right.memory &&
         left.stated_cause == right.stated_cause &&
         (is_known(left.requested) || left.message == right.message);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
