#pragma once

// Several processes may write into one log. These facts about its writers hold both for its records
// and for its out-of-memory reports.

#include <cstddef>
#include <string_view>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The most processes that are followed in one log.
inline constexpr std::size_t max_processes = 4096;

inline constexpr const char* reversed_lines =
    "the log's lines are in reverse, with the newest first; save it with the oldest first, or "
    "pass it through `tac`";

/// The part of a launcher's tag that stays the same for one process. Ray's tag, such as
/// `train pid=7, ip=10.0.0.2`, begins with the task that the process is running at the time.
inline std::string_view identity_of(std::string_view tag) {
  const std::size_t pid = tag.rfind("pid=");
  return pid == std::string_view::npos ? tag : tag.substr(pid);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
