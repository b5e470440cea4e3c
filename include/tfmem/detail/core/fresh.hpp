#pragma once

#include <utility>

#include "tfmem/core/version.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Converts to `T{}`, so that it is built member by member in its final place. GCC first fills a
/// value-initialized struct of more than 80 bytes with `rep stos`, which takes longer than decoding
/// a small message; a move that it can see through shows it the members.
template <class T>
struct Fresh {
  TFMEM_FLATTEN operator T() const {
    T value{};
    return T(std::move(value));
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
