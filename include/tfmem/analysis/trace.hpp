#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/analysis/operation.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/analysis/ledger.hpp"
#include "tfmem/detail/analysis/totals.hpp"
#include "tfmem/messages/step_stats.hpp"

namespace tfmem::inline TFMEM_RELEASE {

struct TraceAnalysis {
  /// Never empty, and in order of name; or why the trace names no allocator.
  Result<std::vector<TracedAllocator>> allocators{};
  /// The nodes that have any bytes, most `allocated_bytes` first.
  std::vector<OperationMemory> operations{};
  /// The time of the first record: one time zero for all the allocators.
  std::int64_t start_time = 0;
};

namespace detail {

/// Gathers an allocator's records, which a trace lists by node and not by time.
class AllocatorRecords {
 public:
  void add(const NodeExecStats& node, const AllocatorMemoryUsed& memory) {
    const std::size_t account = ledger_.account_of(node.node_name);
    for (const AllocationRecord& record : memory.allocation_records) {
      changes_.push_back({record.alloc_micros, changes_.size(), record.alloc_bytes, account});
    }
    if (memory.allocator_bytes_in_use > highest_reported_.value_or(0)) {
      highest_reported_ = memory.allocator_bytes_in_use;
    }
  }

  TracedAllocator finish(const std::string& name) && {
    std::sort(changes_.begin(), changes_.end(), [](const Change& left, const Change& right) {
      return std::tie(left.micros, left.position) < std::tie(right.micros, right.position);
    });
    for (const Change& change : changes_) ledger_.post(change.account, change.bytes, change.micros);
    return {
        {.name = name,
         .use =
             changes_.empty()
                 ? no_answer("the trace has no allocation records for it, as before TensorFlow 1.5")
                 : ledger_.use()},
        changes_.size(),
        highest_reported_};
  }

 private:
  struct Change {
    std::int64_t micros;
    /// Keeps records of the same microsecond in the trace's order.
    std::size_t position;
    std::int64_t bytes;
    std::size_t account;
  };

  Ledger ledger_;
  std::vector<Change> changes_;
  std::optional<std::int64_t> highest_reported_;
};

inline Result<std::vector<TracedAllocator>> allocators_of(const StepStats& trace) {
  if (trace.dev_stats.empty()) {
    return no_answer("there are no step stats; run the step with trace_level=FULL_TRACE");
  }
  ByName<AllocatorRecords> by_name;
  for (const DeviceStepStats& device : trace.dev_stats) {
    for (const NodeExecStats& node : device.node_stats) {
      for (const auto& memory : node.memory) by_name[memory.allocator_name].add(node, memory);
    }
  }
  if (by_name.empty()) return no_answer("the trace has no allocation records");
  std::vector<TracedAllocator> allocators;
  allocators.reserve(by_name.size());
  for (auto& [name, records] : by_name) allocators.push_back(std::move(records).finish(name));
  return allocators;
}

inline void add_run(const NodeExecStats& node, OperationMemory& operation) {
  for (const AllocatorMemoryUsed& memory : node.memory) {
    add_saturating(operation.allocated_bytes, memory.total_bytes);
  }
  for (const NodeOutput& output : node.output) {
    const auto& tensor = output.tensor_description;
    if (!tensor || !tensor->allocation_description) continue;
    add_saturating(operation.output_bytes, tensor->allocation_description->requested_bytes);
  }
  if (const auto& stats = node.memory_stats) {
    add_saturating(operation.temporary_bytes, stats->temp_memory_size);
    add_saturating(operation.temporary_bytes, stats->device_temp_memory_size);
    add_saturating(operation.persistent_bytes, stats->persistent_memory_size);
    add_saturating(operation.persistent_bytes, stats->device_persistent_memory_size);
  }
  ++operation.runs;
}

inline std::vector<OperationMemory> operations_of(const StepStats& trace) {
  ByName<OperationMemory> by_name;
  for (const DeviceStepStats& device : trace.dev_stats) {
    for (const NodeExecStats& node : device.node_stats) {
      // Streams and host threads list the nodes again, with times only.
      if (node.memory.empty() && node.output.empty() && !node.memory_stats) continue;
      add_run(node, by_name[node.node_name]);
    }
  }
  const auto bytes = [](const OperationMemory& operation) {
    return std::tuple(operation.allocated_bytes, operation.output_bytes, operation.temporary_bytes,
                      operation.persistent_bytes);
  };
  std::vector<OperationMemory> operations;
  for (auto& [name, operation] : by_name) {
    operation.name = name;
    if (bytes(operation) != bytes({})) operations.push_back(std::move(operation));
  }
  std::sort(operations.begin(), operations.end(), [&](const auto& left, const auto& right) {
    return bytes(left) != bytes(right) ? bytes(left) > bytes(right) : left.name < right.name;
  });
  return operations;
}

}  // namespace detail

/// An allocator's level is the running sum of its `allocation_records`, stably sorted by time.
inline TraceAnalysis analyze_trace(const StepStats& trace) {
  return {detail::allocators_of(trace), detail::operations_of(trace)};
}

}  // namespace tfmem::inline TFMEM_RELEASE
