#pragma once

#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A message with no fields.
struct Empty {
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<Empty>) { return message("google.protobuf.Empty"); }

}  // namespace tfmem::inline TFMEM_RELEASE
