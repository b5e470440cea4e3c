#pragma once

// Searching a string, mostly a word at a time.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/endian.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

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

}  // namespace tfmem::inline TFMEM_RELEASE::detail
