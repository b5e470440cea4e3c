#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <vector>

#include "tfmem/analysis/operation.hpp"
#include "tfmem/detail/memory/names.hpp"
#include "tfmem/detail/memory/saturating.hpp"
#include "tfmem/detail/memory/tensor.hpp"
#include "tfmem/messages/step_stats.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline std::int64_t temporary_bytes_of(const NodeExecStats& node) {
  const auto& stats = node.memory_stats;
  return stats ? saturated_sum(stats->temp_memory_size, stats->device_temp_memory_size) : 0;
}

inline std::int64_t persistent_bytes_of(const NodeExecStats& node) {
  const auto& stats = node.memory_stats;
  return stats ? saturated_sum(stats->persistent_memory_size, stats->device_persistent_memory_size)
               : 0;
}

/// Equal for runs that report the same persistent memory, as the rounds of a loop do.
struct PersistentMemory {
  std::string_view operation;
  std::string_view device;
  std::int64_t bytes = 0;
  std::vector<std::int64_t> allocation_ids{};
  std::optional<std::uint64_t> address{};

  auto operator<=>(const PersistentMemory&) const = default;
};

inline PersistentMemory persistent_memory_of(const NodeExecStats& node, std::string_view device) {
  PersistentMemory memory{shortened(node.node_name), shortened(device), persistent_bytes_of(node)};
  if (node.memory_stats) memory.allocation_ids = node.memory_stats->persistent_tensor_alloc_ids;
  // A node that allocates nothing gives out the persistent buffer itself.
  if (node.memory.empty() && !node.output.empty()) {
    if (const auto* buffer = buffer_of(node.output[0].tensor_description))
      memory.address = buffer->ptr;
  }
  return memory;
}

inline void add_run(const NodeExecStats& node, OperationMemory& operation) {
  for (const AllocatorMemoryUsed& memory : node.memory) {
    add_saturating(operation.allocated_bytes, memory.total_bytes);
  }
  for (const NodeOutput& output : node.output) {
    if (const auto* buffer = buffer_of(output.tensor_description)) {
      add_saturating(operation.output_bytes, buffer->requested_bytes);
    }
  }
  add_saturating(operation.temporary_bytes, temporary_bytes_of(node));
  ++operation.runs;
}

/// In the order in which they rank operations.
inline auto sizes_of(const OperationMemory& operation) {
  return std::tuple(operation.allocated_bytes, operation.output_bytes, operation.temporary_bytes,
                    operation.persistent_bytes);
}

inline std::vector<OperationMemory> operations_of(const StepStats& trace) {
  std::map<std::string_view, OperationMemory> by_name;
  std::set<PersistentMemory> counted;
  for (const DeviceStepStats& device : trace.dev_stats) {
    for (const NodeExecStats& node : device.node_stats) {
      const std::int64_t kept = persistent_bytes_of(node);
      // Streams and host threads list the nodes again, with times only.
      if (node.memory.empty() && node.output.empty() && temporary_bytes_of(node) == 0 && kept == 0)
        continue;
      OperationMemory& operation = by_name[shortened(node.node_name)];
      add_run(node, operation);
      if (kept != 0 && counted.insert(persistent_memory_of(node, device.device)).second) {
        add_saturating(operation.persistent_bytes, kept);
      }
    }
  }
  std::vector<OperationMemory> operations;
  operations.reserve(by_name.size());
  for (const auto& [name, operation] : by_name) {
    if (sizes_of(operation) != sizes_of({})) operations.emplace_back(operation).name = name;
  }
  std::ranges::stable_sort(operations, std::greater(), sizes_of);
  return operations;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
