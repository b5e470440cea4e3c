#pragma once

#include <cstddef>
#include <cstdint>

#include "tfmem/core/version.hpp"
#include "tfmem/detail/wire/varint.hpp"

namespace tfmem::inline TFMEM_RELEASE {

enum class WireType : std::uint8_t {
  varint = 0,
  fixed64 = 1,
  length_delimited = 2,
  start_group = 3,
  end_group = 4,
  fixed32 = 5,
};

namespace detail {

inline constexpr std::uint32_t max_field_number = (1U << 29) - 1;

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

/// A tag as it stands on the wire, worked out at compile time.
template <std::uint32_t tag>
struct EncodedTag {
  static constexpr std::size_t size = varint_size(tag);
  static constexpr std::uint64_t word =
      PortableBuild::scatter(tag) | varint_shapes.continuation_bits[leading_zeros(tag)];
};

/// Writes a varint, fixed32 or fixed64, touches no other byte, and returns its end.
TFMEM_INLINE char* put_number(char* at, WireType type, std::uint64_t value) {
  if (type == WireType::varint) return put_varint_exactly(at, value);
  type == WireType::fixed32 ? store(at, static_cast<std::uint32_t>(value)) : store(at, value);
  return at + (type == WireType::fixed32 ? 4 : 8);
}

}  // namespace detail
}  // namespace tfmem::inline TFMEM_RELEASE
