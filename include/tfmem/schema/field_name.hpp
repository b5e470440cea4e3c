#pragma once

#include <cstddef>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A string literal as a template argument, as in `get<"name">`.
template <std::size_t size>
struct FieldName {
  char text[size]{};

  constexpr FieldName(const char (&literal)[size]) {
    for (std::size_t i = 0; i < size; ++i) text[i] = literal[i];
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE
