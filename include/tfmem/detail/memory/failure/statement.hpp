#pragma once

// A statement is one sentence, or one row of a table, in which a log speaks of a lack of memory.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "tfmem/analysis/allocation_failure.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// What a statement is. The parts of an allocator's report come first, in the order in which it
/// writes them.
enum class ReportPart : std::uint8_t {
  heading,
  allocator_name,
  bin,
  request_bin,
  region,
  chunk,
  summary,
  used_total,
  pool_total,
  counters,
  limit,
  used,
  peak,
  allocations,
  largest_allocation,
  largest_free_chunk,
  /// A line that has no fixed place in the report.
  remark,
  /// Early releases put the request after the rest.
  closing_request,
  /// The error that the program gets, after the report.
  exception,
  /// The one line for an allocation that is not retried.
  warning,
  /// A warning that is no failure.
  notice,
  /// The name of the error for any resource that ran out. Only the words after it tell which.
  exhausted,
  /// A further figure or name. It and the parts below only add to the error before them.
  error_detail,
  /// The size of the block for a program's temporaries.
  temporaries,
  /// The title of a list of buffers.
  buffer_list,
  /// The size of a buffer, with which its entry begins.
  buffer,
  buffer_detail,
  /// Words that are joined again when their line is wrapped, but are read as any other text.
  phrase,
};

/// Whether this is one of the numbers in the table at a report's end.
constexpr bool is_counter(ReportPart part) {
  return part >= ReportPart::limit && part <= ReportPart::largest_free_chunk;
}

constexpr bool is_error_detail(ReportPart part) { return part >= ReportPart::error_detail; }

/// What a wording means, whatever its numbers and names.
struct Meaning {
  MemoryKind memory{};
  RequestKind request{};
  /// The cause, if the words state one.
  std::optional<FailureCause> cause{};
  /// Whether the caller went on without the memory.
  bool tolerated = false;
  /// Whether a chunk is free.
  bool is_free = false;
  /// Whether the allocator is CUDA's own, which may go past its `Limit`.
  bool is_async = false;
};

/// What one statement says. Its wording decides which members are set.
struct Statement {
  ReportPart part{};
  Meaning meaning{};
  std::string_view text{};
  /// How many characters of the wording's fixed words were matched, after its opening words.
  std::size_t fixed_characters = 0;

  std::string_view allocator{};
  std::string_view operation{};
  std::string_view instruction{};
  std::string_view shape{};
  /// Of a TensorFlow tensor's elements.
  std::string_view type{};
  std::string_view file{};
  /// Any word that is of no interest.
  std::string_view word{};
  /// The allocator's picture of its pool, with a character for each hundredth.
  std::string_view picture{};

  /// A request, a bin's, region's, chunk's or buffer's size, a total, or a counter.
  Figure size{};
  Figure limit{};
  Figure free{};
  /// The largest free piece that the request could use.
  Figure largest{};
  Figure unpadded{};

  /// A line of source code, or any number that is of no interest.
  std::uint64_t number = 0;
  std::uint64_t chunks = 0;
  std::uint64_t chunks_in_use = 0;
  std::uint64_t address = 0;
  std::uint64_t action_count = 0;
  std::uint64_t step_id = 0;
  std::uint64_t freed_at_count = 0;

  /// Whether a counter is still padded to its column, as the allocator prints it.
  [[nodiscard]] bool is_aligned() const { return text.find("  ") != std::string_view::npos; }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
