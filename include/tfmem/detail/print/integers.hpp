#pragma once

// Writing decimal integers, eight digits at a time.

#include <cstddef>
#include <cstdint>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/endian.hpp"
#include "tfmem/detail/core/string_search.hpp"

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

}  // namespace tfmem::inline TFMEM_RELEASE::detail
