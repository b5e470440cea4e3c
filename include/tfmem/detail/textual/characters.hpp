#pragma once

// Classifying characters with no locale.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/endian.hpp"
#include "tfmem/detail/core/excerpt.hpp"
#include "tfmem/detail/core/string_search.hpp"
#include "tfmem/detail/core/utf8.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

constexpr bool is_digit(char character) { return character >= '0' && character <= '9'; }

constexpr char to_lower(char character) {
  return character >= 'A' && character <= 'Z' ? static_cast<char>(character | 0x20) : character;
}

constexpr bool is_letter(char character) {
  return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
}

inline constexpr auto name_characters = [] {
  std::array<bool, 256> table{};
  for (char character = '0'; character <= 'z'; ++character) {
    table[byte_at(&character)] = is_letter(character) || is_digit(character) || character == '_';
  }
  return table;
}();

constexpr bool is_name_character(char character) { return name_characters[byte_at(&character)]; }

/// From 0 to 15, or 16 for a character that is no hexadecimal digit.
constexpr unsigned digit_value(char character) {
  if (is_digit(character)) return static_cast<unsigned>(character - '0');
  const char letter = to_lower(character);
  return letter >= 'a' && letter <= 'f' ? static_cast<unsigned>(letter - 'a' + 10) : 16;
}

/// Whether the bytes at `at`, of which there are enough, are `name`, which is not empty.
/// Quicker than `memcmp` on the short texts that mostly differ at once.
TFMEM_INLINE bool spells(const char* at, std::string_view name) {
  const auto same = [&]<class Word>(Word, std::size_t offset) {
    return load<Word>(at + offset) == load<Word>(name.data() + offset);
  };
  if (name.size() < 4) {
    const std::uint8_t byte = 0;
    return same(byte, 0) && same(byte, name.size() / 2) && same(byte, name.size() - 1);
  }
  if (name.size() < 8) return same(std::uint32_t{}, 0) && same(std::uint32_t{}, name.size() - 4);
  for (std::size_t offset = 0; offset < name.size() - 8; offset += 8) {
    if (!same(std::uint64_t{}, offset)) return false;
  }
  return same(std::uint64_t{}, name.size() - 8);
}

/// Requires `is_unicode_scalar(value)`.
inline void append_utf8(std::string& text, char32_t value) {
  constexpr unsigned lead_bits[] = {0, 0xc0, 0xe0, 0xf0};
  int following = value < 0x80 ? 0 : value < 0x800 ? 1 : value < 0x10000 ? 2 : 3;
  text += static_cast<char>(lead_bits[following] | value >> 6 * following);
  while (following-- > 0) text += static_cast<char>(0x80 | (value >> 6 * following & 0x3f));
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
