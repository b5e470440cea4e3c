#pragma once

// `<<` is declared here so that a header of messages can offer it without the text format's cost.

#include <iosfwd>

#include "tfmem/schema/declare.hpp"

namespace tfmem::inline TFMEM_RELEASE {

struct TextWriteOptions;

/// Prints one line, in a file that includes <tfmem/text.hpp>. `using tfmem::operator<<;` brings
/// this to the messages of another namespace.
template <class Traits, Message T, class Options = TextWriteOptions>
  requires requires(const T& message, const Options& options) { to_text(message, options); }
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const T& message) {
  return stream << to_text(message, Options{.single_line = true});
}

}  // namespace tfmem::inline TFMEM_RELEASE
