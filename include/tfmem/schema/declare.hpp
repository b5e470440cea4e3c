#pragma once

// The words of a field list. A message or enum is declared by one function beside it, which
// argument-dependent lookup finds:
//
//   constexpr auto tfmem_schema(tfmem::Type<Point>) {
//     return tfmem::message("geometry.Point",
//                           tfmem::field(1, "x", &Point::x),
//                           tfmem::field(2, "y", &Point::y, {.type = tfmem::FieldType::sint32}));
//   }

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "tfmem/detail/schema/declaration.hpp"
#include "tfmem/schema/field_options.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// The argument of `tfmem_schema`, which says whose declaration it is.
template <class T>
struct Type {};

/// A field. The member's C++ type says whether it is plain, optional, repeated or a map.
template <class Owner, class Member>
constexpr auto field(std::uint32_t number, std::string_view name, Member Owner::* member,
                     FieldOptions options = {}) {
  return detail::Part<Member Owner::*>{
      member, {detail::Entry{.number = number, .name = name, .options = options}}};
}

/// One field of a `oneof`.
constexpr auto alternative(std::uint32_t number, std::string_view name, FieldOptions options = {}) {
  return detail::Entry{.number = number, .name = name, .options = options};
}

/// A `std::variant<std::monostate, ...>` or a `WideVariant`, with one `alternative` for each type
/// after `std::monostate`, in order.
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
constexpr auto former_name(std::uint32_t number, std::string_view name) {
  return detail::Note{
      {}, {detail::Entry{.role = detail::Role::former_name, .number = number, .name = name}}};
}

/// A field that exists but has no member. Binary keeps it among the unknown fields; JSON and text
/// refuse to drop it unless they are told to.
constexpr auto unmodelled(std::uint32_t number, std::string_view name) {
  return detail::Note{
      {}, {detail::Entry{.role = detail::Role::unmodelled, .number = number, .name = name}}};
}

/// A name that no field may have. Text input skips it.
constexpr auto reserved(std::string_view name) {
  return detail::Note{{}, {detail::Entry{.role = detail::Role::reserved_name, .name = name}}};
}

/// Numbers that no field may have, `last` included.
constexpr auto reserved(std::uint32_t first, std::uint32_t last) {
  return detail::Note{
      {},
      {detail::Entry{
          .role = detail::Role::reserved_numbers, .number = first, .last_number = last}}};
}

constexpr auto reserved(std::uint32_t number) { return reserved(number, number); }

/// A field list: fields, oneofs and the notes above, in any order.
template <class... Parts>
constexpr auto message(std::string_view full_name, Parts... parts) {
  return detail::MessageDeclaration<Parts...>(full_name, parts...);
}

/// One entry for `enumeration`, written as `{"RED", Color::red}`.
template <class Enum>
struct Enumerator {
  std::string_view name;
  Enum value;
};

/// The names of an enum's values. A later name for the same value is an alias, read but not
/// written.
template <class Enum, std::size_t count>
constexpr auto enumeration(std::string_view full_name, const Enumerator<Enum> (&values)[count]) {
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
