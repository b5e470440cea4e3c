#pragma once

// Exact arithmetic on figures from files and from the command line.

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

namespace report {

/// Stops at the ends of the 64-bit range.
inline std::int64_t difference(std::int64_t left, std::int64_t right) {
  if (right > 0 && left < INT64_MIN + right) return INT64_MIN;
  if (right < 0 && left > INT64_MAX + right) return INT64_MAX;
  return left - right;
}

/// A number as it was typed, such as 1.5.
struct Decimal {
  std::string digits{};
  /// How many of `digits` follow the point.
  std::size_t places = 0;

  /// Rounded down, and `INT64_MAX` at most. `factor` is not negative.
  [[nodiscard]] std::int64_t times(std::int64_t factor) const {
    const std::size_t point = digits.size() - places;
    std::int64_t product = 0;
    for (std::size_t i = 0; i < point; ++i) {
      const int digit = digits[i] - '0';
      if (product > INT64_MAX / 10 || (digit != 0 && factor > (INT64_MAX - product * 10) / digit)) {
        return INT64_MAX;
      }
      product = product * 10 + digit * factor;
    }
    std::int64_t fraction = 0;
    for (std::size_t i = digits.size(); i > point; --i) {
      const int digit = digits[i - 1] - '0';
      fraction =
          digit * (factor / 10) + fraction / 10 + (fraction % 10 + digit * (factor % 10)) / 10;
    }
    return difference(product, -fraction);
  }
};

/// The position of an element in its list, and the number by which to order it.
struct Rank {
  std::uint64_t key = 0;
  std::size_t index = 0;
};

/// Smallest first. `std::sort` would be compiled anew for this.
inline void sort(std::vector<Rank>& ranks) {
  if (ranks.empty()) return;
  std::qsort(ranks.data(), ranks.size(), sizeof(Rank), [](const void* first, const void* second) {
    const Rank& left = *static_cast<const Rank*>(first);
    const Rank& right = *static_cast<const Rank*>(second);
    if (left.key != right.key) return left.key < right.key ? -1 : 1;
    return static_cast<int>(left.index > right.index) - static_cast<int>(left.index < right.index);
  });
}

}  // namespace report
