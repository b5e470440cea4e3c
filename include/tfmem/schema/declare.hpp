#pragma once

// The words of a field list. A message or enum is declared by one function beside it, which
// argument-dependent lookup finds:
//
//   constexpr auto tfmem_schema(tfmem::Type<Point>) {
//     return tfmem::message("geometry.Point",
//                           tfmem::field(1, "x", &Point::x),
//                           tfmem::field(2, "y", &Point::y, {.type = tfmem::FieldType::sint32}));
//   }

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// The argument of `tfmem_schema`, which says whose declaration it is.
template <class T>
struct Type {};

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

  constexpr DefaultValue() = default;
  constexpr DefaultValue(std::string_view value) : text(value), is_declared(true) {}
  constexpr DefaultValue(const char* value) : DefaultValue(std::string_view(value)) {}

  template <class Number>
    requires std::is_arithmetic_v<Number> || std::is_enum_v<Number>
  constexpr DefaultValue(Number value) : real(static_cast<double>(value)), is_declared(true) {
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
};

struct EnumValue {
  std::string_view name;
  std::int32_t number;
};

namespace detail {

enum class Role : std::uint8_t { field, former_name, unmodelled, reserved_name, reserved_numbers };

/// One line of a field list, without its member pointer.
struct Entry {
  Role role = Role::field;
  std::uint32_t number = 0;
  std::uint32_t last_number = 0;
  std::string_view name{};
  FieldOptions options{};
  std::string_view oneof{};
  /// The index in the oneof's variant; 0 outside a oneof.
  std::size_t alternative = 0;
  /// Which argument of `message` this came from.
  std::size_t part = 0;
};

/// One argument of `message`.
template <class MemberPointer, std::size_t count = 1>
struct Part {
  static constexpr std::size_t size = count;
  MemberPointer member;
  std::array<Entry, count> entries;
};

using Note = Part<std::nullptr_t>;

template <std::size_t index, class PartType>
struct PartAt {
  PartType part;
};

template <class Indices, class... Parts>
struct PartList;
template <std::size_t... indices, class... Parts>
struct PartList<std::index_sequence<indices...>, Parts...> : PartAt<indices, Parts>... {};

template <std::size_t index, class PartType>
constexpr const PartType& part_at(const PartAt<index, PartType>& at) {
  return at.part;
}

template <class... Parts>
struct MessageDeclaration {
  std::string_view full_name;
  PartList<std::index_sequence_for<Parts...>, Parts...> parts;
  std::array<Entry, (Parts::size + ... + 0)> entries{};
};

template <std::size_t count>
struct EnumDeclaration {
  std::string_view full_name;
  std::array<EnumValue, count> values{};
};

template <class Enum>
struct Enumerator {
  std::string_view name;
  Enum value;
};

}  // namespace detail

/// A field. The member's C++ type says whether it is plain, optional, repeated or a map.
template <class Owner, class Member>
constexpr detail::Part<Member Owner::*> field(std::uint32_t number, std::string_view name,
                                              Member Owner::* member, FieldOptions options = {}) {
  return {member, {detail::Entry{.number = number, .name = name, .options = options}}};
}

/// One field of a `oneof`.
constexpr detail::Entry alternative(std::uint32_t number, std::string_view name,
                                    FieldOptions options = {}) {
  return {.number = number, .name = name, .options = options};
}

/// A `std::variant<std::monostate, ...>`, with one `alternative` for each later type, in order.
template <class Owner, class Variant, class... Alternatives>
constexpr auto oneof(std::string_view name, Variant Owner::* member, Alternatives... alternatives) {
  detail::Part<Variant Owner::*, sizeof...(Alternatives)> part{member, {alternatives...}};
  std::size_t index = 0;
  for (detail::Entry& entry : part.entries) {
    entry.oneof = name;
    entry.alternative = ++index;
  }
  return part;
}

/// Another name by which JSON and text input may call the field with this number.
constexpr detail::Note former_name(std::uint32_t number, std::string_view name) {
  return {{}, {detail::Entry{.role = detail::Role::former_name, .number = number, .name = name}}};
}

/// A field that exists but has no member. Binary keeps it among the unknown fields; JSON and text
/// refuse to drop it unless they are told to.
constexpr detail::Note unmodelled(std::uint32_t number, std::string_view name) {
  return {{}, {detail::Entry{.role = detail::Role::unmodelled, .number = number, .name = name}}};
}

/// A name that no field may have. Text input skips it.
constexpr detail::Note reserved(std::string_view name) {
  return {{}, {detail::Entry{.role = detail::Role::reserved_name, .name = name}}};
}

/// Numbers that no field may have, `last` included.
constexpr detail::Note reserved(std::uint32_t first, std::uint32_t last) {
  return {{},
          {detail::Entry{
              .role = detail::Role::reserved_numbers, .number = first, .last_number = last}}};
}

constexpr detail::Note reserved(std::uint32_t number) { return reserved(number, number); }

/// A field list: fields, oneofs and the notes above, in any order.
template <class... Parts>
constexpr auto message(std::string_view full_name, Parts... parts) {
  detail::MessageDeclaration<Parts...> declaration{full_name, {{parts}...}};
  std::size_t next = 0;
  std::size_t part_index = 0;
  [[maybe_unused]] const auto gather = [&](const auto& part) {
    for (detail::Entry entry : part.entries) {
      entry.part = part_index;
      declaration.entries[next++] = entry;
    }
    ++part_index;
  };
  (gather(parts), ...);
  return declaration;
}

/// The names of an enum's values. A later name for the same value is an alias, read but not
/// written.
template <class Enum, std::size_t count>
constexpr auto enumeration(std::string_view full_name,
                           const detail::Enumerator<Enum> (&values)[count]) {
  detail::EnumDeclaration<count> declaration{full_name};
  for (std::size_t i = 0; i < count; ++i) {
    declaration.values[i] = {values[i].name, static_cast<std::int32_t>(values[i].value)};
  }
  return declaration;
}

/// A struct with a field list.
template <class T>
concept Message = std::is_class_v<T> && requires { tfmem_schema(Type<T>{}); };

/// An enum whose values have declared names.
template <class T>
concept Enumeration = std::is_enum_v<T> && requires { tfmem_schema(Type<T>{}); };

}  // namespace tfmem::inline TFMEM_RELEASE
