#pragma once

// A path of a `google.protobuf.FieldMask`, between snake_case and the lowerCamelCase of JSON.

#include <optional>
#include <string>
#include <string_view>

#include "tfmem/detail/schema/checks.hpp"
#include "tfmem/detail/textual/characters.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Empty if `camel_case` has anything but letters, digits and dots.
inline std::optional<std::string> path_from_json(std::string_view camel_case) {
  std::string path;
  for (const char character : camel_case) {
    if (!is_letter(character) && !is_digit(character) && character != '.') return std::nullopt;
    if (to_lower(character) != character) path += '_';
    path += to_lower(character);
  }
  return path;
}

/// Empty if the result would not read back as `path`.
inline std::optional<std::string> path_to_json(std::string_view path) {
  std::string camel_case(path);
  camel_case.resize(to_camel_case(path, camel_case.data()));
  if (path_from_json(camel_case) != path) return std::nullopt;
  return camel_case;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
