#pragma once

// Who wrote a line of a log, as far as the text around TensorFlow's own words tells.

#include <cstddef>
#include <string_view>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/textual/characters.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Whether `text` can name a process: short, and neither a time, a log level nor a thread.
inline bool is_process_name(std::string_view text) {
  constexpr std::size_t longest = 200;
  std::size_t digits = 0;
  bool has_letter = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool between_digits =
        at != 0 && at + 1 < text.size() && is_digit(text[at - 1]) && is_digit(text[at + 1]);
    if ((text[at] == ':' && between_digits) || text[at] == '%') return false;
    if (!has_letter && between_digits && text[at] != ',' && !is_digit(text[at])) return false;
    digits += is_digit(text[at]) ? 1U : 0U;
    has_letter = has_letter || is_letter(text[at]);
  }
  if (text.size() > longest || text.find("hread") != std::string_view::npos) return false;
  return has_letter ? digits != 0 || text.starts_with("pod/") : digits != 0 && digits <= 8;
}

/// The text between `open` at `at` and the next `close`; empty if there is none.
inline std::string_view enclosed(std::string_view text, std::size_t at, char close) {
  const std::size_t end = text.find(close, at);
  return end == std::string_view::npos ? "" : text.substr(at + 1, end - at - 1);
}

/// `0: ` is srun's, and `worker-1  | ` Docker Compose's.
inline std::string_view leading_tag(std::string_view prefix, std::size_t line_number) {
  while (prefix.starts_with(' ')) prefix.remove_prefix(1);
  std::size_t size = 0;
  std::size_t number = 0;
  for (; size < prefix.size() && is_digit(prefix[size]); ++size) {
    number = number * 10 + digit_value(prefix[size]);
  }
  if (size != 0) {
    const bool is_rank = size <= 5 && prefix.substr(size).starts_with(": ");
    return is_rank && number != line_number ? prefix.substr(0, size) : "";
  }
  const std::string_view word = prefix.substr(0, prefix.find(' '));
  const std::size_t next = prefix.find_first_not_of(' ', word.size());
  const bool has_bar = next != std::string_view::npos && prefix.substr(next).starts_with("| ");
  return has_bar && is_process_name(word) ? word : "";
}

/// The launcher's name for the process, from what stands before and after TensorFlow's words:
/// `[1,0]<stderr>:`, `[rank0]:`, `[pod/a/b] `, `(Worker pid=7) `, `python[7]: `, `{pod=a}` and
/// those of `leading_tag`. Empty if there is none.
TFMEM_NOINLINE inline std::string_view process_of(std::string_view prefix, std::string_view suffix,
                                                  std::size_t line_number) {
  prefix = prefix.substr(0, 256);
  if (prefix.starts_with('(')) {
    const std::string_view name = enclosed(prefix, 0, ')');
    if (name.find("pid=") != std::string_view::npos) return name;
  }
  if (const std::string_view tag = leading_tag(prefix, line_number); !tag.empty()) return tag;
  for (auto at = prefix.find('['); at != std::string_view::npos; at = prefix.find('[', at + 1)) {
    const std::string_view name = enclosed(prefix, at, ']');
    if (!is_process_name(name)) continue;
    const std::string_view after = prefix.substr(at + name.size() + 2);
    if (at == 0 || after.starts_with(':') || after.starts_with("<std")) return name;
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

}  // namespace tfmem::inline TFMEM_RELEASE::detail
