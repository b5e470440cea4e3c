#pragma once

#include <type_traits>

#include "tfmem/core/version.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Whether every member of a `T` has an initializer, so that `T value;` is as good as `T{}`.
template <class T>
concept InitializesItself = std::is_aggregate_v<T> && requires { new const T; };

/// Converts to `T{}`, built member by member in its final place. For `T{}` itself GCC first fills
/// the whole struct with `rep stos`, which takes longer than decoding a small message.
template <class T>
struct NewValue {
  TFMEM_INLINE operator T() const noexcept(noexcept(T{})) {
    if constexpr (InitializesItself<T>) {
      T value;
      return value;
    } else {
      return T{};
    }
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
