#pragma once

#include <cstdint>
#include <string>

#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// The buffer behind one tensor.
struct AllocationDescription {
  /// What the tensor needs.
  std::int64_t requested_bytes = 0;
  /// What the allocator set aside after rounding; 0 if it does not track sizes.
  std::int64_t allocated_bytes = 0;
  /// Such as `cpu` or `GPU_0_bfc`.
  std::string allocator_name{};
  /// The allocator's own number for the buffer; 0 if it gives none.
  std::int64_t allocation_id = 0;
  /// No other tensor shares the buffer.
  bool has_single_reference = false;
  /// The buffer's address. Addresses are reused.
  std::uint64_t ptr = 0;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<AllocationDescription>) {
  using T = AllocationDescription;
  return message("tensorflow.AllocationDescription",
                 field(1, "requested_bytes", &T::requested_bytes),
                 field(2, "allocated_bytes", &T::allocated_bytes),
                 field(3, "allocator_name", &T::allocator_name),
                 field(4, "allocation_id", &T::allocation_id),
                 field(5, "has_single_reference", &T::has_single_reference),
                 field(6, "ptr", &T::ptr));
}

}  // namespace tfmem::inline TFMEM_RELEASE
