#pragma once

// The memory of one traced step, from the `StepStats` of `Session.run`.

#include <cstdint>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/analysis/operation.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/trace/allocators.hpp"
#include "tfmem/detail/memory/trace/operations.hpp"
#include "tfmem/messages/step_stats.hpp"

namespace tfmem::inline TFMEM_RELEASE {

struct TraceAnalysis {
  /// Never empty, and in order of process and name; or why the trace names no allocator.
  Result<std::vector<TracedAllocator>> allocators{};
  /// The nodes that have any bytes, most `allocated_bytes` first.
  std::vector<OperationMemory> operations{};
  /// The time of the first allocation: one time zero for all the allocators.
  std::int64_t start_time = 0;
};

/// An allocator's level is the running sum of its `allocation_records` in one task, stably sorted
/// by time. Where outputs or the allocator's own readings show memory that has no record, the level
/// includes as much of it as is certain, and is a lower bound.
///
///   The trace shows                                   The level gains
///   an output whose buffer no record explains         the buffer, until its last consumer has run
///   a tensor of 1 KiB or more from another task       the tensor, until its last consumer has run
///   a node's new outputs exceeding its records        the excess, for that moment
///   `allocator_bytes_in_use` rising past the records  the excess, for that moment, with no name
///   an `XlaLaunch` or `_XlaRun` node                  nothing beyond its outputs
///
/// The outputs of constants, variables, arguments, queues and tensor lists were there before the
/// step, and do not count. Adding up all outputs, or all `total_bytes`, would not give the peak,
/// since it counts reused memory again.
inline TraceAnalysis analyze_trace(const StepStats& trace) {
  TraceAnalysis analysis{detail::allocators_of(trace), detail::operations_of(trace)};
  if (analysis.allocators) analysis.start_time = detail::start_time_of(*analysis.allocators);
  return analysis;
}

}  // namespace tfmem::inline TFMEM_RELEASE
