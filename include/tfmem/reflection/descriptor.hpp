#pragma once

// Field lists as plain data, so that code which serves every message need not be a template.
// `descriptor<T>()` gives them. Each shared library may have its own copy of a descriptor, so
// compare them with `==`, not by address.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "tfmem/detail/reflection/access_table.hpp"
#include "tfmem/schema/declare.hpp"
#include "tfmem/schema/field.hpp"

namespace tfmem::inline TFMEM_RELEASE {

struct EnumDescriptor {
  std::string_view full_name;
  /// In the order of declaration, aliases included.
  std::span<const EnumValue> values;

  /// Null if no value has this name.
  [[nodiscard]] constexpr const EnumValue* find(std::string_view name) const {
    for (const EnumValue& value : values) {
      if (value.name == name) return &value;
    }
    return nullptr;
  }

  /// The first value with this number, or null.
  [[nodiscard]] constexpr const EnumValue* find(std::int32_t number) const {
    if (const auto index = static_cast<std::size_t>(number); index < access_.counted) {
      return &values[index];
    }
    for (const EnumValue& value : values) {
      if (value.number == number) return &value;
    }
    return nullptr;
  }

 private:
  friend struct detail::ReflectionAccess;

  constexpr EnumDescriptor(std::string_view name, std::span<const EnumValue> all_values,
                           const detail::EnumAccess& access)
      : full_name(name), values(all_values), access_(access) {}

  detail::EnumAccess access_;
};

struct FieldDescriptor {
  std::string_view name;
  std::string_view json_name;
  std::uint32_t number = 0;
  /// Of the value, of a list's elements or of a map's values.
  FieldType type = FieldType::deduced;
  /// `FieldType::deduced` unless the field is a map.
  FieldType key_type = FieldType::deduced;
  Shape shape = Shape::plain;
  /// True for lists and maps.
  bool repeated = false;
  bool packed = false;
  bool deprecated = false;
  /// These four are as in `FieldOptions`; the last is null unless a default is declared.
  bool closed_enum = false;
  bool check_utf8 = false;
  bool required = false;
  const DefaultValue* default_value = nullptr;
  /// The name of the oneof that it belongs to, if any.
  std::string_view oneof;
  /// Null unless `type` is `FieldType::enumeration`.
  const EnumDescriptor* enum_type = nullptr;

  /// Null unless `type` is `FieldType::message`.
  [[nodiscard]] const MessageDescriptor* message_type() const {
    return type == FieldType::message ? &access_.message_type() : nullptr;
  }

 private:
  friend struct detail::ReflectionAccess;

  constexpr explicit FieldDescriptor(const detail::FieldAccess& access) : access_(access) {}

  detail::FieldAccess access_;
};

struct MessageDescriptor {
  /// Such as `tensorflow.MemoryStats`.
  std::string_view full_name;
  /// In number order.
  std::span<const FieldDescriptor> fields;

  /// The field with this name or JSON name, or null.
  [[nodiscard]] constexpr const FieldDescriptor* find(std::string_view name) const {
    for (const FieldDescriptor& field : fields) {
      if (field.name == name) return &field;
    }
    for (const FieldDescriptor& field : fields) {
      if (field.json_name == name) return &field;
    }
    return nullptr;
  }

  [[nodiscard]] constexpr const FieldDescriptor* find(std::uint32_t number) const {
    // Fields are mostly numbered from 1 with no gap.
    if (number - 1 < fields.size() && fields[number - 1].number == number) {
      return &fields[number - 1];
    }
    for (const FieldDescriptor& field : fields) {
      if (field.number == number) return &field;
    }
    return nullptr;
  }

 private:
  friend struct detail::ReflectionAccess;

  constexpr MessageDescriptor(std::string_view name, std::span<const FieldDescriptor> all_fields,
                              const detail::MessageAccess& access)
      : full_name(name), fields(all_fields), access_(access) {}

  detail::MessageAccess access_;
};

}  // namespace tfmem::inline TFMEM_RELEASE
