#pragma once

// The JSON keys of a pool, from a dump or a failure.

#include "tfmem/detail/memory/report/dump_figures.hpp"
#include "tfmem/detail/memory/report/json_object.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline void write_keys(ResultsJson& json, const BinUse& bin) {
  json.key("bin", bin.bin);
  json.key("from_bytes", bin.smallest_size());
  json.key("used_chunks", bin.used.chunks);
  json.key("used_bytes", bin.used.bytes);
  json.key("free_chunks", bin.free.chunks);
  json.key("free_bytes", bin.free.bytes);
}

inline void write_counters(ResultsJson& json, const MemAllocatorStats& stats) {
  json.key("num_allocs", stats.num_allocs);
  json.key("bytes_in_use", stats.bytes_in_use);
  json.key("peak_bytes_in_use", stats.peak_bytes_in_use);
  json.key("largest_alloc_size", stats.largest_alloc_size);
}

/// `pool` is the analysis of `dump`.
inline void write_chunks(ResultsJson& json, const MemoryDump& dump,
                         const Result<PoolAnalysis>& pool) {
  if (pool) {
    json.key("used_chunks", pool->used.chunks);
    json.key("used_bytes", pool->used.bytes);
    if (pool->rounding_known) json.key("rounding_bytes", pool->rounding_bytes);
    json.key("free_chunks", pool->free.chunks);
    json.key("free_bytes", pool->free.bytes);
    json.key("largest_free_chunk", pool->largest_free_chunk);
    if (pool->fragmentation) json.key("fragmentation", *pool->fragmentation);
  } else {
    json.key("reason", pool.error().message());
  }
  const PoolAnalysis known = pool.value_or({});
  json.key("occupancy", pool ? occupancy_of(dump, known) : "");
  json.key("bins", known.bins);
  json.key("holders", known.holders);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
