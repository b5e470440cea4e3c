#pragma once

// Text from a file, made fit for JSON and for a terminal.

#include <cstddef>
#include <string>
#include <string_view>

#include "tfmem/detail/core/excerpt.hpp"
#include "tfmem/detail/core/utf8.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Some characters beyond ASCII command a terminal too, or change the direction of its text.
inline bool is_control(char32_t value) {
  return value < 0x20 || (value >= 0x7f && value <= 0x9f) || value == 0x61c || value == 0x200e ||
         value == 0x200f || (value >= 0x2028 && value <= 0x202e) ||
         (value >= 0x2066 && value <= 0x2069);
}

enum class Controls : bool { escape, keep };

/// Writes as `\xNN` each byte that is not UTF-8, and each byte of a control character.
inline std::string escaped(std::string_view text, Controls controls = Controls::escape) {
  std::string safe;
  while (!text.empty()) {
    const auto [value, size] = first_code_point(text);
    if (size != 0 && (controls == Controls::keep || !is_control(value))) {
      safe += text.substr(0, size);
      text.remove_prefix(size);
    } else {
      const unsigned byte = byte_at(&text.front());
      safe += {'\\', 'x', hex_digits[byte >> 4], hex_digits[byte & 15]};
      text.remove_prefix(1);
    }
  }
  return safe;
}

/// A name, escaped, and with `...` for its middle if it has more than `width` bytes.
inline std::string abridged(std::string_view name, std::size_t width = 80) {
  std::string text = escaped(name.empty() ? "(no name)" : name);
  if (text.size() <= width) return text;
  std::size_t head = (width - 3) / 3;
  std::size_t tail = text.size() - (width - 3 - head);
  while (is_continuation(text[head])) --head;
  while (is_continuation(text[tail])) ++tail;
  text.replace(head, tail - head, "...");
  return text;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
