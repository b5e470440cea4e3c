#pragma once

#include <cstddef>
#include <string_view>

#include "tfmem/files/input_file.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The bytes ahead, once they hold `text` or number `most`, or the file ends. It asks for no more
/// than that, since a log may be a pipe that is still being written.
inline std::string_view peek_until(InputFile& file, std::string_view text, std::size_t most) {
  for (std::string_view ahead;;) {
    const std::size_t searched = ahead.size() > text.size() ? ahead.size() - text.size() : 0;
    const std::size_t wanted = ahead.size() + 1;
    ahead = file.peek(wanted);
    if (ahead.size() < wanted || ahead.size() >= most ||
        ahead.find(text, searched) != std::string_view::npos) {
      return ahead;
    }
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
