#pragma once

// Laying out lines and tables.

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/detail/memory/report/words.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// No line of a report is longer, unless one word is.
inline constexpr std::size_t page_width = 100;

/// How many holders, operations or steps a table lists.
inline constexpr std::size_t table_rows = 10;

/// The items that a table has room for.
template <class T>
std::span<const T> first_rows(const std::vector<T>& items) {
  return std::span(items).first((std::min)(items.size(), table_rows));
}

class Page {
 public:
  /// Adds a `sentence` to the current line.
  void add(std::string_view pattern, const auto&... words) { text_ += sentence(pattern, words...); }

  void repeat(std::size_t times, char character = ' ') { text_.append(times, character); }

  /// Adds to the current line and ends it. What does not fit goes on below, indented.
  void say(std::string_view pattern = "", const auto&... words) {
    add(pattern, words...);
    end_line();
  }

  /// Such as `Held at the peak (the 10 largest of 53)`, after an empty line.
  void title(std::string_view words, std::size_t total) {
    say(total > table_rows ? "\n{} (the {} largest of {})" : "\n{}", words, table_rows, total);
  }

  [[nodiscard]] std::string text() && { return std::move(text_); }

 private:
  void end_line() {
    while (text_.ends_with(' ')) text_.pop_back();
    const std::string line = text_.substr(text_.rfind('\n') + 1);
    text_.resize(text_.size() - line.size());
    std::string_view rest = line;
    const std::size_t indent = rest.find_first_not_of(' ') + 2;
    for (std::size_t margin = 0; margin + rest.size() > page_width; margin = indent) {
      const std::size_t gap = break_in(rest, page_width - margin);
      if (gap == std::string_view::npos) break;
      text_.append(rest.substr(0, gap)).append("\n").append(indent, ' ');
      rest.remove_prefix(gap + 1);
    }
    text_.append(rest).append("\n");
  }

  /// The last space within `room` that is not part of an amount, or else the first one after it.
  static std::size_t break_in(std::string_view line, std::size_t room) {
    for (std::size_t at = room; at > 0 && at < line.size(); --at) {
      if (line[at] != ' ' || line[at - 1] == ' ') continue;
      const std::string_view after = line.substr(at + 1);
      if (!after.starts_with("bytes") && !after.starts_with("MiB") &&
          !(after.starts_with('(') && line.substr(0, at).ends_with("bytes"))) {
        return at;
      }
    }
    return line.find(' ', room);
  }

  std::string text_;
};

/// Right-aligned columns of figures, and a last one of names, which takes the rest of the line.
/// A longer name loses its middle, and a column with nothing in it takes no room.
class Table {
 public:
  explicit Table(const auto&... headings) : widths_(sizeof...(headings)) { add(headings...); }

  /// Requires a cell for each heading.
  void add(const auto&... cells) {
    rows_.push_back({word_for(cells)...});
    for (std::size_t i = 0; i < widths_.size(); ++i) {
      widths_[i] = (std::max)(widths_[i], rows_.back()[i].size());
    }
  }

  void print(Page& page) const {
    for (const std::vector<std::string>& row : rows_) {
      std::string figures = "  ";
      for (std::size_t i = 0; i + 1 < row.size(); ++i) {
        if (widths_[i] != 0) figures.append(2 + widths_[i] - row[i].size(), ' ').append(row[i]);
      }
      // A name that does not fit may take the room of the empty cells before it.
      while (figures.ends_with(' ') && figures.size() + 2 + row.back().size() > page_width)
        figures.pop_back();
      constexpr std::size_t least_room = 16;
      const std::size_t room = page_width - (std::min)(figures.size() + 2, page_width - least_room);
      page.add(row.back().empty() ? "{}\n" : "{}  {}\n", figures, abridged(row.back(), room));
    }
  }

 private:
  std::vector<std::size_t> widths_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
