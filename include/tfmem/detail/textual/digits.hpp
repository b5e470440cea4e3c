#pragma once

// Reading decimal integers, eight digits at a time.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/endian.hpp"
#include "tfmem/detail/print/integers.hpp"
#include "tfmem/detail/textual/characters.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The reverse of `spread_digits`.
TFMEM_INLINE constexpr std::uint64_t join_digits(std::uint64_t digits) {
  const std::uint64_t quarters = (digits * 10 + (digits >> 8)) & 0x00ff'00ff'00ff'00ff;
  const std::uint64_t halves = (quarters * 100 + (quarters >> 16)) & 0x0000'ffff'0000'ffff;
  return (halves * 10'000 + (halves >> 32)) & 0xffff'ffff;
}

struct DigitRun {
  const char* end;
  /// Exact for a run of up to `exact_digits`.
  std::uint64_t value;
};

inline constexpr std::size_t exact_digits = 19;

/// Reads the digits that stand in `text` from `at`, if any.
TFMEM_INLINE DigitRun read_digits(std::string_view text, const char* at) {
  std::uint64_t value = 0;
  for (;; at += 8) {
    const std::uint64_t digits = padded_word(text, at) ^ in_each_byte('0');
    const std::uint64_t others = (digits | (digits + in_each_byte(0x80 - 10))) & high_bits;
    if (others != 0) {
      const std::size_t count = leading_zero_bytes(others);
      return {at + count,
              value * powers_of_ten[count] + join_digits(digits << 8 << (56 - 8 * count))};
    }
    value = value * powers_of_ten[8] + join_digits(digits);
  }
}

/// Makes `value` one digit longer, unless it would pass 64 bits.
constexpr bool push_digit(std::uint64_t& value, unsigned digit, unsigned base) {
  if (value > (UINT64_MAX - digit) / base) return false;
  value = value * base + digit;
  return true;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
