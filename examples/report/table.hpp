#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <ostream>
#include <string>
#include <vector>

#include "words.hpp"

namespace report {

/// How many holders, operations or steps a table lists.
inline constexpr std::size_t table_rows = 10;

/// Right-aligned columns of figures. If `named`, a last column of names takes the rest of the line.
class Table {
 public:
  Table(std::initializer_list<std::string> headings, bool named)
      : widths_(headings.size() - (named ? 1 : 0)), named_(named) {
    add(headings);
  }

  void add(std::initializer_list<std::string> cells) {
    const std::vector<std::string>& row = rows_.emplace_back(cells);
    for (std::size_t i = 0; i < widths_.size(); ++i) {
      widths_[i] = std::max<std::size_t>(widths_[i], row[i].size());
    }
  }

  void print(std::ostream& out) const {
    for (const std::vector<std::string>& row : rows_) {
      std::string line = "  ";
      for (std::size_t i = 0; i < widths_.size(); ++i) {
        line.append(2 + widths_[i] - row[i].size(), ' ').append(row[i]);
      }
      if (named_) {
        // Names often differ only in the middle, so a long one gets a line of its own.
        const std::string name = shown(row.back(), page_width - 8);
        const bool fits = line.size() + 2 + name.size() <= page_width;
        line += (fits ? "  " : '\n' + std::string(page_width - name.size(), ' ')) + name;
      }
      out << line << '\n';
    }
  }

 private:
  std::vector<std::vector<std::string>> rows_;
  std::vector<std::size_t> widths_;
  bool named_;
};

}  // namespace report
