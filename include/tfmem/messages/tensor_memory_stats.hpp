#pragma once

#include <cstdint>

#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// What one tensor costs. TensorFlow has no such message; this is `tfmem.TensorMemoryStats`.
struct TensorMemoryStats {
  /// Bytes of data.
  std::uint64_t total_bytes = 0;
  /// Bytes in one element.
  std::uint64_t element_size = 0;
  /// The number of elements.
  std::uint64_t total_elements = 0;
  /// Bytes spent beyond the data, such as padding and bookkeeping.
  std::uint64_t overhead_bytes = 0;
  /// The data is mapped from a file.
  bool is_memory_mapped = false;
  UnknownFields unknown_fields{};

  /// Data plus overhead, or the largest `std::uint64_t` if the sum does not fit.
  [[nodiscard]] constexpr std::uint64_t effective_bytes() const noexcept {
    return overhead_bytes > UINT64_MAX - total_bytes ? UINT64_MAX : total_bytes + overhead_bytes;
  }

  /// Data over effective bytes; 1.0 when both are zero.
  [[nodiscard]] constexpr double efficiency() const noexcept {
    const std::uint64_t effective = effective_bytes();
    return effective == 0 ? 1.0 : static_cast<double>(total_bytes) / static_cast<double>(effective);
  }
};

constexpr auto tfmem_schema(Type<TensorMemoryStats>) {
  using T = TensorMemoryStats;
  return message("tfmem.TensorMemoryStats",
                 field(1, "total_bytes", &T::total_bytes),
                 field(2, "element_size", &T::element_size),
                 field(3, "total_elements", &T::total_elements),
                 field(4, "overhead_bytes", &T::overhead_bytes),
                 field(5, "is_memory_mapped", &T::is_memory_mapped));
}

}  // namespace tfmem::inline TFMEM_RELEASE
