#pragma once

// The rules for values and names that JSON, text and reflection share.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tfmem/core/error.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/reflection/access.hpp"
#include "tfmem/detail/textual/characters.hpp"
#include "tfmem/detail/textual/decimal.hpp"
#include "tfmem/detail/textual/digits.hpp"
#include "tfmem/reflection/descriptor.hpp"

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

/// Makes the cell of an integer or enum, unless it is out of the type's range.
TFMEM_INLINE bool make_integer(FieldType type, bool negative, std::uint64_t magnitude, Cell& cell) {
  std::uint64_t largest = is_64_bit_integer(type) ? UINT64_MAX : UINT32_MAX;
  if (is_signed_integer(type)) {
    largest = largest / 2 + (negative ? 1 : 0);
  } else if (negative) {
    largest = 0;
  }
  cell.bits = negative ? 0 - magnitude : magnitude;
  return magnitude <= largest;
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

inline std::uint64_t float_bits(FieldType type, const Decimal& number) {
  return type == FieldType::float32 ? bits_of(to_float<float>(number))
                                    : bits_of(to_float<double>(number));
}

/// How a format writes the floats that are not finite.
struct FloatWords {
  std::string_view nan;
  std::string_view infinity;
  std::string_view negative_infinity;
};

/// May overwrite `number_room` bytes.
inline char* put_float_cell(char* at, FieldType type, Cell cell, const FloatWords& words) {
  const FloatLayout layout = float_layout(type);
  const std::uint64_t magnitude = cell.bits & ~layout.sign;
  if (magnitude < layout.infinity) {
    return type == FieldType::float32 ? put_float(at, from_cell<float>(cell))
                                      : put_float(at, from_cell<double>(cell));
  }
  const std::string_view word = magnitude > layout.infinity ? words.nan
                                : magnitude == cell.bits    ? words.infinity
                                                            : words.negative_infinity;
  return at + word.copy(at, word.size());
}

/// What a field of this type holds, in words.
constexpr std::string_view describe_type(FieldType type) {
  switch (value_type_of(type)) {
    case FieldType::int32:
      return "a 32-bit integer";
    case FieldType::int64:
      return "a 64-bit integer";
    case FieldType::uint32:
      return "an unsigned 32-bit integer";
    case FieldType::uint64:
      return "an unsigned 64-bit integer";
    case FieldType::float32:
      return "a float";
    case FieldType::float64:
      return "a double";
    case FieldType::boolean:
      return "true or false";
    case FieldType::string:
      return "a string";
    case FieldType::bytes:
      return "a string of bytes";
    case FieldType::enumeration:
      return "an enum value";
    default:
      return "a message";
  }
}

/// Adds a map key to an error's path.
TFMEM_COLD inline void prepend_key(Error& error, FieldType type, Cell key) {
  if (type == FieldType::string) return prepend_subscript(error, excerpt(key.text()));
  if (type == FieldType::boolean) return prepend_subscript(error, key.bits != 0 ? "true" : "false");
  char digits[number_room];
  const char* const end = put_integer(digits, key.bits, is_signed_integer(type));
  prepend_subscript(error, {digits, static_cast<std::size_t>(end - digits)});
}

TFMEM_COLD inline std::string no_such_field(const MessageDescriptor& type, std::string_view name) {
  const std::string_view owner = type.full_name.empty() ? "a map entry" : type.full_name;
  return std::string(owner).append(" has no field ").append(name);
}

TFMEM_COLD inline std::string no_such_value(const EnumDescriptor& type, std::string_view name) {
  return std::string(type.full_name).append(" has no value ").append(excerpt(name));
}

inline constexpr std::string_view not_modelled_cause =
    "this field is not modelled and would be lost; keep it by using the binary format, or drop it "
    "with the option ignore_unknown_fields";

}  // namespace tfmem::inline TFMEM_RELEASE::detail
