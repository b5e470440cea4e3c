#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "tfmem/analysis/pool_analysis.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/answers.hpp"
#include "tfmem/detail/memory/names.hpp"
#include "tfmem/messages/memory_dump.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline constexpr int bin_count = 21;

constexpr int bin_for(std::int64_t size) {
  int bin = 0;
  while (bin + 1 < bin_count && size >= BinUse{.bin = bin + 1}.smallest_size()) ++bin;
  return bin;
}

/// The sums of a pool's chunks, which it does not keep.
struct ChunkSums {
  ChunkTotal used{};
  ChunkTotal free{};
  std::int64_t bytes = 0;
  std::int64_t largest_free_chunk = 0;
  BinUse bins[bin_count]{};

  /// Requires a size that is not negative. Returns false, adding nothing, if a sum would overflow.
  bool add(const MemChunk& chunk) {
    if (chunk.size > INT64_MAX - bytes) return false;
    bytes += chunk.size;
    const int index = bin_for(chunk.size);
    BinUse& bin = bins[index];
    bin.bin = index;
    for (ChunkTotal* total : {chunk.in_use ? &used : &free, chunk.in_use ? &bin.used : &bin.free}) {
      *total = {total->chunks + 1, total->bytes + chunk.size};
    }
    if (!chunk.in_use && chunk.size > largest_free_chunk) largest_free_chunk = chunk.size;
    return true;
  }

  /// Requires free bytes.
  [[nodiscard]] double fragmentation() const {
    return static_cast<double>(free.bytes - largest_free_chunk) / static_cast<double>(free.bytes);
  }
};

inline std::vector<Holder> holders_of(const std::vector<MemChunk>& chunks) {
  ByName<std::int64_t> by_name;
  for (const MemChunk& chunk : chunks) {
    if (chunk.in_use && chunk.size != 0 && !chunk.op_name.empty())
      entry_for(by_name, chunk.op_name) += chunk.size;
  }
  std::vector<Holder> holders;
  for (const auto& [name, bytes] : by_name) holders.push_back({name, bytes});
  return sorted_by_bytes(std::move(holders));
}

inline Result<PoolAnalysis> analyze_chunks(const std::vector<MemChunk>& chunks) {
  if (chunks.empty()) return no_answer("the dump lists no chunks");
  ChunkSums sums;
  std::int64_t requested = 0;
  for (const MemChunk& chunk : chunks) {
    if (chunk.size < 0) return no_answer("a chunk has a negative size");
    if (!sums.add(chunk)) return overflow_error();
    if (chunk.in_use) requested += std::clamp<std::int64_t>(chunk.requested_size, 0, chunk.size);
  }

  PoolAnalysis pool{.used = sums.used,
                    .free = sums.free,
                    .largest_free_chunk = sums.largest_free_chunk,
                    .holders = holders_of(chunks),
                    .rounding_known = requested != 0 || sums.used.bytes == 0};
  if (pool.rounding_known) pool.rounding_bytes = sums.used.bytes - requested;
  if (sums.free.bytes == 0) {
    pool.fragmentation = no_answer("nothing is free");
  } else {
    pool.fragmentation = sums.fragmentation();
  }
  for (const BinUse& bin : sums.bins) {
    if (bin.used.chunks + bin.free.chunks != 0) pool.bins.push_back(bin);
  }
  return pool;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
