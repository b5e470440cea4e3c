#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace generator {

/// The pieces between the separators; none for empty text, and none after a final separator.
inline std::vector<std::string> split(std::string_view text, std::string_view separator) {
  std::vector<std::string> pieces;
  while (!text.empty()) {
    const std::size_t end = text.find(separator);
    pieces.emplace_back(text.substr(0, end));
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + separator.size());
  }
  return pieces;
}

inline std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  std::string text;
  for (const std::string& piece : pieces) {
    if (&piece != pieces.data()) text += separator;
    text += piece;
  }
  return text;
}

/// `outer`, the separator and `inner`, or either alone if the other is empty.
inline std::string nest(std::string outer, std::string_view separator, std::string_view inner) {
  if (!outer.empty() && !inner.empty()) outer += separator;
  return outer += inner;
}

// Protobuf's names are ASCII, whatever the locale.

constexpr bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
constexpr bool is_upper(char letter) { return letter >= 'A' && letter <= 'Z'; }
constexpr bool is_lower(char letter) { return letter >= 'a' && letter <= 'z'; }
constexpr bool is_alphanumeric(char letter) {
  return is_digit(letter) || is_upper(letter) || is_lower(letter);
}
constexpr char to_upper(char letter) {
  return is_lower(letter) ? static_cast<char>(letter - 'a' + 'A') : letter;
}

}  // namespace generator
