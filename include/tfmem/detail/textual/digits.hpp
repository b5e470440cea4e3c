#pragma once

// Decimal integers, eight digits at a time.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/endian.hpp"
#include "tfmem/detail/textual/characters.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// What writing any one number may overwrite.
inline constexpr std::size_t number_room = 32;

inline constexpr std::uint32_t powers_of_ten[] = {
    1, 10, 100, 1'000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000};

/// The eight digits of a value below 10^8, one in each byte. The word is split into halves, then
/// quarters, then bytes, and each step divides all its lanes with one multiplication.
TFMEM_INLINE constexpr std::uint64_t spread_digits(std::uint64_t value) {
  const std::uint64_t halves = value / 10'000 | value % 10'000 << 32;
  const std::uint64_t hundreds = halves * 5243 >> 19 & 0x0000'007f'0000'007f;
  const std::uint64_t quarters = hundreds | (halves - hundreds * 100) << 16;
  const std::uint64_t tens = quarters * 103 >> 10 & 0x000f'000f'000f'000f;
  return tens | (quarters - tens * 10) << 8;
}

/// The reverse of `spread_digits`.
TFMEM_INLINE constexpr std::uint64_t join_digits(std::uint64_t digits) {
  const std::uint64_t quarters = (digits * 10 + (digits >> 8)) & 0x00ff'00ff'00ff'00ff;
  const std::uint64_t halves = (quarters * 100 + (quarters >> 16)) & 0x0000'ffff'0000'ffff;
  return (halves * 10'000 + (halves >> 32)) & 0xffff'ffff;
}

/// Writes a value below 10^8 with no leading zeros.
TFMEM_INLINE char* put_first_digits(char* at, std::uint64_t value) {
  const std::uint64_t digits = spread_digits(value);
  const std::size_t zeros = leading_zero_bytes(digits | std::uint64_t{1} << 56);
  store(at, (digits | in_each_byte('0')) >> 8 * zeros);
  return at + 8 - zeros;
}

TFMEM_INLINE char* put_eight_digits(char* at, std::uint64_t value) {
  store(at, spread_digits(value) | in_each_byte('0'));
  return at + 8;
}

/// Returns the number's end. May overwrite 20 bytes.
TFMEM_INLINE char* put_unsigned(char* at, std::uint64_t value) {
  constexpr std::uint64_t block = powers_of_ten[8];
  if (value < 10) {
    *at = static_cast<char>('0' + value);
    return at + 1;
  }
  if (value < block) return put_first_digits(at, value);
  const std::uint64_t upper = value / block;
  at = upper < block ? put_first_digits(at, upper)
                     : put_eight_digits(put_first_digits(at, upper / block), upper % block);
  return put_eight_digits(at, value % block);
}

/// The same, for a two's complement `bits` if `is_signed`.
TFMEM_INLINE char* put_integer(char* at, std::uint64_t bits, bool is_signed) {
  const bool negative = is_signed && bits >> 63 != 0;
  *at = '-';
  return put_unsigned(at + (negative ? 1 : 0), negative ? 0 - bits : bits);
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
