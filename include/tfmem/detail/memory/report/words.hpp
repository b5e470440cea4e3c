#pragma once

// Sentences, and the forms in which they give figures.

#include <charconv>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include "tfmem/detail/memory/report/characters.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline std::string word_for(std::string_view text) { return escaped(text); }
inline std::string word_for(std::integral auto number) { return std::to_string(number); }

/// Puts a word in the place of each `{}`, and ignores the words that are left over.
inline std::string filled_in(std::string_view pattern, std::initializer_list<std::string> words) {
  std::string line;
  for (const std::string& word : words) {
    const std::size_t gap = pattern.find("{}");
    if (gap == std::string_view::npos) break;
    line.append(pattern.substr(0, gap)).append(word);
    pattern.remove_prefix(gap + 2);
  }
  return line.append(pattern);
}

/// Unlike `std::format`, this escapes the words, so nothing from a file reaches a terminal as it
/// is.
inline std::string sentence(std::string_view pattern, const auto&... words) {
  return filled_in(pattern, {word_for(words)...});
}

/// `1 chunk` or `2 chunks`.
inline std::string counted(std::integral auto number, std::string_view noun) {
  return sentence(number == 1 ? "{} {}" : "{} {}s", number, noun);
}

/// `train.py:18` for `/src/train.py:18`.
inline std::string_view without_folders(std::string_view source) {
  return source.substr(source.find_last_of("/\\") + 1);
}

/// `+400` or `-400`.
inline std::string with_sign(std::int64_t number) {
  return sentence(number < 0 ? "{}" : "+{}", number);
}

/// With a point, whatever the locale. Requires a number within the 64-bit range.
inline std::string with_decimals(double number, int places) {
  char digits[32];
  return {digits,
          std::to_chars(digits, std::end(digits), number, std::chars_format::fixed, places).ptr};
}

/// `324.4`.
inline std::string mebibytes(std::int64_t bytes) {
  const double size = static_cast<double>(bytes) / (1 << 20);
  return size != 0 && std::abs(size) < 0.05 ? "<0.1" : with_decimals(size, 1);
}

/// `340161496 bytes (324.4 MiB)`, after `prefix`.
inline std::string amount(std::int64_t bytes, std::string_view prefix = "") {
  return sentence("{}{} bytes ({} MiB)", prefix, bytes, mebibytes(bytes));
}

/// `66.7%`, or `?` for a share that is absurd or not a number.
inline std::string percent(double share) {
  if (!(share > -1e15 && share < 1e15)) return "?";
  return with_decimals(static_cast<double>(std::llround(1000 * share)) / 10, 1) + "%";
}

inline std::string percent(std::int64_t part, std::int64_t whole) {
  return percent(whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole));
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
