#pragma once

// What one operation needs, whatever the allocator.

#include <cstdint>
#include <string>

#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Sums over all the runs of one node. They stop at the ends of the 64-bit range.
struct OperationMemory {
  std::string name{};
  std::uint64_t runs = 0;
  /// All that it took from allocators, whether freed or not.
  std::int64_t allocated_bytes = 0;
  /// The size of its outputs, even those that reuse an input's buffer.
  std::int64_t output_bytes = 0;
  /// `temp_memory_size`, plus the deprecated `device_temp_memory_size`.
  std::int64_t temporary_bytes = 0;
  /// What it keeps between runs: `persistent_memory_size`, plus the deprecated
  /// `device_persistent_memory_size`. A buffer that every round of a loop reports counts once.
  std::int64_t persistent_bytes = 0;
};

// clang-format off
constexpr auto tfmem_schema(Type<OperationMemory>) {
  using T = OperationMemory;
  return message("tfmem.OperationMemory",
                 field(1, "name", &T::name),
                 field(2, "runs", &T::runs),
                 field(3, "allocated_bytes", &T::allocated_bytes),
                 field(4, "output_bytes", &T::output_bytes),
                 field(5, "temporary_bytes", &T::temporary_bytes),
                 field(6, "persistent_bytes", &T::persistent_bytes));
}
// clang-format on

}  // namespace tfmem::inline TFMEM_RELEASE
