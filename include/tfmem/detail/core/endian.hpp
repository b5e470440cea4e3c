#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "tfmem/core/version.hpp"
#include "tfmem/detail/core/attributes.hpp"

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

/// Moves the first `size` bytes of `word`, at most 8, to its high end, and drops the rest.
TFMEM_INLINE constexpr std::uint64_t first_bytes_of(std::uint64_t word, std::size_t size) {
  const std::size_t half_shift = 32 - 4 * size;
  return word << half_shift << half_shift;
}

/// Reads fewer than eight bytes as the low end of a word. The pieces may overlap, which spares a
/// branch on the size.
TFMEM_INLINE std::uint64_t load_short(std::string_view bytes) {
  if (bytes.size() < 2) return bytes.empty() ? 0 : byte_at(bytes.data());
  const std::size_t last = bytes.size() - 2;
  const auto piece = [bytes](std::size_t at) {
    return std::uint64_t{load<std::uint16_t>(bytes.data() + at)} << 8 * at;
  };
  return piece(0) | piece(last < 2 ? last : 2) | piece(last < 4 ? last : 4) | piece(last);
}

/// Writes an unsigned little-endian word at any alignment.
template <class Word>
TFMEM_INLINE void store(char* at, Word word) {
  word = little_endian(word);
  std::memcpy(at, &word, sizeof word);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
