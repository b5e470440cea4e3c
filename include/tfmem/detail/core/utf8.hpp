#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/endian.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct CodePoint {
  char32_t value = 0;
  /// Bytes taken, or 0 for a sequence that is cut, overlong, a surrogate or above U+10FFFF.
  std::size_t size = 0;
};

/// Whether a byte goes on with a character that an earlier byte began.
constexpr bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

constexpr bool is_unicode_scalar(char32_t value) {
  return value < 0xd800 || (value > 0xdfff && value <= 0x10ffff);
}

/// Decodes the first character of `text`, which is not empty.
constexpr CodePoint first_code_point(std::string_view text) {
  const unsigned lead = byte_at(text.data());
  if (lead < 0x80) return {lead, 1};
  const std::size_t size = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
  if (lead < 0xc0 || lead >= 0xf8 || size > text.size()) return {};
  char32_t value = lead & (0x7fU >> size);
  for (std::size_t i = 1; i < size; ++i) {
    const unsigned next = byte_at(&text[i]);
    if ((next & 0xc0) != 0x80) return {};
    value = value << 6 | (next & 0x3f);
  }
  const char32_t smallest = size == 2 ? 0x80 : size == 3 ? 0x800 : 0x10000;
  if (value < smallest || !is_unicode_scalar(value)) return {};
  return {value, size};
}

/// The length of the longest prefix of `text` that is UTF-8.
TFMEM_NOINLINE inline std::size_t valid_utf8_prefix(std::string_view text) {
  std::size_t at = 0;
  while (at < text.size()) {
    while (text.size() - at > 16 &&
           ((load<std::uint64_t>(&text[at]) | load<std::uint64_t>(&text[at + 8])) & high_bits) ==
               0) {
      at += 16;
    }
    const std::size_t size = first_code_point({&text[at], text.size() - at}).size;
    if (size == 0) break;
    at += size;
  }
  return at;
}

inline bool is_utf8(std::string_view text) { return valid_utf8_prefix(text) == text.size(); }

}  // namespace tfmem::inline TFMEM_RELEASE::detail
