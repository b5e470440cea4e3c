#pragma once

#include <cstddef>
#include <utility>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/traits.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Whether a message is so large that a shortcut for it would add much code and save little time.
template <class T>
inline constexpr bool is_bulky = sizeof(T) > 512;

/// Converts to `T{}`, so that it is built member by member in its final place. GCC first fills a
/// value-initialized struct of more than about 144 bytes with zeros in a loop, which takes longer
/// than decoding a small message; a move that it can see through shows it the members.
template <class T>
struct NewValue {
  TFMEM_INLINE operator T() const noexcept(noexcept(T{})) {
    // Flattening a destructor copies it once for every route through the schema.
    [[maybe_unused]] constexpr std::size_t most_flattened_fields = 128;
    if constexpr (Message<T> && sizeof(T) > 144 && !is_bulky<T>) {
      if constexpr (tree_size<T> <= most_flattened_fields) return moved();
    }
    return T{};
  }

 private:
  TFMEM_FLATTEN static T moved() {
    T value{};
    return T(std::move(value));
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
