#pragma once

// Classifying characters with no locale, singly and a word at a time.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/endian.hpp"
#include "tfmem/detail/core/excerpt.hpp"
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

/// The character of `to` that stands where `character` does in `from`, or zero.
constexpr char translate(char character, std::string_view from, std::string_view to) {
  for (std::size_t i = 0; i < from.size(); ++i) {
    if (from[i] == character) return to[i];
  }
  return 0;
}

constexpr std::uint64_t in_each_byte(unsigned byte) { return 0x0101'0101'0101'0101U * byte; }

/// How many of a word's bytes, from its first, are zero.
TFMEM_INLINE std::size_t leading_zero_bytes(std::uint64_t word) {
  return static_cast<std::size_t>(std::countr_zero(word)) / 8;
}

/// The eight bytes of `text` from `at`, with zeros for those past its end.
TFMEM_INLINE std::uint64_t padded_word(std::string_view text, const char* at) {
  const auto left = static_cast<std::size_t>(text.data() + text.size() - at);
  if (left >= 8) [[likely]] {
    return load<std::uint64_t>(at);
  }
  if (text.size() >= 8 && left != 0) return load<std::uint64_t>(at + left - 8) >> 8 * (8 - left);
  std::uint64_t word = 0;
  for (std::size_t i = 0; i < left; ++i) word |= std::uint64_t{byte_at(at + i)} << 8 * i;
  return word;
}

/// The first byte of `text` from `at` that is below a space, beyond ASCII or one of `stops`; or
/// else its end.
template <char... stops>
TFMEM_INLINE const char* end_of_plain_run(std::string_view text, const char* at) {
  for (;; at += 8) {
    // A borrow can mark a byte wrongly, but only after a byte that is marked rightly.
    const std::uint64_t word = padded_word(text, at);
    const std::uint64_t marks = word | (word - in_each_byte(' ')) |
                                (((word ^ in_each_byte(stops)) - in_each_byte(1)) | ...);
    if ((marks & high_bits) != 0) return at + leading_zero_bytes(marks & high_bits);
  }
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
