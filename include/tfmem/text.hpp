#pragma once

// Protobuf's text format, for any message. Output is libprotobuf's, except that a single line has
// no space at its end. Neither library reads back a field that is written by number.
//
// A float is rounded once, whatever the locale. A UTF-8 byte order mark is skipped, and so is the
// `goo.gle/debug...` marker that libprotobuf's `DebugString` starts with.
//
// Libprotobuf 35.1 reads these, which are errors here:
//
// - a singular field that is given twice, first with its default, as in `x: 0 x: 2`;
// - invalid UTF-8 in a string field, unless `check_utf8` is off;
// - `\u` surrogates, and the escapes `\U00110000`, `\501` and `\X41`;
// - nesting past `max_depth`.

#include <string>
#include <string_view>

#include "tfmem/core/forward.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/text/codec.hpp"
#include "tfmem/detail/text/format.hpp"
#include "tfmem/detail/textual/parse.hpp"
#include "tfmem/reflection/describe.hpp"
#include "tfmem/schema.hpp"
#include "tfmem/textual/options.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Unknown fields come last, by number. Cannot fail: any byte of a string has an escape.
template <Message T>
std::string to_text(const T& message, const TextWriteOptions& options = {}) {
  return Codec<T>::to_text(message, options);
}

template <class T>
std::string to_text(const View<T>& view, const TextWriteOptions& options = {}) {
  return tfmem::to_text(view.to_message(), options);
}

/// A call of this does not compile, and the error says why.
std::string to_text(RefusedHolder, const TextWriteOptions& = {});

/// An error has the path of the field at fault, and its line and column if `text` has that field.
template <class T>
Result<T> from_text(std::string_view text, const ParseOptions& options = {}) {
  return detail::parse_new<T, &Codec<T>::from_text>(text, options);
}

/// Replaces the content of `message`, of which `text` may be part. On an error it is cleared.
template <Message T>
Result<void> from_text_into(std::string_view text, T& message, const ParseOptions& options = {}) {
  detail::require_owning<T>();
  return Codec<T>::from_text(text, message, options);
}

}  // namespace tfmem::inline TFMEM_RELEASE

#ifdef __cpp_lib_format
/// `std::format("{}", message)` gives one line, and `"{:#}"` one field on each line.
template <tfmem::Message T>
struct std::formatter<T, char> : tfmem::detail::TextFormatter {};
template <class T>
struct std::formatter<tfmem::View<T>, char> : tfmem::detail::TextFormatter {};

/// These give what `<<` prints. A `Result` or a `Box` applies the format specifiers to its value,
/// if it has one.
template <tfmem::Enumeration Enum>
struct std::formatter<Enum, char> : tfmem::detail::NameFormatter {};
template <>
struct std::formatter<tfmem::Error, char> : tfmem::detail::NameFormatter {};
template <>
struct std::formatter<tfmem::Result<void>, char> : tfmem::detail::NameFormatter {};
template <tfmem::detail::Formattable T>
struct std::formatter<tfmem::Result<T>, char> : tfmem::detail::HolderFormatter<T> {};
template <tfmem::detail::Formattable T>
struct std::formatter<tfmem::Box<T>, char> : tfmem::detail::HolderFormatter<T> {};
#endif
