#pragma once

// From dumps and out-of-memory reports to findings.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <tfmem/analysis.hpp>
#include <vector>

#include "findings.hpp"
#include "gather.hpp"
#include "numbers.hpp"

namespace report {

inline char occupancy_mark(std::int64_t used, std::int64_t size) {
  if (used == size) return '#';
  if (used == 0) return '.';
  return used > size / 2 ? '+' : '-';
}

/// At most 256 marks, with the chunks laid end to end in order of address.
inline std::string occupancy_of(const tfmem::MemoryDump& dump, std::int64_t pool_bytes) {
  std::vector<Rank> by_address(dump.chunk.size());
  for (std::size_t i = 0; i < by_address.size(); ++i) by_address[i] = {dump.chunk[i].address, i};
  sort(by_address);
  const std::int64_t cell_size = (pool_bytes - 1) / 256 + 1;
  std::string marks;
  std::int64_t filled = 0;
  std::int64_t used = 0;
  for (const Rank& rank : by_address) {
    const tfmem::MemChunk& chunk = dump.chunk[rank.index];
    for (std::int64_t left = chunk.size; left > 0;) {
      const std::int64_t part = left < cell_size - filled ? left : cell_size - filled;
      used += chunk.in_use ? part : 0;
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

inline void gather(Pool& pool, const tfmem::MemoryDump& dump) {
  if (const auto& stats = dump.stats) {
    pool.num_allocs = stats->num_allocs;
    pool.bytes_in_use = stats->bytes_in_use;
    pool.peak_bytes_in_use = stats->peak_bytes_in_use;
    pool.largest_alloc_size = stats->largest_alloc_size;
    const auto metric = static_cast<double>(stats->fragmentation_metric);
    if (metric >= 0 && metric <= 1) pool.fragmentation_metric = metric;
  }
  const auto found = tfmem::analyze_pool(dump);
  if (!found) return set_text(pool.reason, found.error());
  pool.used_chunks = static_cast<std::int64_t>(found->used.chunks);
  pool.used_bytes = found->used.bytes;
  if (found->rounding_known) pool.rounding_bytes = found->rounding_bytes;
  pool.free_chunks = static_cast<std::int64_t>(found->free.chunks);
  pool.free_bytes = found->free.bytes;
  pool.largest_free_chunk = found->largest_free_chunk;
  if (found->fragmentation) pool.fragmentation = *found->fragmentation;
  pool.occupancy = occupancy_of(dump, found->used.bytes + found->free.bytes);
  for (const tfmem::BinUse& bin : found->bins) {
    pool.bins.emplace_back() = {bin.bin,
                                bin.smallest_size(),
                                static_cast<std::int64_t>(bin.used.chunks),
                                bin.used.bytes,
                                static_cast<std::int64_t>(bin.free.chunks),
                                bin.free.bytes};
  }
  add_holders(pool.holders, found->holders);
}

inline void gather(Allocator& allocator, const tfmem::MemoryDump& dump) {
  set_text(allocator.name, dump.allocator_name);
  gather(allocator.pool.emplace(), dump);
  if (!dump.stats) return set_text(allocator.reason, "the dump has no stats, and may be cut short");
  const std::int64_t peak = dump.stats->peak_bytes_in_use;
  if (peak < 0 || (peak == 0 && !dump.chunk.empty())) {
    return set_text(allocator.reason, "the dump's stats give none");
  }
  const Pool& pool = *allocator.pool;
  if (peak < dump.stats->bytes_in_use || peak < pool.used_bytes) {
    return set_text(allocator.reason, "the dump's stats give {}, but more than that is in use",
                    {amount(peak)});
  }
  allocator.peak_bytes = peak;
  const std::string_view uncounted = tfmem::uncounted_memory(dump.allocator_name);
  allocator.exact = uncounted.empty();
  if (!allocator.exact) set_text(allocator.reason, uncounted);
}

[[gnu::noinline]] inline Figure figure_of(Failure& failure, std::string_view key,
                                          const tfmem::Figure& found) {
  using tfmem::Precision;
  if (found.precision == Precision::lower_bound) add_holder(failure.lower_bounds, key, found.bytes);
  if (found.precision == Precision::approximate) add_holder(failure.approximate, key, found.bytes);
  return found.precision >= Precision::approximate ? Figure(found.bytes) : std::nullopt;
}

inline void gather(Failure& failure, const tfmem::RepeatedFailure& found) {
  const tfmem::AllocationFailure& first = found.first;
  set_text(failure.allocator, first.dump.allocator_name);
  failure.line = static_cast<std::int64_t>(first.line);
  if (!first.message.empty()) set_text(failure.message, first.message);
  if (found.cause) {
    set_text(failure.cause, name_of(*found.cause));
  } else {
    set_text(failure.reason, found.cause.error());
  }
  failure.requested_bytes = figure_of(failure, "requested_bytes", first.requested);
  failure.used_bytes = figure_of(failure, "used_bytes", first.used);
  failure.free_bytes = figure_of(failure, "free_bytes", first.free);
  failure.largest_free_chunk = figure_of(failure, "largest_free_chunk", first.largest_free_chunk);
  failure.limit_bytes = figure_of(failure, "limit_bytes", first.limit);
  failure.peak_bytes = figure_of(failure, "peak_bytes", first.peak);
  if (failure.repeat) return;
  Pool& pool = failure.pool.emplace();
  gather(pool, first.dump);
  // A report has no such counter.
  pool.fragmentation_metric.reset();
  if (first.dump.chunk.empty()) set_text(pool.reason, "the whole list of chunks is not at hand");
}

inline void gather(Findings& findings, const tfmem::FailureAnalyzer& analyzer) {
  for (const tfmem::RepeatedFailure& found : analyzer.failures()) {
    for (const tfmem::FailedOperation& operation : found.operations) {
      Failure& failure = findings.failures.emplace_back();
      if (!operation.name.empty()) set_text(failure.operation, operation.name);
      failure.count = static_cast<std::int64_t>(operation.count);
      failure.repeat = &operation != found.operations.data();
      gather(failure, found);
    }
  }
  findings.failures_left_out = static_cast<std::int64_t>(analyzer.left_out());
  findings.tolerated_failures = static_cast<std::int64_t>(analyzer.tolerated());
}

}  // namespace report
