#pragma once

#include <cstddef>
#include <string_view>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// What TensorFlow writes in front of each record of a memory log.
inline constexpr std::string_view log_marker = "__LOG_MEMORY__";

/// Like `text.find(log_marker)`, but looks for a letter that is rare in logs, as `_` is not.
inline std::size_t find_log_marker(std::string_view text) {
  constexpr std::size_t rare = log_marker.find('Y');
  for (std::size_t at = text.find('Y', rare); at != std::string_view::npos;
       at = text.find('Y', at + 1)) {
    if (text.substr(at - rare).starts_with(log_marker)) return at - rare;
  }
  return std::string_view::npos;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
