#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "tfmem/analysis/memory_use.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/analysis/totals.hpp"
#include "tfmem/messages/memory_dump.hpp"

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
  /// The part of `used` that nobody asked for.
  std::int64_t rounding_bytes = 0;
  /// The bins that have chunks, smallest first.
  std::vector<BinUse> bins{};
  /// Largest first. Empty unless the build of TensorFlow tracks `MemChunk::op_name`.
  std::vector<Holder> holders{};
};

namespace detail {

inline std::vector<BinUse> bins_of(const MemoryDump& dump) {
  std::vector<BinUse> bins(21);
  for (std::size_t i = 0; i < bins.size(); ++i) bins[i].bin = static_cast<int>(i);
  for (const MemChunk& chunk : dump.chunk) {
    std::size_t i = 0;
    while (i + 1 < bins.size() && chunk.size >= bins[i + 1].smallest_size()) ++i;
    ChunkTotal& total = chunk.in_use ? bins[i].used : bins[i].free;
    total = {total.chunks + 1, total.bytes + chunk.size};
  }
  std::erase_if(bins, [](const BinUse& bin) { return bin.used.chunks + bin.free.chunks == 0; });
  return bins;
}

inline std::vector<Holder> holders_of(const MemoryDump& dump) {
  ByName<std::int64_t> by_name;
  for (const MemChunk& chunk : dump.chunk) {
    if (chunk.in_use && !chunk.op_name.empty()) by_name[chunk.op_name] += chunk.size;
  }
  std::vector<Holder> holders;
  holders.reserve(by_name.size());
  for (const auto& [name, bytes] : by_name) holders.push_back({name, bytes});
  rank(holders);
  return holders;
}

}  // namespace detail

/// Works from the chunks alone. With an answer, `used.bytes + free.bytes` does not overflow.
inline Result<PoolAnalysis> analyze_pool(const MemoryDump& dump) {
  if (dump.chunk.empty()) return detail::no_answer("the dump lists no chunks");
  PoolAnalysis pool;
  std::int64_t pool_bytes = 0;
  for (const MemChunk& chunk : dump.chunk) {
    if (chunk.size < 0) return detail::no_answer("a chunk has a negative size");
    if (!detail::add_saturating(pool_bytes, chunk.size)) return detail::overflow_error();
    ChunkTotal& total = chunk.in_use ? pool.used : pool.free;
    total = {total.chunks + 1, total.bytes + chunk.size};
    if (chunk.in_use) {
      pool.rounding_bytes +=
          chunk.size - std::clamp<std::int64_t>(chunk.requested_size, 0, chunk.size);
    } else if (chunk.size > pool.largest_free_chunk) {
      pool.largest_free_chunk = chunk.size;
    }
  }
  if (pool.free.bytes == 0) {
    pool.fragmentation = detail::no_answer("nothing is free");
  } else {
    pool.fragmentation = static_cast<double>(pool.free.bytes - pool.largest_free_chunk) /
                         static_cast<double>(pool.free.bytes);
  }
  pool.bins = detail::bins_of(dump);
  pool.holders = detail::holders_of(dump);
  return pool;
}

}  // namespace tfmem::inline TFMEM_RELEASE
