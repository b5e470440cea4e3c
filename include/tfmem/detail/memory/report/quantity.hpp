#pragma once

// A size or a share as someone typed it. Its digits are kept, so that a limit is exact to the byte.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tfmem/detail/memory/saturating.hpp"
#include "tfmem/detail/textual/characters.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class Quantity {
 public:
  /// Takes `2GiB`, `1.5 GB`, `5%` or a whole number of bytes. A unit's case does not matter.
  static std::optional<Quantity> parse(std::string_view text) {
    const std::string_view whole = take_digits(text);
    const bool has_point = text.starts_with('.');
    text.remove_prefix(has_point ? 1 : 0);
    const std::string_view fraction = take_digits(text);
    std::string word(text);
    std::erase(word, ' ');
    std::ranges::transform(word, word.begin(), to_lower);
    const auto* const unit = std::ranges::find(units, word, &Unit::word);
    if (unit == std::end(units) || (whole.empty() && fraction.empty())) return std::nullopt;

    Quantity quantity;
    // Two zeros in front leave room to divide by 100.
    quantity.digits_.append("00").append(whole).append(fraction);
    quantity.places_ = fraction.size() + (word == "%" ? 2 : 0);
    quantity.unit_ = *unit;
    const bool is_zero = quantity.digits_.find_first_not_of('0') == std::string::npos;
    if (word.empty() && has_point && !is_zero) return std::nullopt;
    return quantity;
  }

  [[nodiscard]] bool is_share() const { return unit_.word == "%"; }
  [[nodiscard]] bool has_unit() const { return !unit_.word.empty(); }

  /// Rounded down, and `INT64_MAX` at most. A share is taken of `whole`, which is not negative.
  [[nodiscard]] std::int64_t bytes(std::int64_t whole) const {
    const std::int64_t factor = is_share() ? whole : unit_.bytes;
    const std::size_t point = digits_.size() - places_;
    std::int64_t product = 0;
    for (std::size_t i = 0; i < point; ++i) {
      const int digit = digits_[i] - '0';
      if (product > INT64_MAX / 10 || (digit != 0 && factor > (INT64_MAX - product * 10) / digit)) {
        return INT64_MAX;
      }
      product = product * 10 + digit * factor;
    }
    std::int64_t fraction = 0;
    for (std::size_t i = digits_.size(); i > point; --i) {
      const int digit = digits_[i - 1] - '0';
      fraction =
          digit * (factor / 10) + fraction / 10 + (fraction % 10 + digit * (factor % 10)) / 10;
    }
    return saturated_sum(product, fraction);
  }

 private:
  struct Unit {
    std::string_view word;
    std::int64_t bytes;
  };

  static constexpr Unit units[] = {
      {"", 1},          {"b", 1},          {"bytes", 1},          {"%", 0},
      {"kib", 1 << 10}, {"mib", 1 << 20},  {"gib", 1 << 30},      {"tib", 1LL << 40},
      {"kb", 1'000},    {"mb", 1'000'000}, {"gb", 1'000'000'000}, {"tb", 1'000'000'000'000},
  };

  static std::string_view take_digits(std::string_view& text) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return digits;
  }

  std::string digits_;
  /// How many of `digits_` follow the point.
  std::size_t places_ = 0;
  Unit unit_{};
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
