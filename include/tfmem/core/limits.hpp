#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A value for `max_bytes` or `max_memory` that nothing reaches.
inline constexpr std::size_t unlimited = SIZE_MAX;

/// What one call may take, in any format.
struct Limits {
  /// The size of one message as it is read or written.
  std::size_t max_bytes = INT32_MAX;
  /// Levels of submessages, map entries and groups below the top message.
  int max_depth = 100;
  /// Bytes of strings, list elements and map entries that a decode may produce. When it is unset:
  /// 32 times the input or 256 MiB, whichever is larger.
  std::optional<std::size_t> max_memory{};
};

/// As a default argument, this spares each call a temporary.
inline constexpr Limits default_limits{};

}  // namespace tfmem::inline TFMEM_RELEASE
