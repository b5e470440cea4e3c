#pragma once

// The rules for values and names that JSON, text and reflection share.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "tfmem/core/error.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/excerpt.hpp"
#include "tfmem/detail/reflection/access.hpp"
#include "tfmem/detail/schema/number_types.hpp"
#include "tfmem/reflection/descriptor.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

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

/// False for a number that a closed enum does not name.
inline bool is_allowed(const FieldDescriptor& field, Cell value) {
  return !field.closed_enum || field.enum_type == nullptr ||
         field.enum_type->find(from_cell<std::int32_t>(value)) != nullptr;
}

/// Calls `visit` with each field that is present, in number order, until it returns false.
/// `with_defaults` adds the absent ones that are plain, lists or maps.
template <class Visit>
TFMEM_INLINE bool each_field(const MessageDescriptor& type, const void* message, Visit visit,
                             bool with_defaults = false) {
  std::size_t first = 0;
  for (const FieldGroup& group : access_of(type).groups) {
    std::uint64_t bits = group.present(message) | (with_defaults ? group.always_readable : 0);
    // Counting zeros would take fewer steps, but would make each field wait for `bits`.
    for (const FieldDescriptor* field = &type.fields[first]; bits != 0; bits >>= 1, ++field) {
      if ((bits & 1) != 0 && !visit(*field)) return false;
    }
    first += FieldGroup::size;
  }
  return true;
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
  if (type == FieldType::string) return prepend_key(error, key.text());
  if (type == FieldType::boolean) return prepend_key(error, key.bits != 0);
  if (is_signed_integer(type)) return prepend_key(error, from_cell<std::int64_t>(key));
  prepend_key(error, key.bits);
}

TFMEM_COLD inline std::string no_such_field(const MessageDescriptor& type, std::string_view name) {
  return std::string(type.full_name).append(" has no field ").append(name);
}

TFMEM_COLD inline std::string no_such_value(const EnumDescriptor& type, std::string_view name) {
  return std::string(type.full_name).append(" has no value ").append(excerpt(name));
}

TFMEM_COLD inline std::string no_such_value(const EnumDescriptor& type, Cell number) {
  return std::string(type.full_name)
      .append(" is closed, and has no value ")
      .append(std::to_string(from_cell<std::int32_t>(number)));
}

inline constexpr std::string_view not_modelled_cause =
    "this field is not modelled and would be lost; keep it by using the binary format, or drop it "
    "with the option ignore_unknown_fields";

}  // namespace tfmem::inline TFMEM_RELEASE::detail
