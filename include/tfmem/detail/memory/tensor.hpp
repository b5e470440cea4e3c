#pragma once

#include <cstdint>
#include <optional>

#include "tfmem/messages/tensor_description.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Null for an empty tensor.
inline const AllocationDescription* buffer_of(const std::optional<TensorDescription>& tensor) {
  return tensor && tensor->allocation_description ? &*tensor->allocation_description : nullptr;
}

/// What the allocator counts for a buffer.
inline std::int64_t size_of(const AllocationDescription& buffer) {
  return buffer.allocated_bytes != 0 ? buffer.allocated_bytes : buffer.requested_bytes;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
