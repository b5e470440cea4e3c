#pragma once

// `<<` comes with every message. GoogleTest and loggers test whether it exists, and the linker
// keeps one file's answer for the whole program, so every file must give the same one.

#include <iosfwd>

#include "tfmem/detail/print/message.hpp"
#include "tfmem/schema/declare.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Prints one line of the text format. `using tfmem::operator<<;` brings this to the messages of
/// another namespace.
template <class Traits, Message T>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const T& message) {
  return stream << detail::LinePrinter::print(message);
}

}  // namespace tfmem::inline TFMEM_RELEASE
