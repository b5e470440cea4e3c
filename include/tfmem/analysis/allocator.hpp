#pragma once

// What a file tells about one allocator. Code that takes an `AllocatorMemory` serves profiles,
// traces and logs alike; each of the three adds what only it knows.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/analysis/memory_use.hpp"
#include "tfmem/core/result.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// One allocator of one process.
struct AllocatorMemory {
  std::string name{};
  /// A profile's host or subprocess, a trace's task such as `/job:worker/replica:0/task:1`, or the
  /// tag on a log's lines. Empty where the file does not say.
  std::string process{};
  std::uint64_t allocations = 0;
  std::uint64_t frees = 0;
  /// Exact, or a lower bound (see `MemoryUse::exact`), or unknown with the reason.
  Result<MemoryUse> use{};
  /// In order of time. Empty when `use` is unknown, and for a trace, which is one step.
  std::vector<StepLevel> steps{};
  /// Set when the level at the steps' ends keeps rising, which takes four steps to tell.
  std::optional<Growth> growth{};
};

/// Live buffers of one operation that are alike in every way.
struct BufferGroup {
  /// The name of their `Holder`.
  std::string operation{};
  /// As the profile spells them, such as `[256,784]`, `float` and `output`; empty where unknown.
  std::string shape{};
  std::string data_type{};
  std::string region{};
  std::uint64_t buffers = 0;
  /// Of all of them together.
  std::int64_t bytes = 0;
  /// What the program asked for. An allocator may hand out a chunk of up to twice that. A buffer
  /// whose event does not say counts with its chunk.
  std::int64_t requested_bytes = 0;
};

// clang-format off
constexpr auto tfmem_schema(Type<BufferGroup>) {
  using T = BufferGroup;
  return message("tfmem.BufferGroup",
                 field(1, "operation", &T::operation),
                 field(2, "shape", &T::shape),
                 field(3, "data_type", &T::data_type),
                 field(4, "region", &T::region),
                 field(5, "count", &T::buffers),
                 field(6, "bytes", &T::bytes),
                 field(7, "requested_bytes", &T::requested_bytes));
}
// clang-format on

/// The memory that an allocator leaves out of its own readings, and so out of a profile or a dump.
/// Empty if it counts everything.
constexpr std::string_view uncounted_memory(std::string_view allocator_name) {
  if (allocator_name != "mklcpu") return {};
  return "mklcpu records no buffer under 256 KiB; to record them all, set "
         "TF_CPU_ALLOCATOR_USE_BFC=true and TF_ENABLE_ONEDNN_OPTS=0";
}

struct ProfiledAllocator : AllocatorMemory {
  /// `use->holders_at_peak` in more detail, largest first. Where the groups' text would be much
  /// larger than the profile, the smallest are joined by operation and lose their other details.
  std::vector<BufferGroup> buffers_at_peak{};
  /// The most bytes in use since the allocator began or its statistics were cleared, which may be
  /// before the profile. It leaves out reserved bytes.
  std::optional<std::int64_t> lifetime_peak_bytes{};
  /// What it could hold at the time of the peak. Empty where it has no limit or reports none.
  std::optional<std::int64_t> capacity_bytes{};
  /// At the peak, from 0 to 1: the share of its free bytes outside the largest free chunk. Empty,
  /// like the holders, if the peak is the level from before the profile's first event.
  std::optional<double> fragmentation{};
};

struct TracedAllocator : AllocatorMemory {
  /// Allocations and frees.
  std::size_t records = 0;
  /// The highest `allocator_bytes_in_use`, which counts memory from before the step too but is read
  /// only once for each operation. Empty where the allocator does not report it.
  std::optional<std::int64_t> highest_reported_bytes{};
};

struct LoggedAllocator : AllocatorMemory {
  /// Frees that say nothing of their buffer. Any one makes `use` unknown.
  std::uint64_t frees_without_id = 0;
  /// Frees of buffers that the log shows nowhere else. Any one makes `use` a lower bound.
  std::uint64_t unmatched_frees = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE
