#pragma once

// What each `FieldType` of a number means at run time.

#include <cstdint>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/schema/field_options.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

constexpr std::uint32_t type_bit(FieldType type) { return 1U << static_cast<unsigned>(type); }

template <FieldType... types>
TFMEM_INLINE constexpr bool is_any_of(FieldType type) {
  return (type_bit(type) & (type_bit(types) | ...)) != 0;
}

TFMEM_INLINE constexpr bool is_64_bit_integer(FieldType type) {
  using enum FieldType;
  return is_any_of<int64, sint64, sfixed64, uint64, fixed64>(type);
}

TFMEM_INLINE constexpr bool is_signed_integer(FieldType type) {
  using enum FieldType;
  return is_any_of<int32, sint32, sfixed32, int64, sint64, sfixed64, enumeration>(type);
}

/// Enums and bools are not counted.
TFMEM_INLINE constexpr bool is_integer(FieldType type) {
  using enum FieldType;
  return is_64_bit_integer(type) || is_any_of<int32, sint32, sfixed32, uint32, fixed32>(type);
}

constexpr bool is_float(FieldType type) {
  return is_any_of<FieldType::float32, FieldType::float64>(type);
}

/// A float or double is built and taken apart by its bits, which no compiler flag can reinterpret.
struct FloatLayout {
  std::uint64_t sign;
  std::uint64_t infinity;
  std::uint64_t quiet_nan;
};

constexpr FloatLayout float_layout(FieldType type) {
  if (type == FieldType::float32) return {0x8000'0000, 0x7f80'0000, 0x7fc0'0000};
  return {0x8000'0000'0000'0000, 0x7ff0'0000'0000'0000, 0x7ff8'0000'0000'0000};
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
