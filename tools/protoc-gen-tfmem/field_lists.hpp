#pragma once

// Writes the `tfmem_schema` of a message or an enum.

#include <cstddef>
#include <string>
#include <vector>

#include "literals.hpp"
#include "model.hpp"
#include "spelling.hpp"

namespace generator {

/// The name of `type` in a field list, whose template parameter is `T`.
inline std::string name_in_list(const File& file, const Type& type) {
  return name_in(file, type, {"T"});
}

/// Empty if an absent field reads as zero.
inline std::string default_of(const File& file, const Field& field) {
  const std::optional<std::string>& declared = field.proto->default_value;
  if (field.shape != Shape::optional && field.shape != Shape::oneof) return {};
  if (field.type != FieldType::enumeration) {
    return declared ? default_literal(field.type, *declared) : "";
  }
  // With none declared, it is the enum's first value.
  const Type& type = *field.target;
  const std::vector<EnumProto::Value>& values = type.enumeration->value;
  std::size_t index = 0;
  while (declared && values.at(index).name != *declared) ++index;
  if (values.at(index).number == 0 && (!declared || type.file->is_well_known)) return {};
  return name_in_list(file, type) + "::" + type.enumerators[index];
}

/// The last argument of `field` or `alternative`, after its comma; empty for the usual options.
inline std::string options_of(const File& file, const Field& field) {
  std::vector<std::string> options;
  const auto add_type = [&](const std::string& option, FieldType type) {
    const std::string name(spelling_of(type).option);
    if (!name.empty()) options.push_back(option + " = ::tfmem::FieldType::" + name);
  };
  add_type(".key_type", field.key_type);
  add_type(".type", field.type);
  const bool is_packable = field.shape == Shape::list && field.type != FieldType::message &&
                           field.type != FieldType::string && field.type != FieldType::bytes;
  if (is_packable && !field.features.packed) options.emplace_back(".packed = false");
  if (field.proto->options && field.proto->options->deprecated) {
    options.emplace_back(".deprecated = true");
  }
  if (field.json_name() != camel_case(field.proto->name)) {
    options.push_back(".json_name = " + string_literal(field.json_name()));
  }
  if (const std::string value = default_of(file, field); !value.empty()) {
    options.push_back(".default_value = " + value);
  }
  if (field.type == FieldType::enumeration &&
      (field.target->features.closed || field.features.closes_enum)) {
    options.emplace_back(".closed_enum = true");
  }
  const bool has_string = field.type == FieldType::string || field.key_type == FieldType::string;
  if (has_string && !field.features.check_utf8) options.emplace_back(".check_utf8 = false");
  if (field.features.required) options.emplace_back(".required = true");
  return options.empty() ? "" : ", {" + join(options, ", ") + "}";
}

inline std::string label_of(const Field& field) {
  return std::to_string(field.proto->number) + ", " + quoted(field.proto->name);
}

/// The line or lines for the member that `fields` share.
inline std::string entry_of(const Type& type, const std::vector<const Field*>& fields) {
  const Field& first = *fields.front();
  const std::string member = ", &T::" + first.member;
  if (first.shape != Shape::oneof) {
    return "::tfmem::field(" + label_of(first) + member + options_of(*type.file, first) + ")";
  }
  const OneofProto& oneof = type.message->oneof_decl[first.oneof_index];
  std::string entry = "::tfmem::oneof(" + quoted(oneof.name) + member;
  for (const Field* field : fields) {
    entry += ",\n                     ::tfmem::alternative(" + label_of(*field) +
             options_of(*type.file, *field) + ")";
  }
  return entry + ")";
}

/// It is a template so that the compiler works through it only where the type is used.
inline std::string schema_function(const Type& type, const std::string& call,
                                   const std::vector<std::string>& arguments) {
  const std::string name = name_in_list(*type.file, type);
  return "template <class T = " + name + ">\nconstexpr auto tfmem_schema(::tfmem::Type<" + name +
         ">) {\n  return ::tfmem::" + call + "(\n      " + join(arguments, ",\n      ") + ");\n}\n";
}

inline std::string field_list_of(const Type& type) {
  std::vector<std::string> arguments{quoted(type.full_name)};
  for (const auto& fields : type.members()) arguments.push_back(entry_of(type, fields));
  for (const auto& [start, end] : type.message->reserved_range) {
    const std::string last = end - 1 == start ? "" : ", " + std::to_string(end - 1);
    arguments.push_back("::tfmem::reserved(" + std::to_string(start) + last + ")");
  }
  for (const std::string& name : type.message->reserved_name) {
    arguments.push_back("::tfmem::reserved(" + string_literal(name) + ")");
  }
  return schema_function(type, "message", arguments);
}

inline std::string value_list_of(const Type& type) {
  std::vector<std::string> values;
  values.reserve(type.enumerators.size());
  for (std::size_t i = 0; const EnumProto::Value& value : type.enumeration->value) {
    values.push_back("{" + quoted(value.name) + ", T::" + type.enumerators[i++] + "}");
  }
  return schema_function(type,
                         "enumeration<T>",
                         {quoted(type.full_name), "{" + join(values, ",\n       ") + "}"});
}

}  // namespace generator
