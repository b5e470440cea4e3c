#pragma once

#include <memory>
#include <utility>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class T>
void destroy_outlined(T& object) {
  std::destroy_at(&object);
}

/// Does what `object = T(arguments...)` would, which for a variant of messages takes far longer to
/// compile. Requires a constructor that does not throw.
template <class T, class... Arguments>
T& renew(T& object, Arguments&&... arguments) noexcept {
  destroy_outlined(object);
  return *std::construct_at(&object, std::forward<Arguments>(arguments)...);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
