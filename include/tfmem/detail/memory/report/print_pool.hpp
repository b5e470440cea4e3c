#pragma once

// A pool's counters, chunks and bins, in prose.

#include <cstddef>
#include <optional>
#include <string>

#include "tfmem/detail/memory/report/dump_figures.hpp"
#include "tfmem/detail/memory/report/page.hpp"
#include "tfmem/detail/memory/report/print_holders.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline void print_counters(Page& page, const MemAllocatorStats& stats) {
  page.say("\n  MemAllocatorStats\n    num_allocs            {}", stats.num_allocs);
  page.say("    bytes_in_use          {}", amount(stats.bytes_in_use));
  page.say("    peak_bytes_in_use     {}", amount(stats.peak_bytes_in_use));
  page.say("    largest_alloc_size    {}", amount(stats.largest_alloc_size));
  if (const std::optional<double> metric = fragmentation_metric_of(stats)) {
    page.say("    fragmentation_metric  {}", percent(*metric));
  }
}

inline void print_pool(Page& page, const MemoryDump& dump) {
  const Result<PoolAnalysis> pool = analyze_pool(dump);
  if (!pool) return page.say("\n  Pool unknown: {}", pool.error().message());
  page.say("\n  Pool of {}", amount(pool->used.bytes + pool->free.bytes));
  page.say("    used                  {} in {}", amount(pool->used.bytes),
           counted(pool->used.chunks, "chunk"));
  if (pool->rounding_known) page.say("    lost to rounding      {}", amount(pool->rounding_bytes));
  page.say("    free                  {} in {}", amount(pool->free.bytes),
           counted(pool->free.chunks, "chunk"));
  page.say("    largest free chunk    {}", amount(pool->largest_free_chunk));
  if (pool->fragmentation) {
    page.say("    fragmentation         {} of the free bytes lie outside the largest free chunk",
             percent(*pool->fragmentation));
  } else {
    page.say("    fragmentation         unknown: {}", pool->fragmentation.error().message());
  }

  constexpr std::size_t columns = 64;
  const std::string marks = occupancy_of(dump, *pool);
  if (!marks.empty())
    page.say("\n  Occupancy by address: # used, + mostly used, - mostly free, . free");
  for (std::size_t at = 0; at < marks.size(); at += columns)
    page.say("    {}", marks.substr(at, columns));

  page.say("\n  Use by bin");
  Table table("bin", "from bytes", "used chunks", "used bytes", "free chunks", "free bytes", "");
  for (const BinUse& bin : pool->bins) {
    table.add(bin.bin, bin.smallest_size(), bin.used.chunks, bin.used.bytes, bin.free.chunks,
              bin.free.bytes, "");
  }
  table.print(page);
  print_holders(page, "  Held now", pool->holders, pool->used.bytes);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
