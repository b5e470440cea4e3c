#pragma once

#include <string>

#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// An encoded message with the name of its type. <tfmem/well_known/pack.hpp> fills and opens one.
struct Any {
  /// Ends in a slash and the type's full name: `type.googleapis.com/tensorflow.MemoryStats`.
  std::string type_url{};
  /// The message in the binary format.
  std::string value{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<Any>) {
  return message("google.protobuf.Any",
                 field(1, "type_url", &Any::type_url),
                 field(2, "value", &Any::value, {.type = FieldType::bytes}));
}

}  // namespace tfmem::inline TFMEM_RELEASE
