#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "tfmem/core/error.hpp"
#include "tfmem/detail/core/attributes.hpp"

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

namespace detail {

/// As a default argument, this spares each call a temporary.
inline constexpr Limits default_limits{};

constexpr std::size_t memory_limit(const Limits& limits, std::size_t input_size) {
  constexpr std::size_t factor = 32;
  constexpr std::size_t floor = std::size_t{256} << 20;
  if (TFMEM_RARELY(limits.max_memory.has_value())) return *limits.max_memory;
  if (!TFMEM_RARELY(input_size > floor / factor)) return floor;
  return input_size > unlimited / factor ? unlimited : input_size * factor;
}

TFMEM_COLD inline Error limit_error(ErrorCode code, const char* what, std::size_t limit,
                                    const char* unit_and_option) {
  Error error{.code = code};
  append_text(error.cause, what);
  append_number(error.cause, " exceeds the limit of ", limit);
  append_text(error.cause, unit_and_option);
  return error;
}

inline Error size_limit_error(std::size_t max_bytes) {
  return limit_error(ErrorCode::size_limit, "the size", max_bytes, " bytes (Limits::max_bytes)");
}

inline Error depth_limit_error(int max_depth) {
  return limit_error(ErrorCode::depth_limit, "nesting",
                     max_depth < 0 ? 0 : static_cast<std::size_t>(max_depth),
                     " levels (Limits::max_depth)");
}

inline Error memory_limit_error(std::size_t max_memory) {
  return limit_error(ErrorCode::memory_limit, "decoded memory", max_memory,
                     " bytes (Limits::max_memory)");
}

}  // namespace detail
}  // namespace tfmem::inline TFMEM_RELEASE
