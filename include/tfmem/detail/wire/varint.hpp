#pragma once

// Varints a word at a time: seven bits of the value in each byte, whose top bit says "more".

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/endian.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline constexpr std::size_t max_varint_size = 10;

/// How likely a varint is to have one byte. Unless that is `rarely`, a branch for it pays.
enum class OneByte { rarely, often, mostly };

TFMEM_INLINE constexpr std::size_t leading_zeros(std::uint64_t word) {
  return static_cast<unsigned>(std::countl_zero(word));
}

/// Moves 56 bits between a value and the low seven bits of eight bytes, on any processor.
struct PortableBuild {
  TFMEM_INLINE static constexpr std::uint64_t gather(std::uint64_t word) {
    word = gather_halves(word);
    return (word & 0x0fff'ffff) | (word >> 32) << 28;
  }

  TFMEM_INLINE static constexpr std::uint64_t scatter(std::uint64_t value) {
    return scatter_halves((value & 0x0fff'ffff) | (value & 0x00ff'ffff'f000'0000) << 4);
  }

  TFMEM_INLINE static constexpr std::size_t leading_zeros(std::uint64_t value) {
    return detail::leading_zeros(value);
  }

  // `gather` and `scatter` for 28 bits in each half of a word.

  TFMEM_INLINE static constexpr std::uint64_t gather_halves(std::uint64_t word) {
    word = (word & 0x007f'007f'007f'007f) | (word & 0x7f00'7f00'7f00'7f00) >> 1;
    return (word & 0x0000'3fff'0000'3fff) | (word & 0x3fff'0000'3fff'0000) >> 2;
  }

  TFMEM_INLINE static constexpr std::uint64_t scatter_halves(std::uint64_t halves) {
    halves += (halves & 0x0fff'c000'0fff'c000) * 3;
    return halves + (halves & 0x3f80'3f80'3f80'3f80);
  }
};

/// `PortableBuild` as a job's only build, for every processor. It spends little code on a field,
/// and never leads to another build.
struct SoleBuild : PortableBuild {};

template <class Build>
inline constexpr bool is_sole = std::is_same_v<Build, SoleBuild>;

/// For code off the fast path: a varint of more than one byte costs a call, not its own copy of
/// the arithmetic.
struct CompactBuild {};

/// The varint of a value, by the value's number of leading zeros.
struct VarintShapes {
  std::array<std::uint64_t, 65> continuation_bits{};
  std::array<std::uint8_t, 65> size{};
  /// The size with a one-byte tag, or 0 for the value 0.
  std::array<std::uint8_t, 65> field_size{};
};

inline constexpr VarintShapes varint_shapes = [] {
  VarintShapes shapes;
  for (std::size_t zeros = 0; zeros <= 64; ++zeros) {
    const std::size_t size = zeros == 64 ? 1 : (64 - zeros + 6) / 7;
    shapes.size[zeros] = static_cast<std::uint8_t>(size);
    shapes.field_size[zeros] = static_cast<std::uint8_t>(zeros == 64 ? 0 : 1 + size);
    shapes.continuation_bits[zeros] =
        size > 8 ? high_bits : high_bits & ((std::uint64_t{1} << 8 * (size - 1)) - 1);
  }
  return shapes;
}();

TFMEM_INLINE constexpr std::size_t trailing_zeros(std::uint64_t word) {
  return static_cast<unsigned>(std::countr_zero(word));
}

TFMEM_INLINE constexpr std::size_t varint_size(std::uint64_t value) {
  return varint_shapes.size[leading_zeros(value | 1)];
}

/// Keeps the bytes of `word` up to the first that ends a varint, or all of them.
TFMEM_INLINE constexpr std::uint64_t first_varint_of(std::uint64_t word) {
  const std::uint64_t stops = ~word & high_bits;
  return word & (stops ^ (stops - 1));
}

/// The top eight bits of a value, from its varint's ninth byte and the byte after that.
TFMEM_INLINE constexpr std::uint64_t varint_top_bits(std::uint64_t two_bytes) {
  return (two_bytes & (two_bytes >> 1 | 0x7f)) << 56;
}

/// The ninth and tenth bytes of a varint that has at least nine.
TFMEM_INLINE constexpr std::uint16_t varint_top_bytes(std::uint64_t value) {
  return static_cast<std::uint16_t>(value >> 56 | (value >> 63) << 8);
}

/// Writes the first eight bytes of a varint, and returns the whole varint's end.
template <class Build>
TFMEM_INLINE char* put_varint_word(char* at, std::uint64_t value) {
  const std::size_t zeros = Build::leading_zeros(value);
  store(at, Build::scatter(value) | varint_shapes.continuation_bits[zeros]);
  return at + varint_shapes.size[zeros];
}

/// Writes a varint and returns its end. May overwrite all of `max_varint_size` bytes.
template <class Build = PortableBuild>
TFMEM_INLINE char* put_varint(char* at, std::uint64_t value) {
  char* const end = put_varint_word<Build>(at, value);
  store(at + 8, varint_top_bytes(value));
  return end;
}

/// The varint of a value from 2^7 to 2^14 - 1.
TFMEM_INLINE constexpr std::uint16_t two_byte_varint(std::size_t value) {
  return static_cast<std::uint16_t>(value + (value & 0x3f80) + 0x80);
}

/// Writes a varint, touches no other byte, and returns its end.
constexpr char* put_varint_exactly(char* at, std::uint64_t value) {
  for (; value >= 0x80; value >>= 7) *at++ = static_cast<char>(value | 0x80);
  *at++ = static_cast<char>(value);
  return at;
}

template <class Unsigned>
TFMEM_INLINE constexpr Unsigned zigzag(Unsigned bits) {
  return bits << 1 ^ (0 - (bits >> (8 * sizeof bits - 1)));
}

template <class Unsigned>
TFMEM_INLINE constexpr Unsigned unzigzag(Unsigned bits) {
  return bits >> 1 ^ (0 - (bits & 1));
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
