#pragma once

// Who wrote a line of a log, as far as the text around TensorFlow's own words tells.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/memory/log/words.hpp"
#include "tfmem/detail/textual/characters.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Whether `text` can name a process: a short number, or a name with a number in it. Times,
/// log levels and threads cannot.
inline bool is_process_name(std::string_view text) {
  constexpr std::size_t longest_number = 7;
  if (text.empty() || text.find("hread") != std::string_view::npos) return false;
  if (text.starts_with("pod/")) return true;
  const bool is_name = is_letter(text.front());
  bool has_digit = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char character = text[at];
    if (is_digit(character)) {
      has_digit = true;
    } else if (is_name ? character == '=' ||
                             ((character == ':' || character == '.') && is_digit(text[at - 1]))
                       : character != ',') {
      return false;
    }
  }
  return has_digit &&
         (is_name || text.size() <= longest_number || text.find(',') != std::string_view::npos);
}

/// The text between the bracket at `at` and the next `close`; empty if there is none.
inline std::string_view enclosed(std::string_view text, std::size_t at, char close) {
  const std::size_t end = text.find(close, at);
  return end == std::string_view::npos ? "" : text.substr(at + 1, end - at - 1);
}

/// `0: ` is srun's, `node1: ` pdsh's, and `worker-1  | ` Docker Compose's.
inline std::string_view leading_tag(std::string_view prefix) {
  while (prefix.starts_with(' ')) prefix.remove_prefix(1);
  std::size_t size = 0;
  while (size < prefix.size() && (is_name_character(prefix[size]) || prefix[size] == '-')) ++size;
  std::string_view after = prefix.substr(size);
  while (after.starts_with("  ")) after.remove_prefix(1);
  const bool is_name = size != 0 && is_letter(prefix.front());
  return after.starts_with(": ") || (is_name && after.starts_with(" | ")) ? prefix.substr(0, size)
                                                                          : "";
}

/// The inside of `(Worker pid=7)`. An actor's name may have parentheses of its own.
inline std::string_view ray_tag(std::string_view prefix) {
  const std::size_t open = prefix.find('(');
  const std::size_t close = prefix.find(')', prefix.find("pid=", open));
  return close == std::string_view::npos ? "" : prefix.substr(open + 1, close - open - 1);
}

/// The launcher's name for the process, from what stands before and after TensorFlow's words:
/// `[1,0]<stderr>:`, `[rank0]:`, `[pod/a/b] `, `(Worker pid=7) `, `python[7]: `, `{pod=a}` and
/// those of `leading_tag`. Empty if there is none.
inline std::string_view process_of(std::string_view prefix, std::string_view suffix) {
  prefix = prefix.substr(0, 256);
  if (const std::string_view tag = ray_tag(prefix); !tag.empty()) return tag;
  if (const std::string_view tag = leading_tag(prefix); is_process_name(tag)) return tag;
  std::size_t at = prefix.starts_with("Out[") ? std::string_view::npos : prefix.find('[');
  for (int tries = 4; tries != 0 && at != std::string_view::npos; --tries) {
    const std::string_view name = enclosed(prefix, at, ']');
    if (is_process_name(name)) {
      const std::string_view after = prefix.substr(at + name.size() + 2);
      if (at == 0 || after.starts_with(':') || after.starts_with("<std")) return name;
    }
    at = prefix.find('[', at + 1);
  }
  const std::size_t pod = suffix.find("pod=");
  if (pod == std::string_view::npos) return {};
  const std::string_view name = suffix.substr(pod + 4, 256);
  return name.substr(0, name.find_first_of(" ,}]\r"));
}

/// The number in Abseil's `I0000 00:00:1.5   70889 file.cc:12]`; empty in other prefixes.
inline std::string_view thread_of(std::string_view prefix) {
  const std::size_t file = prefix.rfind(' ', prefix.rfind(".cc:"));
  if (file == std::string_view::npos || prefix.find(".cc:") == std::string_view::npos) return {};
  std::size_t begin = file;
  while (begin != 0 && is_digit(prefix[begin - 1])) --begin;
  return begin != 0 && prefix[begin - 1] == ' ' ? prefix.substr(begin, file - begin) : "";
}

/// What follows a prefix such as `W0104 op_kernel.cc:1857] `; all of `text` if it has none.
inline std::string_view after_logger_prefix(std::string_view text) {
  Words words(text.substr((std::min)(text.find(".cc:"), text.size())));
  std::int64_t line = 0;
  return words.accept(".cc:") && words.count(line) && words.accept("]") ? words.rest() : text;
}

/// Who wrote one line, and where it stands. It borrows from the line.
struct LineWriter {
  /// The launcher's tag; possibly empty.
  std::string_view process{};
  std::string_view thread{};
  std::size_t line = 0;
};

/// Whether two tags are numbers as far apart as their lines, and so may be line numbers. Ranks that
/// write one after the other pass this test too.
inline bool may_count_lines(const LineWriter& first, const LineWriter& second) {
  const auto distance = [](std::uint64_t from, std::uint64_t to) {
    return from < to ? to - from : from - to;
  };
  const auto read = [](std::string_view tag, std::uint64_t& number) {
    Words words(tag);
    return words.number(number) && words.rest().empty();
  };
  std::uint64_t from = 0;
  std::uint64_t to = 0;
  return read(first.process, from) && read(second.process, to) &&
         distance(from, to) == distance(first.line, second.line);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
