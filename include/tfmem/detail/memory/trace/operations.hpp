#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/analysis/operation.hpp"
#include "tfmem/detail/memory/tensor.hpp"
#include "tfmem/detail/memory/totals.hpp"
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

/// The same text for runs that report the same persistent memory, as the rounds of a loop do.
/// Requires `memory_stats`.
inline std::string persistent_identity(std::size_t device, std::size_t operation,
                                       const NodeExecStats& node) {
  std::string identity;
  append_number(identity, "", device);
  append_number(identity, " ", operation);
  append_number(identity, " ", static_cast<std::uint64_t>(persistent_bytes_of(node)));
  for (const std::int64_t id : node.memory_stats->persistent_tensor_alloc_ids) {
    append_number(identity, " ", static_cast<std::uint64_t>(id));
  }
  // A node that allocates nothing gives out the persistent buffer itself.
  if (!node.memory.empty() || node.output.empty()) return identity;
  if (const auto* buffer = buffer_of(node.output[0].tensor_description)) {
    append_number(identity, " at ", buffer->ptr);
  }
  return identity;
}

/// An `OperationMemory` that borrows its name.
struct OperationSums {
  std::string_view name;
  std::size_t runs = 0;
  std::int64_t allocated_bytes = 0;
  std::int64_t output_bytes = 0;
  std::int64_t temporary_bytes = 0;
  std::int64_t persistent_bytes = 0;
};

inline void add_run(const NodeExecStats& node, OperationSums& operation) {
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

inline std::vector<OperationMemory> operations_of(const StepStats& trace) {
  Names names;
  Names devices;
  Names persistent;
  std::vector<OperationSums> sums;
  for (const DeviceStepStats& device : trace.dev_stats) {
    const std::size_t device_number = devices.number_of(device.device);
    for (const NodeExecStats& node : device.node_stats) {
      const std::int64_t kept = persistent_bytes_of(node);
      // Streams and host threads list the nodes again, with times only.
      if (node.memory.empty() && node.output.empty() && temporary_bytes_of(node) == 0 && kept == 0)
        continue;
      OperationSums& operation = names.item_of(node.node_name, sums);
      add_run(node, operation);
      const std::size_t known = persistent.size();
      if (kept != 0 &&
          persistent.number_of(persistent_identity(
              device_number, static_cast<std::size_t>(&operation - sums.data()), node)) == known) {
        add_saturating(operation.persistent_bytes, kept);
      }
    }
  }
  std::vector<OperationSums> listed;
  names.for_each([&](const std::string& name, std::size_t number) {
    const OperationSums& sum = sums[number];
    if ((sum.allocated_bytes | sum.output_bytes | sum.temporary_bytes | sum.persistent_bytes) != 0)
      listed.emplace_back(sum).name = name;
  });
  // The last sort decides first.
  for (const auto size : {&OperationSums::persistent_bytes, &OperationSums::temporary_bytes,
                          &OperationSums::output_bytes, &OperationSums::allocated_bytes}) {
    sort_by(listed, [size](const OperationSums& sum) { return largest_first(sum.*size); });
  }
  std::vector<OperationMemory> operations(listed.size());
  OperationMemory* operation = operations.data();
  for (const OperationSums& sum : listed) {
    append_text(operation->name, sum.name);
    operation->runs = sum.runs;
    operation->allocated_bytes = sum.allocated_bytes;
    operation->output_bytes = sum.output_bytes;
    operation->temporary_bytes = sum.temporary_bytes;
    operation++->persistent_bytes = sum.persistent_bytes;
  }
  return operations;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
