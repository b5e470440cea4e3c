#pragma once

// Arithmetic for numbers that come from a file, and so may be anything.

#include <cstdint>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Adds to `sum`. Where the result does not fit, it stops at the nearer end and returns false.
constexpr bool add_saturating(std::int64_t& sum, std::int64_t amount) {
  const std::int64_t end = amount > 0 ? INT64_MAX : INT64_MIN;
  const bool fits = amount > 0 ? sum <= end - amount : sum >= end - amount;
  sum = fits ? sum + amount : end;
  return fits;
}

constexpr std::int64_t saturated_sum(std::int64_t left, std::int64_t right) {
  add_saturating(left, right);
  return left;
}

constexpr std::int64_t saturated_difference(std::int64_t left, std::int64_t right) {
  return right == INT64_MIN ? saturated_sum(saturated_sum(left, INT64_MAX), 1)
                            : saturated_sum(left, -right);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
