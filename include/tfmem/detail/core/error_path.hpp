#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>

#include "tfmem/core/error.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/error_words.hpp"
#include "tfmem/detail/core/excerpt.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Paths grow outwards, as a failure returns through the fields that enclose it.
TFMEM_COLD inline void prepend_field(Error& error, std::string_view name) {
  std::string path;
  append_text(path, name);
  if (!error.path.empty() && error.path.front() != '[') append_text(path, ".");
  append_text(path, error.path);
  error.path.clear();
  append_text(error.path, path);
}

/// Adds `[subscript]`, for a list index or a map key; `prepend_field` follows it.
TFMEM_COLD inline void prepend_subscript(Error& error, std::string_view subscript) {
  prepend_field(error, std::string("[").append(subscript).append("]"));
}

TFMEM_COLD inline void prepend_index(Error& error, std::size_t index) {
  std::string subscript;
  append_number(subscript, "[", index);
  append_text(subscript, "]");
  prepend_field(error, subscript);
}

/// Adds a map's key: a bool, an integer or a string.
template <class Key>
TFMEM_COLD void prepend_key(Error& error, const Key& key) {
  if constexpr (std::is_same_v<Key, bool>) {
    prepend_subscript(error, key ? "true" : "false");
  } else if constexpr (std::is_integral_v<Key>) {
    prepend_subscript(error, std::to_string(key));
  } else {
    prepend_subscript(error, detail::excerpt(key));
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
