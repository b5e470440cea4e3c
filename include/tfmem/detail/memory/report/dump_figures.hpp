#pragma once

// What a report says of a dump besides its `PoolAnalysis`.

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tfmem/analysis/pool.hpp"
#include "tfmem/detail/memory/report/words.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The allocator's own peak, unless the rest of the dump contradicts it. It has no times and
/// no holders.
inline Result<MemoryUse> peak_of_dump(const MemoryDump& dump) {
  if (!dump.stats) return no_answer("the dump has no stats, and may be cut short");
  const std::int64_t peak = dump.stats->peak_bytes_in_use;
  const std::int64_t in_use = dump.stats->bytes_in_use;
  if (peak < 0 || (peak == 0 && !dump.chunk.empty()))
    return no_answer("the dump's stats give none");
  const Result<PoolAnalysis> pool = analyze_pool(dump);
  if (peak < in_use || (pool && peak < pool->used.bytes)) {
    return no_answer(
        sentence("the dump's stats give {}, but more than that is in use", amount(peak)));
  }
  return MemoryUse{.peak = {.bytes = peak},
                   .bytes_at_end = in_use,
                   .lower_bound_reason = std::string(uncounted_memory(dump.allocator_name))};
}

/// Empty unless it is from 0 to 1. An allocator writes NaN when nothing is free.
inline std::optional<double> fragmentation_metric_of(const MemAllocatorStats& stats) {
  const auto metric = static_cast<double>(stats.fragmentation_metric);
  return metric >= 0 && metric <= 1 ? std::optional(metric) : std::nullopt;
}

inline char occupancy_mark(std::int64_t used, std::int64_t size) {
  if (used == size) return '#';
  if (used == 0) return '.';
  return used > size / 2 ? '+' : '-';
}

/// At most 256 marks, with the chunks laid end to end in order of address.
inline std::string occupancy_of(const MemoryDump& dump, const PoolAnalysis& pool) {
  std::vector<const MemChunk*> by_address;
  by_address.reserve(dump.chunk.size());
  for (const MemChunk& chunk : dump.chunk) by_address.push_back(&chunk);
  std::ranges::stable_sort(by_address, {}, &MemChunk::address);
  const std::int64_t cell_size = (pool.used.bytes + pool.free.bytes - 1) / 256 + 1;
  std::string marks;
  std::int64_t filled = 0;
  std::int64_t used = 0;
  for (const MemChunk* chunk : by_address) {
    for (std::int64_t left = chunk->size; left > 0;) {
      const std::int64_t part = (std::min)(left, cell_size - filled);
      used += chunk->in_use ? part : 0;
      filled += part;
      left -= part;
      if (filled < cell_size) continue;
      marks += occupancy_mark(used, filled);
      used = filled = 0;
    }
  }
  if (filled != 0) marks += occupancy_mark(used, filled);
  return marks;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
