#pragma once

// Text from a file, made fit for JSON and for a terminal.

#include <cstddef>
#include <string>
#include <string_view>

namespace report {

struct Character {
  char32_t value = 0;
  /// 0 where the text is not UTF-8.
  std::size_t size = 0;
};

inline bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

/// `text` is not empty.
inline Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return {lead, 1};
  const std::size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (lead < 0xc2 || lead > 0xf4 || text.size() < size) return {};
  char32_t value = lead & (0x7fU >> size);
  for (std::size_t i = 1; i < size; ++i) {
    if (!is_continuation(text[i])) return {};
    value = value << 6 | static_cast<char32_t>(text[i] & 0x3f);
  }
  const bool overlong = (size == 3 && value < 0x800) || (size == 4 && value < 0x10000);
  if (overlong || (value >= 0xd800 && value <= 0xdfff) || value > 0x10ffff) return {};
  return {value, size};
}

/// Some characters beyond ASCII command a terminal too, or change the direction of its text.
inline bool is_control(char32_t value) {
  return value < 0x20 || (value >= 0x7f && value <= 0x9f) || value == 0x61c || value == 0x200e ||
         value == 0x200f || (value >= 0x2028 && value <= 0x202e) ||
         (value >= 0x2066 && value <= 0x2069);
}

enum class Controls : bool { escape, keep };

/// Writes as `\xNN` each byte that is not UTF-8, and each byte of a control character.
[[gnu::noinline]] inline std::string escaped(std::string_view text,
                                             Controls controls = Controls::escape) {
  constexpr char digits[] = "0123456789abcdef";
  std::string safe;
  while (!text.empty()) {
    const auto [value, size] = first_character(text);
    if (size != 0 && (controls == Controls::keep || !is_control(value))) {
      safe.append(text.data(), size);
      text.remove_prefix(size);
    } else {
      const auto byte = static_cast<unsigned char>(text[0]);
      const char code[] = {'\\', 'x', digits[byte >> 4], digits[byte & 15]};
      safe.append(code, sizeof code);
      text.remove_prefix(1);
    }
  }
  return safe;
}

/// A name, escaped, and with `...` for its middle if it has more than `width` bytes.
inline std::string shortened(std::string_view name, std::size_t width) {
  std::string text = escaped(name.empty() ? "(no name)" : name);
  if (text.size() <= width) return text;
  std::size_t head = (width - 3) / 3;
  std::size_t tail = text.size() - (width - 3 - head);
  while (is_continuation(text[head])) --head;
  while (is_continuation(text[tail])) ++tail;
  text.replace(head, tail - head, "...");
  return text;
}

}  // namespace report
