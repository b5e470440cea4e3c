#pragma once

// The members of `Codec` for JSON.

#include <string>
#include <string_view>
#include <utility>

#include "tfmem/core/codec.hpp"
#include "tfmem/detail/json/read_forms.hpp"
#include "tfmem/detail/json/write_forms.hpp"
#include "tfmem/detail/textual/parse.hpp"

namespace tfmem::inline TFMEM_RELEASE {

template <class T>
Result<std::string> Codec<T>::to_json(const T& message, const JsonWriteOptions& options) {
  if (auto complete = check_complete(message, options.limits); !complete)
    return std::move(complete).error();
  return detail::write_json<detail::uses_well_known<T>>(detail::descriptor_of<T>, &message,
                                                        options);
}

template <class T>
Result<void> Codec<T>::from_json(std::string_view text, T& message, const ParseOptions& options) {
  return detail::parse_into(&detail::parse_json<detail::uses_well_known<T>>, text, message,
                            options);
}

}  // namespace tfmem::inline TFMEM_RELEASE
