#pragma once

// What `analyze_pool` tells about an allocator's pool.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tfmem/analysis/memory_use.hpp"
#include "tfmem/core/result.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A count of chunks, and their size.
struct ChunkTotal {
  std::size_t chunks = 0;
  std::int64_t bytes = 0;

  bool operator==(const ChunkTotal&) const = default;
};

/// The chunks from `256 << bin` bytes up to twice that. Bin 20 also has all the larger ones.
struct BinUse {
  int bin = 0;
  ChunkTotal used{};
  ChunkTotal free{};

  [[nodiscard]] constexpr std::int64_t smallest_size() const { return std::int64_t{256} << bin; }
};

struct PoolAnalysis {
  ChunkTotal used{};
  ChunkTotal free{};
  /// The biggest request that the pool could meet without growing.
  std::int64_t largest_free_chunk = 0;
  /// (free - largest free chunk) / free, from 0 to 1; unknown when nothing is free.
  Result<double> fragmentation{};
  /// The part of `used` that nobody asked for; 0 unless `rounding_known`.
  std::int64_t rounding_bytes = 0;
  /// The bins that have chunks, smallest first. Unlike a dump's `bin_summary`, they also count the
  /// free chunks that are on no free list.
  std::vector<BinUse> bins{};
  /// Largest first. Empty unless the build of TensorFlow tracks `MemChunk::op_name`.
  std::vector<Holder> holders{};
  /// False if the chunks do not say what was asked for, as in an out-of-memory report.
  bool rounding_known = true;
};

}  // namespace tfmem::inline TFMEM_RELEASE
