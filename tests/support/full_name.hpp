#pragma once

#include <string_view>

#include "tfmem/schema/declare.hpp"

namespace support {

/// Such as `tensorflow.MemoryStats`.
template <class T>
inline constexpr std::string_view full_name = tfmem_schema(tfmem::Type<T>{}).full_name;

}  // namespace support
