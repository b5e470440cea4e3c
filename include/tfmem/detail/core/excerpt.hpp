#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/endian.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline constexpr std::string_view hex_digits = "0123456789abcdef";

/// A piece of input, fit for an error message: in quotes, short, and all printable ASCII.
TFMEM_COLD inline std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 64;
  std::string quoted = "\"";
  for (const char& character : text.substr(0, longest)) {
    const unsigned byte = byte_at(&character);
    if (byte < 0x20 || byte > 0x7e) {
      quoted.append({'\\', 'x', hex_digits[byte >> 4], hex_digits[byte & 15]});
      continue;
    }
    if (character == '"' || character == '\\') quoted += '\\';
    quoted += character;
  }
  return quoted.append(text.size() > longest ? "\"..." : "\"");
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
