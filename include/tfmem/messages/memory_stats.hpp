#pragma once

#include <cstdint>
#include <vector>

#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// What one run of a kernel allocated apart from its outputs.
struct MemoryStats {
  /// Scratch bytes, freed when the kernel ends.
  std::int64_t temp_memory_size = 0;
  /// Bytes that the kernel keeps for later steps.
  std::int64_t persistent_memory_size = 0;
  /// The allocation ids of the buffers that it keeps.
  std::vector<std::int64_t> persistent_tensor_alloc_ids{};
  /// Deprecated: old releases counted scratch bytes on a device here.
  std::int64_t device_temp_memory_size = 0;
  /// Deprecated: old releases counted kept bytes on a device here.
  std::int64_t device_persistent_memory_size = 0;
  /// Deprecated: old releases listed kept buffers on a device here.
  std::vector<std::int64_t> device_persistent_tensor_alloc_ids{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<MemoryStats>) {
  using T = MemoryStats;
  return message(
      "tensorflow.MemoryStats",
      field(1, "temp_memory_size", &T::temp_memory_size),
      field(3, "persistent_memory_size", &T::persistent_memory_size),
      field(5, "persistent_tensor_alloc_ids", &T::persistent_tensor_alloc_ids),
      field(2, "device_temp_memory_size", &T::device_temp_memory_size, {.deprecated = true}),
      field(4,
            "device_persistent_memory_size",
            &T::device_persistent_memory_size,
            {.deprecated = true}),
      field(6,
            "device_persistent_tensor_alloc_ids",
            &T::device_persistent_tensor_alloc_ids,
            {.deprecated = true}),
      // Up to TensorFlow 1.5.
      former_name(1, "host_temp_memory_size"),
      former_name(3, "host_persistent_memory_size"),
      former_name(5, "host_persistent_tensor_alloc_ids"));
}

}  // namespace tfmem::inline TFMEM_RELEASE
