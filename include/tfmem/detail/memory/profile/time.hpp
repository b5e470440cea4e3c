#pragma once

#include <compare>
#include <cstdint>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Picoseconds since the epoch would overflow 64 bits.
struct ProfileTime {
  std::int64_t micros = 0;
  /// From 0 up to a million.
  std::int32_t picos = 0;

  auto operator<=>(const ProfileTime&) const = default;
};

inline ProfileTime time_of(std::int64_t line_ns, std::int64_t offset_ps,
                           std::int64_t duration_ps = 0) {
  constexpr std::int64_t million = 1'000'000;
  // Three microseconds are moved into the remainders, which keeps their sum positive.
  const std::int64_t picos =
      3 * million + line_ns % 1000 * 1000 + offset_ps % million + duration_ps % million;
  return {line_ns / 1000 + offset_ps / million + duration_ps / million + picos / million - 3,
          static_cast<std::int32_t>(picos % million)};
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
