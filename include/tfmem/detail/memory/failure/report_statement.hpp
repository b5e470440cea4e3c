#pragma once

// Finds statements by their own words, so whatever stands before them on the line does not matter.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>

#include "tfmem/detail/memory/failure/pattern.hpp"
#include "tfmem/detail/memory/failure/wordings.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A set of rows is one word, in which row `n` has bit `n % row_bits`. Rows that share a bit are
/// all tried.
inline constexpr std::size_t row_bits = 64;

/// For each of a statement's first three bytes, the rows that may have it there, one bit each.
inline constexpr auto rows_by_byte = [] {
  std::array<std::array<std::uint64_t, 256>, 3> sets{};
  for (std::size_t row = 0; row < std::size(wording::rows); ++row) {
    for (std::size_t at = 0; at < sets.size(); ++at) {
      // Only the picture of a pool has a shorter opening.
      const std::string_view opening = wording::rows[row].pattern.opening();
      for (const char byte : at < opening.size() ? opening.substr(at, 1) : "*x_") {
        sets[at][static_cast<unsigned char>(byte)] |= std::uint64_t{1} << row % row_bits;
      }
    }
  }
  return sets;
}();

/// Calls `test` on the rows of `set` until it gives true.
bool any_row(std::uint64_t set, const auto& test) {
  for (; set != 0; set &= set - 1) {
    auto row = static_cast<std::size_t>(std::countr_zero(set));
    for (; row < std::size(wording::rows); row += row_bits) {
      if (test(wording::rows[row])) return true;
    }
  }
  return false;
}

/// The size of a TensorFlow tensor, whose shape is like `[3,4]`. Its type may have no fixed size.
inline Figure tensor_size(std::string_view type, std::string_view shape) {
  std::int64_t bytes = 0;
  if (type == "bool" || type.ends_with("int8")) bytes = 1;
  if (type == "half" || type.ends_with("16")) bytes = 2;
  if (type == "float" || type.ends_with("int32")) bytes = 4;
  if (type == "double" || type.ends_with("64")) bytes = 8;
  if (type == "complex128") bytes = 16;
  Words words(shape);
  if (bytes == 0 || !words.accept("[")) return {};
  for (std::int64_t size = 0; words.count(size); words.accept(", ")) {
    if (size == 0 || bytes > INT64_MAX / size) return {};
    bytes *= size;
  }
  return words.accept("]") ? Figure{bytes, Precision::exact} : Figure{};
}

/// Whether `text` begins with this wording.
inline bool read_statement(const Wording& row, std::string_view text, Statement& statement) {
  Words words(text);
  if (!words.accept(row.pattern.opening())) return false;
  statement = {.part = row.part, .meaning = row.meaning};
  if (!row.pattern.match_rest(words, statement)) return false;
  statement.text = text.substr(0, text.size() - words.rest().size());
  if (!statement.type.empty()) statement.size = tensor_size(statement.type, statement.shape);
  if (row.meaning.is_async) {
    const std::size_t number_at = row.pattern.opening().size();
    statement.allocator = text.substr(0, text.find_first_not_of("0123456789", number_at));
  }
  if (row.part == ReportPart::chunk) return statement.size.precision == Precision::exact;
  return statement.chunks_in_use <= statement.chunks && statement.chunks <= INT64_MAX;
}

/// Finds the next statement in `text`, and leaves there what follows it.
inline bool next_statement(std::string_view& text, Statement& statement) {
  // The rows that may begin one byte and two bytes before `third`.
  std::uint64_t one_back = 0;
  std::uint64_t two_back = 0;
  for (const char& third : text) {
    const std::size_t byte = byte_at(&third);
    const std::uint64_t candidates = two_back & rows_by_byte[2][byte];
    two_back = one_back & rows_by_byte[1][byte];
    one_back = rows_by_byte[0][byte];
    if (candidates == 0) continue;
    const std::string_view rest = text.substr(static_cast<std::size_t>(&third - text.data()) - 2);
    const auto is_here = [&](const Wording& row) {
      return row.part != ReportPart::phrase && read_statement(row, rest, statement);
    };
    if (detail::any_row(candidates, is_here)) {
      text = rest.substr(statement.text.size());
      return true;
    }
  }
  return false;
}

/// Where `text` first says something that only TensorFlow or XLA does, or `npos`.
inline std::size_t find_report(std::string_view text) {
  using enum ReportPart;
  Statement statement;
  for (std::string_view rest = text; next_statement(rest, statement);) {
    const ReportPart part = statement.part;
    if (part != counters && part != limit && part != used && part != remark && part < exhausted) {
      return static_cast<std::size_t>(statement.text.data() - text.data());
    }
  }
  return std::string_view::npos;
}

/// Whether `text` names the error for an exhausted resource, which may or may not be memory.
inline bool names_exhaustion(std::string_view text) {
  for (Statement statement; next_statement(text, statement);) {
    if (statement.part == ReportPart::exhausted) return true;
  }
  return false;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
