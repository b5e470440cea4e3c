#pragma once

// Copying a string and learning that it is ASCII, in one pass and with no call to `memcpy`.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <type_traits>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/endian.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

#ifdef __GNUC__
using SixteenBytes [[gnu::vector_size(16)]] = std::uint64_t;
#else
struct SixteenBytes {
  std::uint64_t words[2];
  std::uint64_t operator[](int index) const { return words[index]; }
  void operator|=(SixteenBytes other) { *this = {words[0] | other[0], words[1] | other[1]}; }
};
#endif

/// Adds the bits of one piece of `from` to `seen`, and copies the piece unless `to` is `nullptr`.
template <class Piece, class To>
TFMEM_INLINE void move_piece(const char* from, [[maybe_unused]] To to, std::size_t at,
                             Piece& seen) {
  Piece piece;
  std::memcpy(&piece, from + at, sizeof piece);
  if constexpr (!std::is_null_pointer_v<To>) std::memcpy(to + at, &piece, sizeof piece);
  seen |= piece;
}

/// Covers a text of one to two pieces with two moves that may overlap.
template <class Piece, class To>
TFMEM_INLINE Piece move_ends(std::string_view text, To to) {
  Piece seen = 0;
  move_piece(text.data(), to, 0, seen);
  move_piece(text.data(), to, text.size() - sizeof seen, seen);
  return seen;
}

/// Copies `text` to `to`, unless that is `nullptr`, and says whether it is all ASCII.
template <class To>
TFMEM_INLINE bool copy_is_ascii(std::string_view text, To to) {
  const std::size_t size = text.size();
  std::uint64_t bits = 0;
  if (size >= 16) {
    SixteenBytes seen{};
    for (std::size_t at = 0; at < size - 16; at += 16) move_piece(text.data(), to, at, seen);
    move_piece(text.data(), to, size - 16, seen);
    bits = seen[0] | seen[1];
  } else if (size >= 8) {
    bits = move_ends<std::uint64_t>(text, to);
  } else if (size >= 4) {
    bits = move_ends<std::uint32_t>(text, to);
  } else if (size != 0) {
    auto seen = move_ends<std::uint8_t>(text, to);
    move_piece(text.data(), to, size / 2, seen);
    bits = seen;
  }
  return (bits & high_bits) == 0;
}

TFMEM_INLINE bool is_ascii(std::string_view text) { return copy_is_ascii(text, nullptr); }

}  // namespace tfmem::inline TFMEM_RELEASE::detail
