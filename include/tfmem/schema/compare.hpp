#pragma once

// Equality and hashing. Floats go by their bits, and unknown fields by their bytes.

#include <cstddef>

#include "tfmem/detail/schema/compare.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// `using tfmem::operator==;` brings this to the messages of another namespace.
template <Message T>
bool operator==(const T& left, const T& right) {
  return detail::equal_values(left, right);
}

}  // namespace tfmem::inline TFMEM_RELEASE

template <tfmem::Message T>
struct std::hash<T> {
  std::size_t operator()(const T& message) const {
    tfmem::detail::Hasher hasher;
    hasher.add(message);
    return hasher.hash();
  }
};
