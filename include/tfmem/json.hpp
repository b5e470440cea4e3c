#pragma once

// Protobuf's JSON format, for any message. Output is libprotobuf's, with map entries in key order.
// It escapes `<`, `>`, and control and invisible characters, so it can stand inside a <script>.
//
// Input may use both base64 alphabets, `null` for an absent field, and a time with an offset. An
// integer is exact or an error: `1e18` and `9007199254740993.0` are read exactly. A float is
// rounded once, whatever the locale. A UTF-8 byte order mark is skipped. Messages may nest 100
// levels below the top one, where libprotobuf allows 99.
//
// Libprotobuf 35.1 reads these, which are errors here:
//
// - unquoted keys, single quotes, trailing commas and raw control characters;
// - `"true"` for a bool, a bare value for a list, nested lists, and `null` in a list or a map;
// - a key that is given twice, in either spelling;
// - the integers `"+1"`, `"010"`, `"0x10"`, `1.00000000000000000001` and `1e-400`;
// - the floats `"nan"`, `"inf"` and `"1e400"`;
// - a number that a closed enum does not name, and a missing required field;
// - a date or time that does not exist, such as February 30;
// - an `Any` with no `"value"`, where its type has a JSON form of its own.
//
// It also writes these, which are errors here:
//
// - a string that is not UTF-8, even with `check_utf8` off, and a missing required field;
// - a `FieldMask` path that would not read back, such as `nodeName` or `a_3`;
// - a top-level `Value` that holds nothing. Both libraries leave out such a field or element.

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
