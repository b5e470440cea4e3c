#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <ostream>
#include <string>
#include <tfmem/analysis.hpp>
#include <vector>

#include "allocator.hpp"
#include "table.hpp"
#include "words.hpp"

namespace report {

inline void print_stats(std::ostream& out, const tfmem::MemAllocatorStats& stats) {
  const auto metric = static_cast<double>(stats.fragmentation_metric);
  out << "\n  MemAllocatorStats"
      << "\n    num_allocs            " << stats.num_allocs << "\n    bytes_in_use          "
      << amount(stats.bytes_in_use) << "\n    peak_bytes_in_use     "
      << amount(stats.peak_bytes_in_use) << "\n    largest_alloc_size    "
      << amount(stats.largest_alloc_size) << "\n    fragmentation_metric  "
      << (std::isnan(metric) ? "nan" : decimal(metric, 6)) << '\n';
}

inline void print_pool(std::ostream& out, const tfmem::PoolAnalysis& pool) {
  const auto total = [](const tfmem::ChunkTotal& chunks) {
    return amount(chunks.bytes) + " in " + count(chunks.chunks, "chunk");
  };
  out << "\n  Pool of " << amount(pool.used.bytes + pool.free.bytes)
      << "\n    used                  " << total(pool.used) << "\n    lost to rounding      "
      << amount(pool.rounding_bytes) << "\n    free                  " << total(pool.free)
      << "\n    largest free chunk    " << amount(pool.largest_free_chunk)
      << "\n    fragmentation         "
      << (pool.fragmentation ? decimal(100 * *pool.fragmentation, 1) +
                                   "% of the free bytes lie outside the largest free chunk"
                             : "unknown: " + pool.fragmentation.error().message())
      << '\n';
}

/// The bytes in use in each cell, with the chunks laid end to end in order of address.
inline std::vector<std::int64_t> used_by_cell(const tfmem::MemoryDump& dump,
                                              std::int64_t cell_size) {
  std::multimap<std::uint64_t, const tfmem::MemChunk*> by_address;
  for (const tfmem::MemChunk& chunk : dump.chunk) by_address.emplace(chunk.address, &chunk);
  std::vector<std::int64_t> cells;
  std::int64_t room = 0;
  for (const auto& [address, chunk] : by_address) {
    for (std::int64_t left = chunk->size; left > 0;) {
      if (room == 0) {
        cells.push_back(0);
        room = cell_size;
      }
      const std::int64_t part = std::min<std::int64_t>(left, room);
      if (chunk->in_use) cells.back() += part;
      left -= part;
      room -= part;
    }
  }
  return cells;
}

inline char occupancy_mark(std::int64_t used, std::int64_t size) {
  if (used == size) return '#';
  if (used == 0) return '.';
  return used > size / 2 ? '+' : '-';
}

inline void print_occupancy(std::ostream& out, const tfmem::MemoryDump& dump,
                            std::int64_t pool_bytes) {
  constexpr std::size_t columns = 64;
  constexpr std::int64_t max_cells = 4 * columns;
  if (pool_bytes == 0) return;
  const std::int64_t cell_size = (pool_bytes - 1) / max_cells + 1;
  out << "\n  Occupancy by address: # used, + mostly used, - mostly free, . free";
  std::size_t column = 0;
  std::int64_t left = pool_bytes;
  for (const std::int64_t used : used_by_cell(dump, cell_size)) {
    const std::int64_t size = std::min<std::int64_t>(left, cell_size);
    left -= size;
    if (column++ % columns == 0) out << "\n    ";
    out << occupancy_mark(used, size);
  }
  out << '\n';
}

inline void print_bins(std::ostream& out, const std::vector<tfmem::BinUse>& bins) {
  out << "\n  Use by bin\n";
  Table table({"bin", "from bytes", "used chunks", "used bytes", "free chunks", "free bytes"},
              false);
  for (const tfmem::BinUse& bin : bins) {
    table.add({std::to_string(bin.bin), std::to_string(bin.smallest_size()),
               std::to_string(bin.used.chunks), std::to_string(bin.used.bytes),
               std::to_string(bin.free.chunks), std::to_string(bin.free.bytes)});
  }
  table.print(out);
}

inline void print_dump(std::ostream& out, const tfmem::MemoryDump& dump) {
  out << '\n' << shown(dump.allocator_name, allocator_width) << ": ";
  if (dump.stats && dump.stats->peak_bytes_in_use == 0 && !dump.chunk.empty()) {
    out << "peak unknown: the dump's stats give none\n";
    print_stats(out, *dump.stats);
  } else if (dump.stats) {
    out << "peak " << amount(dump.stats->peak_bytes_in_use) << '\n';
    print_stats(out, *dump.stats);
  } else {
    out << "peak unknown: the dump has no stats, and may be cut short\n";
  }
  const auto pool = tfmem::analyze_pool(dump);
  if (!pool) {
    out << "\n  Pool unknown: " << pool.error().message() << '\n';
    return;
  }
  print_pool(out, *pool);
  print_occupancy(out, dump, pool->used.bytes + pool->free.bytes);
  print_bins(out, pool->bins);
  print_holders(out, "  Held now", pool->holders, pool->used.bytes);
}

}  // namespace report
