#pragma once

// `<<` comes with every message. GoogleTest and loggers test whether it exists, and the linker
// keeps one file's answer for the whole program, so every file must give the same one.

#include <iosfwd>
#include <string>

#include "tfmem/detail/print/message.hpp"
#include "tfmem/detail/print/words.hpp"
#include "tfmem/schema/declare.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Prints one line of the text format. `using tfmem::operator<<;` brings this to the messages of
/// another namespace.
template <class Traits, Message T>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const T& message) {
  return stream << detail::LinePrinter::print(message);
}

/// Prints the value's name, or its number if it has none.
template <class Traits, Enumeration Enum>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream, Enum value) {
  return stream << detail::words_for(value);
}

/// Prints the value, or `(empty)`.
template <class Traits, Message T>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const Box<T>& box) {
  return box ? stream << *box : stream << detail::words_for(box);
}

/// Prints the value, or `error: ` and the message. A value that has no `<<` is printed as `ok`.
template <class Traits, class T>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const Result<T>& result) {
  if constexpr (requires { stream << *result; }) {
    if (result) return stream << *result;
  }
  return stream << detail::words_for(result);
}

/// Has version 10 or later of the fmt library format a message as `<<` prints it.
/// `using tfmem::format_as;` brings this to the messages of another namespace.
template <Message T>
std::string format_as(const T& message) {
  return detail::LinePrinter::print(message);
}

}  // namespace tfmem::inline TFMEM_RELEASE
