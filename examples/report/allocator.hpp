#pragma once

// The parts that reports on traces, logs and dumps share.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <ostream>
#include <string>
#include <string_view>
#include <tfmem/analysis.hpp>
#include <vector>

#include "table.hpp"
#include "words.hpp"

namespace report {

inline constexpr std::size_t allocator_width = 28;

/// `peak unknown` and the reason, on a second line if `column` leaves no room for it.
inline std::string peak_unknown(const tfmem::Error& reason, std::size_t column = 0) {
  const std::string words = "peak unknown:";
  const std::string why = reason.message();
  return words + (column + words.size() + why.size() < page_width ? " " : "\n  ") + why;
}

/// Such as `cpu: peak 340161496 bytes (324.4 MiB)`, to be printed from `column` on.
inline std::string headline(std::string_view name, const tfmem::Result<tfmem::MemoryUse>& use,
                            std::size_t column = 0) {
  const std::string text = shown(name, allocator_width) + ": ";
  return text + (use ? "peak " + amount(use->peak.bytes)
                     : peak_unknown(use.error(), column + text.size()));
}

/// The highest level in each of `columns` equal stretches of time.
inline std::vector<std::int64_t> highest_levels(const std::vector<tfmem::Sample>& timeline,
                                                std::size_t columns) {
  const auto start = static_cast<double>(timeline.front().time);
  const double duration = static_cast<double>(timeline.back().time) - start;
  std::vector<std::int64_t> levels(1);
  std::int64_t level = 0;
  for (const tfmem::Sample& sample : timeline) {
    const double share = duration > 0 ? (static_cast<double>(sample.time) - start) / duration : 0;
    const auto column = static_cast<std::size_t>(share * static_cast<double>(columns - 1));
    levels.resize(column + 1, level);
    level = sample.bytes;
    levels.back() = std::max<std::int64_t>(levels.back(), level);
  }
  return levels;
}

/// `fill` is the part of a cell's height that the level covers.
inline char mark_for(double fill) {
  if (fill <= 0) return ' ';
  return fill > 0.5 ? '#' : '.';
}

/// `first` and `last` label the ends of the time axis.
inline void print_chart(std::ostream& out, const tfmem::MemoryUse& use, const std::string& first,
                        const std::string& last) {
  constexpr std::size_t columns = 64;
  constexpr int rows = 6;
  const std::vector<std::int64_t> levels = highest_levels(use.timeline, columns);
  const std::string top = mebibytes(use.peak.bytes) + " MiB";
  const std::string margin(top.size() + 3, ' ');
  out << '\n';
  for (int row = rows - 1; row >= 0; --row) {
    std::string line = (row == rows - 1 ? "  " + top + " " : margin) + "|";
    for (const std::int64_t level : levels) {
      const double fill =
          rows * static_cast<double>(level) / static_cast<double>(use.peak.bytes) - row;
      line += mark_for(fill);
    }
    out << line.erase(line.find_last_not_of(' ') + 1) << '\n';
  }
  out << margin.substr(2) << "0 +" << std::string(columns, '-') << '\n'
      << margin << ' ' << first << std::string(columns - first.size() - last.size(), ' ') << last
      << '\n';
}

/// Such as `Held at the peak (the 10 largest of 53)`.
inline void print_title(std::ostream& out, std::string_view title, std::size_t total) {
  out << '\n' << title;
  if (total > table_rows) out << " (the " << table_rows << " largest of " << total << ')';
  out << '\n';
}

/// The largest holders, each with its share of `whole`.
inline void print_holders(std::ostream& out, std::string_view title,
                          const std::vector<tfmem::Holder>& holders, std::int64_t whole) {
  if (holders.empty()) return;
  print_title(out, title, holders.size());
  Table table({"bytes", "MiB", "share", "operation"}, true);
  for (std::size_t i = 0; i < holders.size() && i < table_rows; ++i) {
    const auto& [name, bytes] = holders[i];
    table.add({std::to_string(bytes), mebibytes(bytes), percent(bytes, whole), name});
  }
  table.print(out);
}

}  // namespace report
