#pragma once

#include <cstddef>
#include <cstdint>

#include "tfmem/core/wire_type.hpp"
#include "tfmem/detail/wire/varint.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline constexpr std::uint32_t max_field_number = (1U << 29) - 1;

/// Also of a length. Longer spellings are refused.
inline constexpr std::size_t max_tag_size = 5;

/// The longest payload of one field that libprotobuf reads.
inline constexpr std::size_t max_field_length = INT32_MAX - 16;

constexpr bool is_field_number(std::uint64_t number) {
  return number >= 1 && number <= max_field_number;
}

constexpr std::uint32_t make_tag(std::uint32_t number, WireType type) {
  return number << 3 | static_cast<std::uint32_t>(type);
}

constexpr std::uint32_t number_of(std::uint32_t tag) { return tag >> 3; }
constexpr WireType wire_type_of(std::uint32_t tag) { return static_cast<WireType>(tag & 7); }

/// A tag as it stands on the wire, worked out at compile time. Code that several fields share takes
/// a plain `std::uint32_t` in its place.
template <std::uint32_t tag>
struct EncodedTag {
  static constexpr std::size_t size = varint_size(tag);
  static constexpr std::uint64_t word =
      PortableBuild::scatter(tag) | varint_shapes.continuation_bits[leading_zeros(tag)];

  constexpr operator std::uint32_t() const { return tag; }
};

/// Writes a varint, fixed32 or fixed64, touches no other byte, and returns its end.
TFMEM_INLINE char* put_number(char* at, WireType type, std::uint64_t value) {
  if (type == WireType::varint) return put_varint_exactly(at, value);
  type == WireType::fixed32 ? store(at, static_cast<std::uint32_t>(value)) : store(at, value);
  return at + (type == WireType::fixed32 ? 4 : 8);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
