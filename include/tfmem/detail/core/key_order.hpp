#pragma once

// The order of a map's keys.

#include <string_view>
#include <type_traits>

#include "tfmem/core/version.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// `<`, with no call for strings that differ at once.
template <class Key>
TFMEM_INLINE bool precedes(Key left, Key right) {
  if constexpr (std::is_same_v<Key, std::string_view>) {
    if (!left.empty() && !right.empty() && left[0] != right[0]) {
      return std::char_traits<char>::lt(left[0], right[0]);
    }
  }
  return left < right;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
