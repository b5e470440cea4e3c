#pragma once

#include <sstream>
#include <string>

#include <tfmem/reflection.hpp>

namespace proof {

template <class... Parts>
std::string line_of(const Parts&... parts) {
  std::ostringstream line;
  ((line << std::hexfloat << parts << ' '), ...);
  return line.str();
}

/// All that a descriptor says of a field.
inline std::string declaration_of(const tfmem::FieldDescriptor& field) {
  std::string line =
      line_of(field.number, field.name, field.json_name, static_cast<int>(field.shape),
              static_cast<int>(field.key_type), static_cast<int>(field.type), field.packed,
              field.deprecated, field.required);
  if (!field.oneof.empty()) line += line_of(field.oneof);
  if (const auto* type = field.message_type()) line += line_of(type->full_name);
  if (const auto* type = field.enum_type) {
    line += line_of(type->full_name);
    for (const tfmem::EnumValue& value : type->values) line += line_of(value.name, value.number);
  }
  return line;
}

}  // namespace proof
