#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tfmem/messages/allocation_description.hpp"
#include "tfmem/messages/memory_stats.hpp"
#include "tfmem/messages/tensor_description.hpp"
#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// One allocation or one free.
struct AllocationRecord {
  /// When, in microseconds since the Unix epoch.
  std::int64_t alloc_micros = 0;
  /// Negative for a free.
  std::int64_t alloc_bytes = 0;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<AllocationRecord>) {
  using T = AllocationRecord;
  return message("tensorflow.AllocationRecord",
                 field(1, "alloc_micros", &T::alloc_micros),
                 field(2, "alloc_bytes", &T::alloc_bytes));
}

/// What one run of an operation took from one allocator.
struct AllocatorMemoryUsed {
  /// Such as `cpu` or `GPU_0_bfc`.
  std::string allocator_name{};
  /// The sum of its allocations, whether freed or not.
  std::int64_t total_bytes = 0;
  /// The most that it held at once.
  std::int64_t peak_bytes = 0;
  /// What it still held when the trace was collected.
  std::int64_t live_bytes = 0;
  /// Each allocation, and each later free of one.
  std::vector<AllocationRecord> allocation_records{};
  /// The whole allocator's level at the time; 0 on the default CPU allocator.
  std::int64_t allocator_bytes_in_use = 0;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<AllocatorMemoryUsed>) {
  using T = AllocatorMemoryUsed;
  return message("tensorflow.AllocatorMemoryUsed",
                 field(1, "allocator_name", &T::allocator_name),
                 field(2, "total_bytes", &T::total_bytes),
                 field(3, "peak_bytes", &T::peak_bytes),
                 field(4, "live_bytes", &T::live_bytes),
                 field(6, "allocation_records", &T::allocation_records),
                 field(5, "allocator_bytes_in_use", &T::allocator_bytes_in_use));
}

/// One result of an operation.
struct NodeOutput {
  /// Which of the operation's outputs it is.
  std::int32_t slot = 0;
  /// Its type, shape and buffer.
  std::optional<TensorDescription> tensor_description{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<NodeOutput>) {
  using T = NodeOutput;
  return message("tensorflow.NodeOutput",
                 field(1, "slot", &T::slot),
                 field(3, "tensor_description", &T::tensor_description));
}

/// One run of one operation.
struct NodeExecStats {
  /// The graph node. Names repeat in loops.
  std::string node_name{};
  /// When the executor took it up, in microseconds since the Unix epoch.
  std::int64_t all_start_micros = 0;
  /// When the kernel began, counted from `all_start_micros`.
  std::int64_t op_start_rel_micros = 0;
  /// When the kernel ended, counted from `all_start_micros`.
  std::int64_t op_end_rel_micros = 0;
  /// When the executor was done with it, counted from `all_start_micros`.
  std::int64_t all_end_rel_micros = 0;
  /// One entry for each allocator that it used.
  std::vector<AllocatorMemoryUsed> memory{};
  /// The tensors that it produced.
  std::vector<NodeOutput> output{};
  /// A line for timelines, with the operation's type and inputs.
  std::string timeline_label{};
  /// When it became ready to run, in microseconds since the Unix epoch.
  std::int64_t scheduled_micros = 0;
  /// A key of `DeviceStepStats::thread_names`.
  std::uint32_t thread_id = 0;
  /// Buffers that it held on to while it ran.
  std::vector<AllocationDescription> referenced_tensor{};
  /// Its scratch and kept memory.
  std::optional<MemoryStats> memory_stats{};
  /// `all_start_micros`, in nanoseconds.
  std::int64_t all_start_nanos = 0;
  /// `op_start_rel_micros`, in nanoseconds.
  std::int64_t op_start_rel_nanos = 0;
  /// `op_end_rel_micros`, in nanoseconds.
  std::int64_t op_end_rel_nanos = 0;
  /// `all_end_rel_micros`, in nanoseconds.
  std::int64_t all_end_rel_nanos = 0;
  /// `scheduled_micros`, in nanoseconds.
  std::int64_t scheduled_nanos = 0;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<NodeExecStats>) {
  using T = NodeExecStats;
  return message("tensorflow.NodeExecStats",
                 field(1, "node_name", &T::node_name),
                 field(2, "all_start_micros", &T::all_start_micros),
                 field(3, "op_start_rel_micros", &T::op_start_rel_micros),
                 field(4, "op_end_rel_micros", &T::op_end_rel_micros),
                 field(5, "all_end_rel_micros", &T::all_end_rel_micros),
                 field(6, "memory", &T::memory),
                 field(7, "output", &T::output),
                 field(8, "timeline_label", &T::timeline_label),
                 field(9, "scheduled_micros", &T::scheduled_micros),
                 field(10, "thread_id", &T::thread_id),
                 field(11, "referenced_tensor", &T::referenced_tensor),
                 field(12, "memory_stats", &T::memory_stats),
                 field(13, "all_start_nanos", &T::all_start_nanos),
                 field(14, "op_start_rel_nanos", &T::op_start_rel_nanos),
                 field(15, "op_end_rel_nanos", &T::op_end_rel_nanos),
                 field(16, "all_end_rel_nanos", &T::all_end_rel_nanos),
                 field(17, "scheduled_nanos", &T::scheduled_nanos));
}

/// What ran on one device during a step.
struct DeviceStepStats {
  /// Such as `/job:localhost/replica:0/task:0/device:CPU:0`.
  std::string device{};
  /// One entry for each run of an operation.
  std::vector<NodeExecStats> node_stats{};
  /// Names for the values of `NodeExecStats::thread_id`.
  std::map<std::uint32_t, std::string> thread_names{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<DeviceStepStats>) {
  using T = DeviceStepStats;
  return message("tensorflow.DeviceStepStats",
                 field(1, "device", &T::device),
                 field(2, "node_stats", &T::node_stats),
                 field(3, "thread_names", &T::thread_names));
}

/// The trace of one step.
struct StepStats {
  /// One entry for each device or stream.
  std::vector<DeviceStepStats> dev_stats{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<StepStats>) {
  using T = StepStats;
  return message("tensorflow.StepStats", field(1, "dev_stats", &T::dev_stats));
}

}  // namespace tfmem::inline TFMEM_RELEASE
