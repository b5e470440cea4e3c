#pragma once

// What reflection gives a caller for the value of a field.

#include <cstdint>
#include <type_traits>
#include <variant>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/reflection/argument.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The value of an absent singular field. That of a closed enum is its first, unless one is
/// declared.
inline Cell default_cell(const FieldDescriptor& field) {
  if (field.type == FieldType::message) {
    return {.address = access_of(access_of(field).message_type()).default_instance()};
  }
  const DefaultValue* const declared = field.default_value;
  if (declared == nullptr) {
    return field.closed_enum && field.enum_type != nullptr
               ? to_cell(field.enum_type->values.front().number)
               : Cell{};
  }
  if (is_string_like(field.type)) return Cell::of(declared->text);
  if (field.type == FieldType::float32) return to_cell(static_cast<float>(declared->real));
  return field.type == FieldType::float64 ? to_cell(declared->real) : to_cell(declared->integer);
}

inline EnumValue to_enum_value(const FieldDescriptor& field, Cell cell) {
  const auto number = from_cell<std::int32_t>(cell);
  const EnumValue* const named = field.enum_type->find(number);
  return named != nullptr ? *named : EnumValue{{}, number};
}

/// Makes a `FieldValue`, whose last alternative views a message. `type` is that of the field's
/// values or of its keys.
template <class Variant>
Variant to_variant(const FieldDescriptor& field, FieldType type, Cell cell) {
  using Last = std::variant_alternative_t<std::variant_size_v<Variant> - 1, Variant>;
  switch (ValueKind::plain(type)) {
    case FieldType::boolean:
      return from_cell<bool>(cell);
    case FieldType::int32:
      return from_cell<std::int32_t>(cell);
    case FieldType::int64:
      return from_cell<std::int64_t>(cell);
    case FieldType::uint32:
      return from_cell<std::uint32_t>(cell);
    case FieldType::uint64:
      return from_cell<std::uint64_t>(cell);
    case FieldType::float32:
      return from_cell<float>(cell);
    case FieldType::float64:
      return from_cell<double>(cell);
    case FieldType::string:
      return cell.text();
    case FieldType::enumeration:
      return to_enum_value(field, cell);
    default:
      return ReflectionAccess::make<Last>(ErasedMessage{field.message_type(), cell.address});
  }
}

template <class Value>
TFMEM_COLD Error wrong_request(const FieldDescriptor& field) {
  return type_error(field, ValueKind::of(field), ValueKind::of<Value>());
}

/// Makes any `Value` that `MessageView::get` offers.
template <class Value>
TFMEM_INLINE Result<Value> to_value(const FieldDescriptor& field, Cell cell) {
  if constexpr (requires { typename std::variant_alternative_t<0, Value>; }) {
    return to_variant<Value>(field, field.type, cell);
  } else {
    constexpr bool is_view = std::is_same_v<Value, MessageView>;
    static_assert(std::is_class_v<Value> ? Message<Value> || ByteRange<Value> || is_view ||
                                               std::is_same_v<Value, EnumValue>
                                         : natural_type<Value>() != FieldType::deduced,
                  "tfmem: no field has this type");
    if (!ValueKind::of<Value>().suits(ValueKind::of(field))) return wrong_request<Value>(field);
    if constexpr (Message<Value>) {
      return *static_cast<const Value*>(cell.address);
    } else if constexpr (is_view) {
      return ReflectionAccess::make<Value>(ErasedMessage{field.message_type(), cell.address});
    } else if constexpr (std::is_same_v<Value, EnumValue>) {
      return to_enum_value(field, cell);
    } else {
      return from_cell<Value>(cell);
    }
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
