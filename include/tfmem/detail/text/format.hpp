#pragma once

// `std::format`, where the standard library has it: `{}` gives one line and `{:#}` gives many.

#include <version>

#include "tfmem/textual/options.hpp"

#ifdef __cpp_lib_format
#include <format>

namespace tfmem::inline TFMEM_RELEASE::detail {

class TextFormatter {
 public:
  constexpr auto parse(std::format_parse_context& context) {
    auto at = context.begin();
    options_.single_line = at == context.end() || *at != '#';
    return options_.single_line ? at : ++at;
  }

  template <class T, class Context>
  auto format(const T& message, Context& context) const {
    auto out = context.out();
    // `options_` leads argument-dependent lookup to the `to_text` for `T`.
    for (const char character : to_text(message, options_)) *out++ = character;
    return out;
  }

 private:
  TextWriteOptions options_{.single_line = true};
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail

#endif
