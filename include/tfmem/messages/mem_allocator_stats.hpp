#pragma once

#include <cstdint>

#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// The counters of a BFC allocator.
struct MemAllocatorStats {
  /// Allocations made since the allocator was created.
  std::int64_t num_allocs = 0;
  /// Bytes handed out now.
  std::int64_t bytes_in_use = 0;
  /// The highest that `bytes_in_use` has been.
  std::int64_t peak_bytes_in_use = 0;
  /// The biggest single allocation so far, in bytes.
  std::int64_t largest_alloc_size = 0;
  /// (free - largest free chunk) / free; NaN when nothing is free.
  float fragmentation_metric = 0;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<MemAllocatorStats>) {
  using T = MemAllocatorStats;
  return message("tensorflow.MemAllocatorStats",
                 field(1, "num_allocs", &T::num_allocs),
                 field(2, "bytes_in_use", &T::bytes_in_use),
                 field(3, "peak_bytes_in_use", &T::peak_bytes_in_use),
                 field(4, "largest_alloc_size", &T::largest_alloc_size),
                 field(5, "fragmentation_metric", &T::fragmentation_metric));
}

}  // namespace tfmem::inline TFMEM_RELEASE
