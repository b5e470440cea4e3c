#pragma once

// A message's fields as each library sees them, one line a field and in the same words.

#include <map>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include "plugin/proof/field_line.hpp"
#include "plugin/proof/peer.hpp"

namespace proof {

inline std::string default_of(const FieldDescriptor& field) {
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return line_of(field.default_value_int32());
    case FieldDescriptor::CPPTYPE_INT64:
      return line_of(field.default_value_int64());
    case FieldDescriptor::CPPTYPE_UINT32:
      return line_of(field.default_value_uint32());
    case FieldDescriptor::CPPTYPE_UINT64:
      return line_of(field.default_value_uint64());
    case FieldDescriptor::CPPTYPE_FLOAT:
      return line_of(field.default_value_float());
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return line_of(field.default_value_double());
    case FieldDescriptor::CPPTYPE_BOOL:
      return line_of(field.default_value_bool());
    case FieldDescriptor::CPPTYPE_ENUM:
      return line_of(field.default_value_enum()->number());
    case FieldDescriptor::CPPTYPE_STRING:
      return line_of(field.default_value_string());
    default:
      return {};
  }
}

inline std::string default_of(const tfmem::FieldValue& value) {
  const auto describe = []<class Value>(const Value& held) {
    if constexpr (std::is_same_v<Value, tfmem::MessageView>) {
      return std::string();
    } else if constexpr (std::is_same_v<Value, tfmem::EnumValue>) {
      return line_of(held.number);
    } else {
      return line_of(held);
    }
  };
  return std::visit(describe, value);
}

inline tfmem::Shape shape_of(const FieldDescriptor& field) {
  if (field.is_repeated()) return field.is_map() ? tfmem::Shape::map : tfmem::Shape::list;
  if (field.real_containing_oneof() != nullptr) return tfmem::Shape::oneof;
  return field.has_presence() ? tfmem::Shape::optional : tfmem::Shape::plain;
}

inline std::string declaration_of(const FieldDescriptor& field) {
  const FieldDescriptor& value = field.is_map() ? *field.message_type()->map_value() : field;
  const int key_type =
      field.is_map() ? static_cast<int>(field.message_type()->map_key()->type()) : 0;
  std::string line =
      line_of(field.number(), field.name(), field.json_name(), static_cast<int>(shape_of(field)),
              key_type, static_cast<int>(value.type()), field.is_packed(),
              field.options().deprecated(), field.is_required());
  if (const auto* oneof = field.real_containing_oneof()) line += line_of(oneof->name());
  if (const auto* type = value.message_type()) line += line_of(type->full_name());
  if (const auto* type = value.enum_type()) {
    line += line_of(type->full_name());
    for (int i = 0; i < type->value_count(); ++i) {
      line += line_of(type->value(i)->name(), type->value(i)->number());
    }
  }
  return field.is_repeated() ? line : line + default_of(field);
}

inline std::string declarations_of(const Descriptor& type) {
  std::map<int, const FieldDescriptor*> by_number;
  for (int i = 0; i < type.field_count(); ++i) by_number[type.field(i)->number()] = type.field(i);
  std::string lines;
  for (const auto& [number, field] : by_number) lines += declaration_of(*field) + "\n";
  return lines;
}

inline std::string declarations_of(const tfmem::MessageView& blank) {
  std::string lines;
  for (const tfmem::FieldDescriptor& field : blank.descriptor().fields) {
    lines += declaration_of(field);
    lines += (field.repeated ? "" : default_of(blank.get(field).value())) + "\n";
  }
  return lines;
}

}  // namespace proof
