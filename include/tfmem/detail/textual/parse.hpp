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
  require_owning<T>();
  std::string copy;
  if (any_bytes(message, Owns{text.data()})) text = copy.assign(text);
  tfmem::clear(message);
  Result<void> parsed = parse(text, descriptor_of<T>, &message, options);
  detail::refuse_incomplete(message, parsed);
  if (!parsed) tfmem::clear(message);
  return parsed;
}

template <class T>
Result<T> parse_new(Parse parse, std::string_view text, const ParseOptions& options) {
  require_owning<T>();
  Result<T> result;
  tfmem::clear(*result);
  Result<void> parsed = parse(text, descriptor_of<T>, &*result, options);
  detail::refuse_incomplete(*result, parsed);
  if (!parsed) result = std::move(parsed).error();
  return result;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
