#pragma once

// The terms in which a field is declared and described.

#include <cstdint>
#include <string_view>
#include <type_traits>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// How a member holds its field.
enum class Shape : std::uint8_t {
  plain,     ///< A bare value, which is absent when it is zero or empty.
  optional,  ///< `std::optional` or `Box`.
  oneof,     ///< An alternative of a `std::variant` or a `WideVariant`.
  list,      ///< `std::vector`.
  map,       ///< `std::map`.
};

/// Protobuf's field types, numbered as in descriptor.proto.
enum class FieldType : std::uint8_t {
  deduced = 0,  ///< In `FieldOptions` only: follow the member's C++ type.
  float64 = 1,
  float32 = 2,
  int64 = 3,
  uint64 = 4,
  int32 = 5,
  fixed64 = 6,
  fixed32 = 7,
  boolean = 8,
  string = 9,
  message = 11,
  bytes = 12,
  uint32 = 13,
  enumeration = 14,
  sfixed32 = 15,
  sfixed64 = 16,
  sint32 = 17,
  sint64 = 18,
};

/// A declared default: a number, bool, enum value or string.
struct DefaultValue {
  /// An integer, bool or enum value, in two's complement.
  std::uint64_t integer = 0;
  /// Any number.
  double real = 0;
  std::string_view text{};
  bool is_declared = false;
  bool is_text = false;
  bool is_floating = false;

  constexpr DefaultValue() = default;
  constexpr DefaultValue(std::string_view value) : text(value), is_declared(true), is_text(true) {}
  constexpr DefaultValue(const char* value) : DefaultValue(std::string_view(value)) {}

  template <class Number>
    requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  constexpr DefaultValue(Number value)
      : real(static_cast<double>(value)),
        is_declared(true),
        is_floating(std::is_floating_point_v<Number>) {
    if constexpr (!std::is_floating_point_v<Number>) integer = static_cast<std::uint64_t>(value);
  }
};

struct FieldOptions {
  /// The type of a map's keys.
  FieldType key_type = FieldType::deduced;
  /// The type of the value, of a list's elements or of a map's values.
  FieldType type = FieldType::deduced;
  /// How a list of numbers is written. Either form is read.
  bool packed = true;
  bool deprecated = false;
  /// Empty for the name in lowerCamelCase.
  std::string_view json_name{};

  // The rest are for proto2 and editions.

  /// What an absent optional or oneof field reads as, through `get<"name">` and reflection.
  DefaultValue default_value{};
  /// A number that the enum does not name goes to the unknown fields, and is an error in JSON and
  /// text.
  bool closed_enum = false;
  /// Whether a string, or a map's string key, must be UTF-8 in the binary and text formats.
  bool check_utf8 = true;
  /// A message without this field can be neither read nor written, except by `to_text` and `<<`.
  bool required = false;
};

struct EnumValue {
  std::string_view name;
  std::int32_t number;
};

}  // namespace tfmem::inline TFMEM_RELEASE
