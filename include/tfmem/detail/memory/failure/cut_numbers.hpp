#pragma once

// A number at the end of a line may have lost digits, because the file was cut there or the line
// was wrapped. No word follows it to show that, so this goes by the lines around it.

#include <algorithm>
#include <cstddef>
#include <string_view>
#include <utility>

#include "tfmem/detail/memory/failure/statement.hpp"
#include "tfmem/detail/memory/log/lines.hpp"
#include "tfmem/detail/textual/characters.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class CutNumberCheck {
 public:
  /// Takes each statement in turn. Gives whether the file ends in what may be only the first digits
  /// of its size.
  bool may_be_cut(const Statement& statement, const LogLine& line) {
    const std::string_view text = statement.text;
    const bool ends_file = !line.is_whole && &text.back() == &line.text.back();
    if (statement.part == ReportPart::chunk) {
      return ends_file && text.find("next", text.find("of size")) == std::string_view::npos;
    }
    if (statement.part == ReportPart::remark) return ends_file && is_digit(text.back());
    if (!is_counter(statement.part)) return false;
    // Counters are aligned on the right, so each but the first is as wide as the one before.
    constexpr std::size_t narrowest_column = 34;
    const std::size_t width = std::exchange(counter_width_, text.size());
    if (statement.part == ReportPart::limit) return ends_file;
    return ends_file && width >= narrowest_column && text.size() < width;
  }

 private:
  std::size_t counter_width_ = 0;
};

/// Whether `line` has only the rest of the number that ended the line before, and perhaps the end
/// of a chunk. Like that line, it may have a prefix of `prefix_size` characters.
inline bool continues_number(std::string_view line, std::size_t prefix_size) {
  for (std::string_view rest : {line, line.substr((std::min)(prefix_size, line.size()))}) {
    if (rest.empty() || !is_digit(rest.front())) continue;
    rest.remove_prefix((std::min)(rest.find_first_not_of("0123456789"), rest.size()));
    if (rest.empty() || rest == "\r" || rest.starts_with(" next ")) return true;
  }
  return false;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
