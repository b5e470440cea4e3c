#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tfmem/messages/mem_allocator_stats.hpp"
#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// One stretch of a BFC pool, in use or free.
struct MemChunk {
  /// Where it starts.
  std::uint64_t address = 0;
  /// Its length in bytes.
  std::int64_t size = 0;
  /// What was asked for. A free chunk keeps a stale value.
  std::int64_t requested_size = 0;
  /// The free list that it is on; -1 while it is in use.
  std::int32_t bin = 0;
  /// Who allocated it, in builds that track this.
  std::string op_name{};
  /// The allocator's clock when it was freed, if that clock runs.
  std::uint64_t freed_at_count = 0;
  /// The allocator's action counter when it was allocated, in builds that track this.
  std::uint64_t action_count = 0;
  /// False for a free chunk.
  bool in_use = false;
  /// The step that allocated it, in builds that track this.
  std::uint64_t step_id = 0;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<MemChunk>) {
  using T = MemChunk;
  return message("tensorflow.MemChunk",
                 field(1, "address", &T::address),
                 field(2, "size", &T::size),
                 field(3, "requested_size", &T::requested_size),
                 field(4, "bin", &T::bin),
                 field(5, "op_name", &T::op_name),
                 field(6, "freed_at_count", &T::freed_at_count),
                 field(7, "action_count", &T::action_count),
                 field(8, "in_use", &T::in_use),
                 field(9, "step_id", &T::step_id));
}

/// The chunks of one size class.
struct BinSummary {
  /// Bin n takes chunks from 256 << n bytes up to twice that.
  std::int32_t bin = 0;
  /// Bytes of its chunks that are in use.
  std::int64_t total_bytes_in_use = 0;
  /// Bytes of all its chunks.
  std::int64_t total_bytes_in_bin = 0;
  /// How many of its chunks are in use.
  std::int64_t total_chunks_in_use = 0;
  /// How many chunks it has.
  std::int64_t total_chunks_in_bin = 0;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<BinSummary>) {
  using T = BinSummary;
  return message("tensorflow.BinSummary",
                 field(1, "bin", &T::bin),
                 field(2, "total_bytes_in_use", &T::total_bytes_in_use),
                 field(3, "total_bytes_in_bin", &T::total_bytes_in_bin),
                 field(4, "total_chunks_in_use", &T::total_chunks_in_use),
                 field(5, "total_chunks_in_bin", &T::total_chunks_in_bin));
}

/// One sample of the allocator's level.
struct SnapShot {
  /// The allocator's action counter at the time.
  std::uint64_t action_count = 0;
  /// Bytes in use.
  std::int64_t size = 0;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<SnapShot>) {
  using T = SnapShot;
  return message("tensorflow.SnapShot",
                 field(1, "action_count", &T::action_count),
                 field(2, "size", &T::size));
}

/// The state of a BFC allocator, as it writes it on running out of memory.
struct MemoryDump {
  /// Such as `GPU_0_bfc`.
  std::string allocator_name{};
  /// One entry for each size class.
  std::vector<BinSummary> bin_summary{};
  /// The whole pool.
  std::vector<MemChunk> chunk{};
  /// Recent levels, in builds that track them.
  std::vector<SnapShot> snap_shot{};
  /// The allocator's counters.
  std::optional<MemAllocatorStats> stats{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<MemoryDump>) {
  using T = MemoryDump;
  return message("tensorflow.MemoryDump",
                 field(1, "allocator_name", &T::allocator_name),
                 field(2, "bin_summary", &T::bin_summary),
                 field(3, "chunk", &T::chunk),
                 field(4, "snap_shot", &T::snap_shot),
                 field(5, "stats", &T::stats));
}

}  // namespace tfmem::inline TFMEM_RELEASE
