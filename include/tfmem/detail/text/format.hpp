#pragma once

// `std::format`, where the standard library has it: `{}` gives one line and `{:#}` gives many.

#include <string_view>
#include <type_traits>
#include <version>

#include "tfmem/detail/print/words.hpp"
#include "tfmem/textual/options.hpp"

#ifdef __cpp_lib_format
#include <format>

namespace tfmem::inline TFMEM_RELEASE::detail {

class TextFormatter {
 public:
  constexpr auto parse(std::format_parse_context& context) {
    std::format_parse_context::iterator at = context.begin();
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

/// Formats as a string, so with a width and an alignment, what has only one way to be written.
struct NameFormatter : std::formatter<std::string_view> {
  template <class T, class Context>
  auto format(const T& value, Context& context) const {
    return std::formatter<std::string_view>::format(words_for(value), context);
  }
};

template <class T>
concept Formattable = std::is_default_constructible_v<std::formatter<T, char>>;

template <class T>
struct HolderFormatter : std::formatter<T, char> {
  template <class Holder, class Context>
  auto format(const Holder& holder, Context& context) const {
    if (holder) return std::formatter<T, char>::format(*holder, context);
    return std::format_to(context.out(), "{}", words_for(holder));
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail

#endif
