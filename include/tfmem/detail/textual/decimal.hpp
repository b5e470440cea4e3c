#pragma once

// Numbers with a point or an exponent. An integer is exact, a float is rounded once, and neither
// depends on the locale.

#include <cerrno>
#include <cfloat>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string_view>
#include <type_traits>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/textual/digits.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A number as it is written, without its sign. Each format decides which parts it demands.
struct Decimal {
  std::string_view whole{};
  std::string_view fraction{};
  bool has_point = false;
  /// Held to a size that is beyond the length of any input.
  std::int64_t exponent = 0;
  const char* end = nullptr;

  [[nodiscard]] bool has_leading_zero() const { return whole.size() > 1 && whole[0] == '0'; }
};

/// Reads as much of `digits.digits e±digits` as stands in `text` from `at`.
inline Decimal read_decimal(std::string_view text, const char* at) {
  const char* const end = text.data() + text.size();
  const auto next_is = [&](char wanted) { return at != end && to_lower(*at) == wanted; };
  const auto take_digits = [&] {
    const char* const start = at;
    at = read_digits(text, at).end;
    return std::string_view(start, static_cast<std::size_t>(at - start));
  };
  Decimal number{.whole = take_digits()};
  number.has_point = next_is('.');
  if (number.has_point) {
    ++at;
    number.fraction = take_digits();
  }
  number.end = at;
  if (!next_is('e')) return number;
  ++at;
  const std::int64_t sign = next_is('-') ? -1 : 1;
  if (next_is('-') || next_is('+')) ++at;
  for (const char digit : take_digits()) {
    constexpr std::int64_t vast = std::int64_t{1} << 56;
    if (sign * number.exponent < vast) {
      number.exponent = number.exponent * 10 + sign * (digit - '0');
    }
    number.end = at;
  }
  return number;
}

/// A `Decimal` as digits with no zero at either end, times a power of ten.
class Significand {
 public:
  explicit Significand(const Decimal& number)
      : whole_(number.whole), fraction_(number.fraction), size_(whole_.size() + fraction_.size()) {
    while (size_ != 0 && (*this)[size_ - 1] == '0') --size_;
    exponent_ = number.exponent + static_cast<std::int64_t>(whole_.size()) -
                static_cast<std::int64_t>(size_);
    for (; size_ != 0 && (*this)[0] == '0'; --size_) ++first_;
  }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::int64_t exponent() const { return size_ != 0 ? exponent_ : 0; }
  char operator[](std::size_t index) const {
    index += first_;
    return index < whole_.size() ? whole_[index] : fraction_[index - whole_.size()];
  }

  /// The digits alone as a number, if 64 bits hold it.
  [[nodiscard]] std::optional<std::uint64_t> value() const {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size_; ++i) {
      if (!push_digit(value, digit_value((*this)[i]), 10)) return std::nullopt;
    }
    return value;
  }

 private:
  std::string_view whole_;
  std::string_view fraction_;
  std::size_t first_ = 0;
  std::size_t size_;
  std::int64_t exponent_ = 0;
};

/// Empty unless the number is whole and fits.
inline std::optional<std::uint64_t> to_integer(const Decimal& number) {
  const Significand digits(number);
  std::optional<std::uint64_t> value = digits.value();
  if (!value || digits.exponent() < 0) return std::nullopt;
  for (std::int64_t i = 0; i < digits.exponent(); ++i) {
    if (!push_digit(*value, 0, 10)) return std::nullopt;
  }
  return value;
}

/// Has the C library do the rounding. It is given no decimal point, which is all that a locale
/// could change.
template <class Float>
TFMEM_NOINLINE Float round_exactly(const Significand& digits) {
  // No midpoint of two doubles has more digits, so beyond them it only matters that there are some.
  constexpr std::size_t most = 770;
  char text[most + 32];
  const std::size_t kept = digits.size() < most ? digits.size() : most;
  for (std::size_t i = 0; i < kept; ++i) text[i] = digits[i];
  if (kept < digits.size()) text[kept - 1] = '1';
  std::int64_t exponent = digits.exponent() + static_cast<std::int64_t>(digits.size() - kept);
  if (exponent > 9999 || exponent < -9999) exponent = exponent < 0 ? -9999 : 9999;
  text[kept] = 'e';
  *put_integer(text + kept + 1, static_cast<std::uint64_t>(exponent), true) = '\0';

  const int callers_errno = errno;
  Float value;
  if constexpr (std::is_same_v<Float, float>) {
    value = std::strtof(text, nullptr);
  } else {
    value = std::strtod(text, nullptr);
  }
  errno = callers_errno;
  return value;
}

/// The nearest `Float`, or infinity.
template <class Float>
Float to_float(const Decimal& number) {
#ifdef __cpp_lib_to_chars
  // The rest is for libraries that lack this, and for what it calls out of range.
  constexpr std::ptrdiff_t usual_size = 64;
  if (Float value = 0; number.end - number.whole.data() <= usual_size &&
                       std::from_chars(number.whole.data(), number.end, value).ec == std::errc()) {
    return value;
  }
#endif
  const Significand digits(number);
  if (digits.size() == 0) return 0;
  // Where both operands are exact, one multiplication or division rounds correctly.
  constexpr std::size_t exact_size = std::is_same_v<Float, float> ? 7 : 15;
  constexpr std::int64_t exact_exponent = std::is_same_v<Float, float> ? 10 : 22;
  const std::int64_t places = digits.exponent() < 0 ? -digits.exponent() : digits.exponent();
  if (FLT_EVAL_METHOD != 0 || digits.size() > exact_size || places > exact_exponent) {
    return round_exactly<Float>(digits);
  }
  Float scale = 1;
  for (std::int64_t i = 0; i < places; ++i) scale *= 10;
  const auto value = static_cast<Float>(digits.value().value_or(0));
  return digits.exponent() < 0 ? value / scale : value * scale;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
