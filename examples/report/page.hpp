#pragma once

// Laying out lines and tables.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "words.hpp"

namespace report {

/// No line of a report is longer, unless one word is.
inline constexpr std::size_t page_width = 100;

/// How many holders, operations or steps a table lists.
inline constexpr std::size_t table_rows = 10;

class Page {
 public:
  /// Adds to the current line.
  [[gnu::noinline]] void add(std::string_view pattern, Words words = {}) {
    append(text_, pattern, words);
  }

  [[gnu::noinline]] void add(std::size_t times, char character) { text_.append(times, character); }

  /// Adds to the current line and ends it. What does not fit goes on below, indented.
  [[gnu::noinline]] void say(std::string_view pattern = "", Words words = {}) {
    add(pattern, words);
    while (!text_.empty() && text_.back() == ' ') text_.pop_back();
    const std::size_t start = text_.rfind('\n') + 1;
    const std::string line = text_.substr(start);
    text_.resize(start);
    std::string_view rest = line;
    const std::size_t indent = rest.find_first_not_of(' ');
    for (std::size_t margin = 0; margin + rest.size() > page_width; margin = indent + 2) {
      const std::size_t gap = break_in(rest, page_width - margin);
      if (gap == std::string_view::npos) break;
      text_.append(rest.data(), gap);
      add("\n");
      add(indent + 2, ' ');
      rest.remove_prefix(gap + 1);
    }
    text_ += rest;
    add("\n");
  }

  /// Such as `Held at the peak (the 10 largest of 53)`, after an empty line.
  [[gnu::noinline]] void title(std::string_view words, std::size_t total) {
    say(total > table_rows ? "\n{} (the {} largest of {})" : "\n{}",
        {words, std::int64_t{table_rows}, static_cast<std::int64_t>(total)});
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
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
class Table {
 public:
  [[gnu::noinline]] explicit Table(Words headings) : columns_(headings.size()) { add(headings); }
  Table(const Table&) = delete;
  Table& operator=(const Table&) = delete;
  [[gnu::noinline]] ~Table() = default;

  [[gnu::noinline]] void add(Words row) {
    std::size_t column = 0;
    for (const Word& word : row) {
      append(cells_.emplace_back(), word);
      if (cells_.back().size() > widths_[column]) widths_[column] = cells_.back().size();
      ++column;
    }
  }

  [[gnu::noinline]] void print(Page& page) const {
    for (std::size_t row = 0; row < cells_.size(); row += columns_) {
      std::size_t used = 2;
      page.add("  ");
      for (std::size_t i = 0; i + 1 < columns_; ++i) {
        if (widths_[i] == 0) continue;
        page.add(2 + widths_[i] - cells_[row + i].size(), ' ');
        page.add(cells_[row + i]);
        used += 2 + widths_[i];
      }
      // Names often differ only in the middle, so a long one gets a line of its own.
      const std::string last = shortened(cells_[row + columns_ - 1], page_width - 8);
      if (cells_[row + columns_ - 1].empty()) {
        page.add("\n");
      } else if (used + 2 + last.size() <= page_width) {
        page.say("  {}", {last});
      } else {
        page.say();
        page.add(page_width - last.size(), ' ');
        page.say(last);
      }
    }
  }

 private:
  std::size_t columns_;
  std::size_t widths_[8] = {};
  std::vector<std::string> cells_;
};

}  // namespace report
