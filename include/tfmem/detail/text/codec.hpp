#pragma once

// The members of `Codec` for the text format.

#include <string>
#include <string_view>

#include "tfmem/core/codec.hpp"
#include "tfmem/detail/text/read.hpp"
#include "tfmem/detail/text/write.hpp"
#include "tfmem/detail/textual/parse.hpp"

namespace tfmem::inline TFMEM_RELEASE {

template <class T>
std::string Codec<T>::to_text(const T& message, const TextWriteOptions& options) {
  return detail::TextWriter::write<detail::uses_well_known<T>>(detail::descriptor_of<T>, &message,
                                                               options);
}

template <class T>
Result<void> Codec<T>::from_text(std::string_view text, T& message, const ParseOptions& options) {
  return detail::parse_into(&detail::TextParser::parse<detail::uses_well_known<T>>, text, message,
                            options);
}

}  // namespace tfmem::inline TFMEM_RELEASE
