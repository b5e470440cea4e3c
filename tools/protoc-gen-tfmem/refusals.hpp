#pragma once

// What a field list cannot express.

#include <map>
#include <string>
#include <vector>

#include <tfmem/detail/core/utf8.hpp>
#include <tfmem/detail/reflection/descriptor_of.hpp>

#include "model.hpp"

namespace generator {

/// Empty if the field, taken alone, can be declared.
inline std::string objection_to(const Field& field) {
  const bool is_delimited =
      field.features.delimited && field.type == FieldType::message && field.shape != Shape::map;
  if (is_delimited || field.proto->type == FieldProto::group) {
    return "tfmem has no groups (delimited messages); left out, it would stay an unknown field";
  }
  if (field.type == FieldType::enumeration && field.shape == Shape::plain &&
      field.features.closes_enum) {
    return "legacy_closed_enum needs a field with explicit presence";
  }
  const std::string json_name = field.json_name();
  if (json_name.empty() && !camel_case(field.proto->name).empty()) return "its JSON name is empty";
  if (!tfmem::detail::is_utf8(json_name)) return "its JSON name is not UTF-8";
  for (const char letter : json_name) {
    if (tfmem::detail::is_barred_from_names(letter)) {
      return "its JSON name has a quote, backslash or control character";
    }
  }
  return {};
}

inline bool has_custom_json_name(const EnumProto::Value& value) {
  return value.options && value.options->json &&
         value.options->json->string.value_or(value.name) != value.name;
}

/// One line for each import or declaration in `file` that cannot be generated.
inline std::vector<std::string> refusals_in(const File& file) {
  std::vector<std::string> lines;
  const auto refuse = [&](const std::string& what, const std::string& reason) {
    lines.push_back(file.proto->name + ": " + what + ": " + reason);
  };
  for (const auto& [name, imported] : file.imports) {
    if (imported->refusals.empty()) continue;
    refuse("import " + name, "a field has one of its types, and it cannot be generated");
  }
  for (const Type* type : file.types) {
    if (type->enumeration != nullptr) {
      for (const EnumProto::Value& value : type->enumeration->value) {
        if (!has_custom_json_name(value)) continue;
        refuse("enum value " + type->full_name + "." + value.name,
               "tfmem has no custom JSON names for enum values");
      }
      continue;
    }
    if (type->message->options && type->message->options->message_set_wire_format) {
      refuse("message " + type->full_name, "tfmem has no message_set_wire_format");
    }
    std::map<std::string, std::string> json_names;
    for (const Field& field : type->fields) {
      const std::string what = "field " + type->full_name + "." + field.proto->name;
      const auto [first, is_new] = json_names.emplace(field.json_name(), field.proto->name);
      if (const std::string reason = objection_to(field); !reason.empty()) {
        refuse(what, reason);
      } else if (!is_new) {
        refuse(what,
               "its JSON name, " + first->first + ", is also that of " + first->second +
                   "; give one of them a json_name");
      }
    }
  }
  return lines;
}

}  // namespace generator
