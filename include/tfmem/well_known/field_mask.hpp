#pragma once

#include <string>
#include <vector>

#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A choice of fields. In JSON it is one string in lowerCamelCase, such as `"a.nodeName,b"`.
struct FieldMask {
  /// Each is field names joined by dots, such as `a.node_name`.
  std::vector<std::string> paths{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<FieldMask>) {
  return message("google.protobuf.FieldMask", field(1, "paths", &FieldMask::paths));
}

}  // namespace tfmem::inline TFMEM_RELEASE
