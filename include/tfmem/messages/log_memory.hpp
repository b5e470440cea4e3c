#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tfmem/messages/tensor_description.hpp"
#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A step begins.
struct MemoryLogStep {
  /// The id that the step's other records carry.
  std::int64_t step_id = 0;
  /// Its feeds, fetches and targets, as text.
  std::string handle{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<MemoryLogStep>) {
  using T = MemoryLogStep;
  return message("tensorflow.MemoryLogStep",
                 field(1, "step_id", &T::step_id),
                 field(2, "handle", &T::handle));
}

/// A tensor gets a buffer.
struct MemoryLogTensorAllocation {
  /// Negative outside a step.
  std::int64_t step_id = 0;
  /// The node that asked for it.
  std::string kernel_name{};
  /// The tensor and its buffer.
  std::optional<TensorDescription> tensor{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<MemoryLogTensorAllocation>) {
  using T = MemoryLogTensorAllocation;
  return message("tensorflow.MemoryLogTensorAllocation",
                 field(1, "step_id", &T::step_id),
                 field(2, "kernel_name", &T::kernel_name),
                 field(3, "tensor", &T::tensor));
}

/// A tensor's buffer is freed.
struct MemoryLogTensorDeallocation {
  /// 0 if the allocator gives no ids.
  std::int64_t allocation_id = 0;
  /// The allocator that the id belongs to.
  std::string allocator_name{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<MemoryLogTensorDeallocation>) {
  using T = MemoryLogTensorDeallocation;
  return message("tensorflow.MemoryLogTensorDeallocation",
                 field(1, "allocation_id", &T::allocation_id),
                 field(2, "allocator_name", &T::allocator_name));
}

/// A kernel hands on a tensor. This allocates nothing.
struct MemoryLogTensorOutput {
  /// Negative outside a step.
  std::int64_t step_id = 0;
  /// The node that produced it.
  std::string kernel_name{};
  /// Which of the node's outputs it is.
  std::int32_t index = 0;
  /// The tensor and its buffer.
  std::optional<TensorDescription> tensor{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<MemoryLogTensorOutput>) {
  using T = MemoryLogTensorOutput;
  return message("tensorflow.MemoryLogTensorOutput",
                 field(1, "step_id", &T::step_id),
                 field(2, "kernel_name", &T::kernel_name),
                 field(3, "index", &T::index),
                 field(4, "tensor", &T::tensor));
}

/// Memory is allocated outside any tensor.
struct MemoryLogRawAllocation {
  /// Negative outside a step.
  std::int64_t step_id = 0;
  /// Who asked for it.
  std::string operation{};
  /// Its size.
  std::int64_t num_bytes = 0;
  /// Its address.
  std::uint64_t ptr = 0;
  /// 0 if the allocator gives no ids.
  std::int64_t allocation_id = 0;
  /// The allocator that the id belongs to.
  std::string allocator_name{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<MemoryLogRawAllocation>) {
  using T = MemoryLogRawAllocation;
  return message("tensorflow.MemoryLogRawAllocation",
                 field(1, "step_id", &T::step_id),
                 field(2, "operation", &T::operation),
                 field(3, "num_bytes", &T::num_bytes),
                 field(4, "ptr", &T::ptr),
                 field(5, "allocation_id", &T::allocation_id),
                 field(6, "allocator_name", &T::allocator_name));
}

/// Memory from a raw allocation is freed.
struct MemoryLogRawDeallocation {
  /// Negative outside a step.
  std::int64_t step_id = 0;
  /// Who freed it.
  std::string operation{};
  /// 0 if the allocator gives no ids.
  std::int64_t allocation_id = 0;
  /// The allocator that the id belongs to.
  std::string allocator_name{};
  /// The free is only queued, as on a GPU stream, and happens later.
  bool deferred = false;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<MemoryLogRawDeallocation>) {
  using T = MemoryLogRawDeallocation;
  return message("tensorflow.MemoryLogRawDeallocation",
                 field(1, "step_id", &T::step_id),
                 field(2, "operation", &T::operation),
                 field(3, "allocation_id", &T::allocation_id),
                 field(4, "allocator_name", &T::allocator_name),
                 field(5, "deferred", &T::deferred));
}

}  // namespace tfmem::inline TFMEM_RELEASE
