#pragma once

// The names of the descriptors, for a header that only passes them on.

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE {

struct EnumDescriptor;
struct FieldDescriptor;
struct MessageDescriptor;

}  // namespace tfmem::inline TFMEM_RELEASE
