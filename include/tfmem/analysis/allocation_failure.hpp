#pragma once

// What an out-of-memory report says about one request that an allocator could not meet.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/analysis/program_buffer.hpp"
#include "tfmem/messages/memory_dump.hpp"

namespace tfmem::inline TFMEM_RELEASE {

enum class Precision : std::uint8_t {
  unknown,      ///< The report, or the part of it that was saved, does not have the figure.
  lower_bound,  ///< From a list of chunks that is not whole.
  approximate,  ///< Printed in short, as in `16.00MiB`.
  exact,
};

/// A number of bytes, and how well it is known.
struct Figure {
  std::int64_t bytes = 0;
  Precision precision = Precision::unknown;

  bool operator==(const Figure&) const = default;
};

/// A failure's cause is the first of these that holds.
enum class FailureCause : std::uint8_t {
  too_large,   ///< The request alone exceeds the limit.
  full,        ///< The request and the bytes in use exceed it.
  device,      ///< The pool had room to grow, so the device refused: others hold its memory.
  fragmented,  ///< There were enough bytes, but in no one piece.
};

/// The enumerator's own name.
constexpr std::string_view name_of(FailureCause cause) {
  constexpr std::string_view names[] = {"too_large", "full", "device", "fragmented"};
  return names[static_cast<int>(cause)];
}

enum class MemoryKind : std::uint8_t {
  unknown,
  device,  ///< A GPU's.
  host,
  hbm,   ///< A TPU's main memory.
  vmem,  ///< A TPU's small memory for the vectors of one kernel.
  smem,  ///< The same for its scalars.
};

constexpr std::string_view name_of(MemoryKind memory) {
  constexpr std::string_view names[] = {"unknown", "device", "host", "hbm", "vmem", "smem"};
  return names[static_cast<int>(memory)];
}

/// What the memory was wanted for.
enum class RequestKind : std::uint8_t {
  unknown,
  tensor,
  copy,             ///< An array that was being copied to another device.
  xla_block,        ///< One of XLA's arrays, or the block for all of a program's temporaries.
  all_temporaries,  ///< That block.
  arguments,        ///< A compiled program's arguments and outputs together.
  program,          ///< All that a compiled program needs.
  pool_growth,      ///< More memory for an allocator's pool.
};

constexpr std::string_view name_of(RequestKind request) {
  constexpr std::string_view names[] = {"unknown",         "tensor",    "copy",    "xla_block",
                                        "all_temporaries", "arguments", "program", "pool_growth"};
  return names[static_cast<int>(request)];
}

enum class Framework : std::uint8_t { unknown, tensorflow, jax };

struct AllocationFailure {
  /// Who asked; empty if the report does not say.
  std::string operation{};
  /// After the allocator's rounding, where the report has that.
  Figure requested{};
  Figure used{};
  /// Inside the pool. What the pool may still grow by is not counted.
  Figure free{};
  /// Of those that the request was allowed to use.
  Figure largest_free_chunk{};
  /// What the allocator had taken from the device: `used` and `free` together.
  Figure pool{};
  /// What it was allowed to take.
  Figure limit{};
  /// The highest `used` since the allocator began or its statistics were cleared.
  Figure peak{};
  /// Has `stats` if the report has the exact counters, and chunks and bins only if it lists the
  /// whole pool. Reports do not give a chunk's `requested_size`.
  MemoryDump dump{};
  /// Only a warning: the caller went on without the memory, perhaps more slowly.
  bool tolerated = false;
  /// Another report was written at the same time, and nothing tells their lines apart. Only the
  /// first line's facts are given.
  bool mixed = false;
  /// Where the report begins, counted from 1.
  std::size_t line = 0;
  /// What a launcher wrote on its lines, such as `rank3`; otherwise empty.
  std::string process{};
  /// What is wrong with the way the log was saved, such as wrapped lines. The figures that this
  /// may have changed are unknown. Empty if nothing is wrong.
  std::string flaw{};
  /// The start of the program's error, for a failure that the log shows in no other way.
  std::string message{};
  MemoryKind memory = MemoryKind::unknown;
  RequestKind request = RequestKind::unknown;
  /// A guess from the names and paths on the failure's lines.
  Framework framework = Framework::unknown;
  /// The tensor that was asked for, or the largest buffers that the error lists, largest first.
  std::vector<ProgramBuffer> buffers{};
  /// All of the device's memory, where CUDA's allocator prints it.
  Figure device_total{};
  /// How many hundredths of the pool have nothing in use, where the report draws the pool.
  std::optional<int> empty_hundredths{};
  /// What the text says in words. `cause_of` gives it where the figures leave the cause open.
  std::optional<FailureCause> stated_cause{};
};

}  // namespace tfmem::inline TFMEM_RELEASE
