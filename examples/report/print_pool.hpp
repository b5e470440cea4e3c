#pragma once

#include <cstddef>
#include <string_view>

#include "findings.hpp"
#include "page.hpp"
#include "print_allocator.hpp"
#include "words.hpp"

namespace report {

inline void print_counters(Page& page, const Pool& pool) {
  if (!pool.num_allocs) return;
  page.say("\n  MemAllocatorStats\n    num_allocs            {}", {*pool.num_allocs});
  print_figure(page, "    bytes_in_use          {}", pool.bytes_in_use);
  print_figure(page, "    peak_bytes_in_use     {}", pool.peak_bytes_in_use);
  print_figure(page, "    largest_alloc_size    {}", pool.largest_alloc_size);
  if (const auto& metric = pool.fragmentation_metric) {
    page.say("    fragmentation_metric  {}", {percent(*metric)});
  }
}

inline void print_pool(Page& page, const Pool& pool) {
  if (pool.reason) return page.say("\n  Pool unknown: {}", {*pool.reason});
  page.say("\n  Pool of {}", {amount(*pool.used_bytes + *pool.free_bytes)});
  page.say("    used                  {} in {}",
           {amount(*pool.used_bytes), count(*pool.used_chunks, "chunk")});
  print_figure(page, "    lost to rounding      {}", pool.rounding_bytes);
  page.say("    free                  {} in {}",
           {amount(*pool.free_bytes), count(*pool.free_chunks, "chunk")});
  print_figure(page, "    largest free chunk    {}", pool.largest_free_chunk);
  page.say(pool.fragmentation
               ? "    fragmentation         {} of the free bytes lie outside the largest free chunk"
               : "    fragmentation         unknown: nothing is free",
           {percent(pool.fragmentation.value_or(0))});

  constexpr std::size_t columns = 64;
  const std::string_view marks = pool.occupancy;
  if (!marks.empty()) {
    page.say("\n  Occupancy by address: # used, + mostly used, - mostly free, . free");
  }
  for (std::size_t at = 0; at < marks.size(); at += columns) {
    page.say("    {}", {marks.substr(at, columns)});
  }

  page.say("\n  Use by bin");
  Table table({"bin", "from bytes", "used chunks", "used bytes", "free chunks", "free bytes", ""});
  for (const Bin& bin : pool.bins) {
    table.add({bin.bin, bin.from_bytes, bin.used_chunks, bin.used_bytes, bin.free_chunks,
               bin.free_bytes, ""});
  }
  table.print(page);
  print_holders(page, "  Held now", pool.holders, *pool.used_bytes);
}

}  // namespace report
