#pragma once

// What `->` gives on a temporary `Result`.

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Through a pointer every object is an lvalue, so `->` would get past a member that is deleted
/// for temporaries. A class that has such members declares an `ArrowOfTemporary`, which is made
/// from the object and is what `->` reaches in its place.
template <class T>
auto arrow_of_temporary(T& value) {
  if constexpr (requires { typename T::ArrowOfTemporary; }) {
    return typename T::ArrowOfTemporary{value};
  } else {
    return &value;
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
