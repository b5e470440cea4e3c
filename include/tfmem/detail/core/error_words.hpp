#pragma once

// The wording of errors. Every file that decodes compiles these, so they keep to one operation of
// `std::string`, and do without <charconv>.

#include <cstdint>
#include <string>
#include <string_view>

#include "tfmem/core/version.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

TFMEM_COLD inline void append_text(std::string& text, std::string_view more) {
  text.append(more.data(), more.size());
}

TFMEM_COLD inline void append_number(std::string& text, std::string_view before,
                                     std::uint64_t number) {
  char digits[20];
  char* first = digits + sizeof digits;
  do {
    *--first = static_cast<char>('0' + number % 10);
  } while ((number /= 10) != 0);
  append_text(text, before);
  append_text(text, {first, digits + sizeof digits});
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
