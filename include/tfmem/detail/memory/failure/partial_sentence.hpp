#pragma once

// Recognizes the start of a wording in text that may stop anywhere, as a wrapped line does.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <string_view>

#include "tfmem/detail/memory/failure/figure_range.hpp"
#include "tfmem/detail/memory/failure/report_statement.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// False for the tables in an allocator's report. Their lines end in bare numbers, so nothing shows
/// whether the next line continues them.
constexpr bool is_sentence(const Wording& row) {
  return row.part == ReportPart::heading || row.part >= ReportPart::closing_request;
}

/// The rows that `is_sentence` accepts, one bit each as in `rows_by_byte`.
inline constexpr std::uint64_t sentence_rows = [] {
  std::uint64_t set = 0;
  for (std::size_t row = 0; row < std::size(wording::rows); ++row) {
    if (is_sentence(wording::rows[row])) set |= std::uint64_t{1} << row % row_bits;
  }
  return set;
}();

/// The sentences whose opening may start `text`, going by at most its first three bytes.
inline std::uint64_t sentences_at(std::string_view text) {
  const auto rows = [&](std::size_t at) {
    return at < text.size() ? rows_by_byte[at][byte_at(&text[at])] : sentence_rows;
  };
  return sentence_rows & rows(0) & rows(1) & rows(2);
}

/// Whether `text` begins with a sentence's opening words, or stops inside them.
inline bool may_begin_sentence(std::string_view text) {
  return detail::any_row(sentences_at(text), [&](const Wording& row) {
    const std::string_view opening = row.pattern.opening();
    return is_sentence(row) && (opening.starts_with(text) || Words(text).accept(opening));
  });
}

/// The first place in `text`, at `from` or later, where a sentence may begin; or `npos`.
inline std::size_t find_sentence_start(std::string_view text, std::size_t from) {
  for (; from < text.size(); ++from) {
    const std::string_view rest = text.substr(from);
    // The first test is much quicker, and rules out nearly every place.
    if (sentences_at(rest) != 0 && may_begin_sentence(rest)) return from;
  }
  return std::string_view::npos;
}

/// Whether `text` begins with all the required parts of a sentence.
inline bool read_sentence(std::string_view text, Statement& statement) {
  return detail::any_row(sentences_at(text), [&](const Wording& row) {
    return is_sentence(row) && read_statement(row, text, statement);
  });
}

/// Most allocators' names end in `_bfc`, as `GPU_0_bfc` does. Any other name may have been cut.
inline bool is_whole_allocator(std::string_view name) { return name.ends_with("_bfc"); }

/// How much of a sentence a text begins with. Values compare member by member, and the greater has
/// more of it. A longer name or number does not count, since appending any line would lengthen it.
struct SentenceProgress {
  bool is_recognized = false;
  std::size_t fixed_characters = 0;
  bool has_size = false;
  bool has_memory = false;
  bool has_whole_allocator = false;
  /// Negated, so that fewer is better: a space in a name was probably added in joining.
  std::ptrdiff_t spaces_in_names = 0;

  auto operator<=>(const SentenceProgress&) const = default;

  static SentenceProgress of(std::string_view text) {
    Statement statement;
    if (!read_sentence(text, statement)) return {};
    // If the match contains the start of another report, `text` has joined two unrelated lines.
    if (find_report(statement.text.substr(1)) != std::string_view::npos) return {};
    const auto spaces = [](std::string_view name) { return std::ranges::count(name, ' '); };
    return {.is_recognized = true,
            .fixed_characters = statement.fixed_characters,
            .has_size = is_known(statement.size),
            .has_memory = statement.meaning.memory != MemoryKind::unknown,
            .has_whole_allocator = is_whole_allocator(statement.allocator),
            .spaces_in_names =
                -spaces(statement.operation) - spaces(statement.file) - spaces(statement.shape)};
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
