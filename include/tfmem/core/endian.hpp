#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "tfmem/core/attributes.hpp"
#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The top bit of each byte of a word.
inline constexpr std::uint64_t high_bits = 0x8080'8080'8080'8080;

TFMEM_INLINE constexpr unsigned byte_at(const char* at) { return static_cast<unsigned char>(*at); }

/// Converts between the machine's byte order and little-endian, in either direction.
template <class Word>
TFMEM_INLINE constexpr Word little_endian(Word word) {
  if constexpr (std::endian::native == std::endian::little) {
    return word;
  } else {
    std::uint64_t swapped = 0;
    for (std::size_t i = 0; i < sizeof word; ++i) {
      swapped = swapped << 8 | (std::uint64_t{word} >> (8 * i) & 0xff);
    }
    return static_cast<Word>(swapped);
  }
}

/// Reads an unsigned little-endian word at any alignment.
template <class Word>
TFMEM_INLINE Word load(const char* at) {
  Word word;
  std::memcpy(&word, at, sizeof word);
  return little_endian(word);
}

/// Writes an unsigned little-endian word at any alignment.
template <class Word>
TFMEM_INLINE void store(char* at, Word word) {
  word = little_endian(word);
  std::memcpy(at, &word, sizeof word);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
