#pragma once

// What each call that reads JSON or text does around its parser.

#include <string>
#include <string_view>
#include <utility>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/reflection/descriptor_of.hpp"
#include "tfmem/detail/schema/aliasing.hpp"
#include "tfmem/detail/schema/required.hpp"
#include "tfmem/schema/edit.hpp"
#include "tfmem/textual/options.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A format's parser, which fills a blank message.
using Parse = Result<void> (*)(std::string_view text, const MessageDescriptor& type, void* message,
                               const ParseOptions& options);

template <class T>
Result<void> parse_into(Parse parse, std::string_view text, T& message,
                        const ParseOptions& options) {
  std::string copy;
  if (any_bytes(message, Owns{text.data()})) text = copy.assign(text);
  tfmem::clear(message);
  Result<void> parsed = parse(text, descriptor_of<T>, &message, options);
  detail::refuse_incomplete(message, parsed);
  if (!parsed) tfmem::clear(message);
  return parsed;
}

/// A new message, which `read_into` replaces the content of.
template <class T, auto read_into>
Result<T> parse_new(std::string_view text, const ParseOptions& options) {
  require_owning<T>();
  Result<T> result;
  if (Result<void> parsed = read_into(text, *result, options); !parsed)
    result = std::move(parsed).error();
  return result;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
