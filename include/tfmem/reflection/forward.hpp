#pragma once

// The names of reflection's types, for a header that only passes them on.

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE {

struct EnumDescriptor;
struct FieldDescriptor;
struct MessageDescriptor;
class MessageView;

}  // namespace tfmem::inline TFMEM_RELEASE
