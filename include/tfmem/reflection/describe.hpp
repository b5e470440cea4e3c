#pragma once

#include "tfmem/detail/reflection/descriptor_of.hpp"
#include "tfmem/detail/reflection/identity.hpp"
#include "tfmem/reflection/descriptor.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// The names, numbers and types of a message's fields.
template <class T>
  requires(!Enumeration<T>)
constexpr const MessageDescriptor& descriptor() {
  return detail::descriptor_of<T>;
}

/// The names and numbers of an enum's values.
template <Enumeration Enum>
constexpr const EnumDescriptor& descriptor() {
  return detail::enum_descriptor_of<Enum>;
}

/// Whether the two describe one C++ type, in whichever shared library each was compiled. Two types
/// with one `full_name` are not equal.
inline bool operator==(const MessageDescriptor& left, const MessageDescriptor& right) {
  return detail::same_type(left, right);
}
inline bool operator==(const EnumDescriptor& left, const EnumDescriptor& right) {
  return detail::same_type(left, right);
}

}  // namespace tfmem::inline TFMEM_RELEASE
