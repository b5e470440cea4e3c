#pragma once

// The statements of an out-of-memory report, in the wording of each release. They are found by
// their own words, so whatever stands before them on the line does not matter.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/detail/memory/log/words.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The parts of a report, in the order in which the allocator writes them.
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
  /// Early releases put the request after the rest.
  closing_request,
  /// The error that the program gets, after the report.
  exception,
  /// The one line for an allocation that is not retried.
  warning,
  /// The name of the error for any resource that ran out. Only the words after it tell which.
  exhausted,
};

/// Whether this is one of the numbers in the table at a report's end.
constexpr bool is_counter(ReportPart part) {
  return part >= ReportPart::limit && part <= ReportPart::largest_free_chunk;
}

/// What one statement says. Which members are set depends on its `part`.
struct Statement {
  ReportPart part{};
  /// The statement's own text.
  std::string_view text{};
  std::string_view allocator{};
  std::string_view operation{};
  /// A request, a bin's, region's or chunk's size, a total, or a counter.
  Figure size{};
  Figure limit{};
  Figure free{};
  /// A bin's counts.
  std::int64_t chunks = 0;
  std::int64_t chunks_in_use = 0;
  /// A chunk's facts.
  bool in_use = false;
  std::uint64_t address = 0;
  std::uint64_t action_count = 0;
  std::uint64_t step_id = 0;
  std::uint64_t freed_at_count = 0;
  bool tolerated = false;
  /// Whether the allocator of a heading may go past its `Limit`, as CUDA's own does.
  bool ignores_limit = false;

  /// Whether a counter is still padded to its column, as the allocator prints it.
  [[nodiscard]] bool is_aligned() const { return text.find("  ") != std::string_view::npos; }
};

/// What follows `trying to allocate`.
inline bool read_request(Words& words, Statement& statement) {
  Figure asked;
  const bool has_unit = words.size_with_unit(asked);
  if (has_unit) statement.size = asked;
  if (Figure rounded; (has_unit || words.size(asked)) && words.accept(" (rounded to ") &&
                      words.size(rounded) && words.accept(")")) {
    statement.size = rounded;
  }
  if (words.accept(" from the ")) words.skip_past(" end");
  if (words.accept(" requested by op") && words.rest().starts_with(' ')) {
    words = Words(words.rest().substr(1));
    const bool is_unnamed = words.accept("If th") || words.accept("(null)");
    if (!is_unnamed) statement.operation = words.name();
  }
  if (std::uint64_t ignored = 0; words.accept(" with freed_by_count=") && words.number(ignored)) {
    statement.part = ReportPart::warning;
  }
  statement.tolerated = words.accept(". The caller indicates");
  if (statement.tolerated) statement.part = ReportPart::warning;
  // Other programs say these words too.
  return statement.part != ReportPart::closing_request || words.accept(". See logs");
}

/// What follows `Allocator (` or `gpu_async_`.
inline bool read_heading(Words& words, Statement& statement) {
  if (statement.text.starts_with("Allocator")) {
    statement.allocator = words.name(')');
    return words.accept(") ran out of memory trying to allocate ") &&
           read_request(words, statement);
  }
  words = Words(statement.text);
  statement.allocator = words.name();
  statement.ignores_limit = true;
  return words.accept(" cuMemAllocAsync failed to allocate ") &&
         words.size_with_unit(statement.size);
}

inline bool read_chunk(Words& words, Statement& statement) {
  statement.in_use = !statement.text.starts_with("Free");
  words.accept("0x");
  if (!words.number(statement.address, 16)) return false;
  std::uint64_t next = 0;
  if (words.accept(" next ")) words.number(next);
  if (!words.accept(" of size ") || !words.size(statement.size)) return false;
  if (words.accept(" tag ")) words.name();
  if (words.accept(" by op ")) statement.operation = words.name();
  if (words.accept(" action_count ")) words.number(statement.action_count);
  if (words.accept(" step ")) words.number(statement.step_id);
  if (words.accept(" next ")) words.number(next);
  if (words.accept(" freed_at_count ")) words.number(statement.freed_at_count);
  return statement.size.precision == Precision::exact;
}

/// Each figure counts only if more words follow it, which shows that it is not cut.
inline bool read_pool_total(Words& words, Statement& statement) {
  if (statement.text.starts_with("total free")) {
    return words.size_with_unit(statement.free) && words.skip_past("unallocated") &&
           words.skip_past("pool size ") && words.size_with_unit(statement.size) &&
           words.accept(", pool limit ") && words.size_with_unit(statement.limit);
  }
  if (!words.size(statement.size) || !words.accept(" memory_limit_: ")) return false;
  if (Figure limit; words.size(limit) && words.accept(" available")) statement.limit = limit;
  return true;
}

/// The bytes of one element; 0 for a type that has no fixed size here.
inline std::int64_t element_size(std::string_view type) {
  if (type == "bool" || type.ends_with("int8")) return 1;
  if (type == "half" || type.ends_with("16")) return 2;
  if (type == "float" || type.ends_with("int32")) return 4;
  if (type == "double" || type.ends_with("64")) return 8;
  return type == "complex128" ? 16 : 0;
}

/// What follows `OOM when allocating tensor`, as far as it is there.
inline void read_tensor(Words& words, Statement& statement) {
  if (!words.accept(" with shape[") && !words.accept(" of shape [")) return;
  std::int64_t elements = 1;
  for (std::int64_t size = 0; words.count(size); words.accept(", ")) {
    if (size == 0 || elements > INT64_MAX / 16 / size) return;
    elements *= size;
  }
  if (!words.accept("] and type ")) return;
  const std::int64_t bytes = elements * element_size(words.name());
  if (bytes != 0) statement.size = {bytes, Precision::exact};
  if (words.accept(" on ") && words.skip_past("by allocator ")) {
    statement.allocator = words.name('\'');
  }
}

inline bool read_exception(Words& words, Statement& statement) {
  if (statement.text.starts_with("OOM")) {
    read_tensor(words, statement);
    return true;
  }
  if (statement.text.starts_with("Dst")) return true;
  if (!words.size_with_unit(statement.size)) return false;
  // One wording repeats the size in full, as in `18.00GiB (19327352832B)`.
  Words ahead = words;
  if (Figure whole; ahead.accept(" (") && ahead.size_with_unit(whole) && ahead.accept(")")) {
    statement.size = whole;
    words = ahead;
  }
  return true;
}

/// Reads on from the words that `statement.part` begins with.
inline bool read_statement(Words& words, Statement& statement) {
  switch (statement.part) {
    case ReportPart::heading:
      return read_heading(words, statement);
    case ReportPart::closing_request:
      return read_request(words, statement);
    case ReportPart::allocator_name:
      statement.allocator = words.name();
      return true;
    case ReportPart::bin:
      return words.size(statement.size) && words.skip_past("Total Chunks:") && words.accept(" ") &&
             words.count(statement.chunks) && words.accept(", Chunks in use: ") &&
             words.count(statement.chunks_in_use) && statement.chunks_in_use <= statement.chunks;
    case ReportPart::request_bin:
      return words.size_with_unit(statement.size) && words.accept(" was ");
    case ReportPart::chunk:
      return read_chunk(words, statement);
    case ReportPart::summary:
    case ReportPart::counters:
    case ReportPart::exhausted:
      return true;
    case ReportPart::used_total:
      return words.size_with_unit(statement.size);
    case ReportPart::pool_total:
      return read_pool_total(words, statement);
    case ReportPart::exception:
      return read_exception(words, statement);
    default:
      return words.size(statement.size);
  }
}

struct Opening {
  std::string_view words;
  ReportPart part;
};

/// The commonest come first.
inline constexpr Opening openings[] = {
    {"InUse at ", ReportPart::chunk},
    {"Free at ", ReportPart::chunk},
    {"Chunk at ", ReportPart::chunk},
    {"Bin (", ReportPart::bin},
    {"Bin for ", ReportPart::request_bin},
    {"Allocator (", ReportPart::heading},
    {"BFCAllocator dump for ", ReportPart::allocator_name},
    {"Next region of size ", ReportPart::region},
    {"Summary of in-use Chunks", ReportPart::summary},
    {"Sum Total of in-use chunks: ", ReportPart::used_total},
    {"Total bytes in pool: ", ReportPart::pool_total},
    {"total_region_allocated_bytes_: ", ReportPart::pool_total},
    {"total free in pool ", ReportPart::pool_total},
    {"Stats:", ReportPart::counters},
    {"Limit: ", ReportPart::limit},
    {"InUse: ", ReportPart::used},
    {"MaxInUse: ", ReportPart::peak},
    {"NumAllocs: ", ReportPart::allocations},
    {"MaxAllocSize: ", ReportPart::largest_allocation},
    {"LargestFreeBlock: ", ReportPart::largest_free_chunk},
    {"Ran out of memory trying to allocate ", ReportPart::closing_request},
    {"gpu_async_", ReportPart::heading},
    {"OOM when allocating tensor", ReportPart::exception},
    {"Out of memory while trying to allocate ", ReportPart::exception},
    {"Out of host memory while trying to allocate ", ReportPart::exception},
    {"Out of memory allocating ", ReportPart::exception},
    {"Failed to allocate request for ", ReportPart::exception},
    {"Dst tensor is not initialized", ReportPart::exception},
    {"RESOURCE_EXHAUSTED", ReportPart::exhausted},
    {"Resource exhausted", ReportPart::exhausted},
    {"ResourceExhaustedError", ReportPart::exhausted},
};

/// For each of a statement's first three bytes, the openings that have it there, one bit each.
inline constexpr auto openings_by_byte = [] {
  std::array<std::array<std::uint64_t, 256>, 3> sets{};
  std::uint64_t bit = 1;
  for (const Opening& opening : openings) {
    for (std::size_t at = 0; at < sets.size(); ++at) {
      sets[at][static_cast<unsigned char>(opening.words[at])] |= bit;
    }
    bit <<= 1;
  }
  return sets;
}();

/// Finds the next statement in `text`, and leaves there what follows it.
inline bool next_statement(std::string_view& text, Statement& statement) {
  for (std::size_t at = 0; at + 2 < text.size(); ++at) {
    std::uint64_t candidates = openings_by_byte[0][byte_at(&text[at])] &
                               openings_by_byte[1][byte_at(&text[at + 1])] &
                               openings_by_byte[2][byte_at(&text[at + 2])];
    for (; candidates != 0; candidates &= candidates - 1) {
      const Opening& opening = openings[std::countr_zero(candidates)];
      Words words(text.substr(at));
      if (!words.accept(opening.words)) continue;
      statement = {.part = opening.part, .text = text.substr(at)};
      if (!read_statement(words, statement)) continue;
      statement.text.remove_suffix(words.rest().size());
      text = words.rest();
      return true;
    }
  }
  return false;
}

/// Where `text` first says something that only a report does, or `npos`.
inline std::size_t find_report(std::string_view text) {
  Statement statement;
  for (std::string_view rest = text; next_statement(rest, statement);) {
    if (statement.part != ReportPart::counters && statement.part != ReportPart::limit &&
        statement.part != ReportPart::used && statement.part != ReportPart::exhausted) {
      return static_cast<std::size_t>(statement.text.data() - text.data());
    }
  }
  return std::string_view::npos;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
