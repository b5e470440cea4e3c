#pragma once

// Protobuf's JSON format, for any message. Output is libprotobuf's, with map entries in key order.

#include <string>
#include <string_view>

#include "tfmem/core/forward.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/json/codec.hpp"
#include "tfmem/detail/textual/parse.hpp"
#include "tfmem/reflection/describe.hpp"
#include "tfmem/schema.hpp"
#include "tfmem/textual/options.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Fails past a limit, if a required field is missing or an `unmodelled` field would be lost, and
/// for what JSON cannot say: a string that is not UTF-8, a well-known type out of its range, or an
/// `Any` of an unlisted type.
template <Message T>
Result<std::string> to_json(const T& message, const JsonWriteOptions& options = {}) {
  return Codec<T>::to_json(message, options);
}

template <class T>
Result<std::string> to_json(const View<T>& view, const JsonWriteOptions& options = {}) {
  const Result<T> message = view.to_message(options.limits);
  if (!message) return message.error();
  return tfmem::to_json(*message, options);
}

/// A call of this does not compile, and the error says why.
Result<std::string> to_json(RefusedHolder, const JsonWriteOptions& = {});

/// An error has the path of the field at fault, and its line and column if `text` has that field.
template <class T>
Result<T> from_json(std::string_view text, const ParseOptions& options = {}) {
  return detail::parse_new<T, &Codec<T>::from_json>(text, options);
}

/// Replaces the content of `message`, of which `text` may be part. On an error it is cleared.
template <Message T>
Result<void> from_json_into(std::string_view text, T& message, const ParseOptions& options = {}) {
  detail::require_owning<T>();
  return Codec<T>::from_json(text, message, options);
}

}  // namespace tfmem::inline TFMEM_RELEASE
