#pragma once

// Writing the values of float and double fields, in JSON and text.
//
// Apple's library has floating-point `std::to_chars` only from macOS 13.3. Every message's `<<`
// brings this header along, so that is the oldest deployment target for all of tfmem.

#include <bit>
#include <charconv>
#include <cstdint>
#include <limits>
#include <string_view>
#include <type_traits>

#include "tfmem/detail/print/integers.hpp"
#include "tfmem/detail/schema/number_types.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Writes a finite value as libprotobuf does: `%.6g` for a float and `%.15g` for a double, or, if
/// that would read back as another value, `%.9g` and `%.17g`. A subnormal float takes the long
/// form.
template <class Float>
char* put_float(char* at, Float value) {
  using Traits = std::numeric_limits<Float>;
  constexpr bool is_single = std::is_same_v<Float, float>;
  const Float magnitude = value < 0 ? -value : value;
  const bool is_fixed = magnitude == 0 || (magnitude >= static_cast<Float>(1e-4) &&
                                           magnitude < static_cast<Float>(is_single ? 1e6 : 1e15));
  // The shortest form that reads back says which precision is enough, and is mostly the result.
  char* const end =
      std::to_chars(at, at + number_room, value,
                    is_fixed ? std::chars_format::fixed : std::chars_format::scientific)
          .ptr;
  int digits = 0;
  for (const char* next = at; next != end && *next != 'e'; ++next) {
    digits += *next >= (digits == 0 ? '1' : '0') ? 1 : 0;
  }
  const bool is_subnormal = magnitude != 0 && magnitude < (Traits::min)();
  const bool is_short = digits <= Traits::digits10 && !(is_single && is_subnormal);
  if (is_short ? !is_subnormal : is_fixed && digits == Traits::max_digits10) return end;
  return std::to_chars(at, at + number_room, value, std::chars_format::general,
                       is_short ? Traits::digits10 : Traits::max_digits10)
      .ptr;
}

/// How a format writes the floats that are not finite.
struct FloatWords {
  std::string_view nan;
  std::string_view infinity;
  std::string_view negative_infinity;
};

/// May overwrite `number_room` bytes.
inline char* put_float_bits(char* at, FieldType type, std::uint64_t bits, const FloatWords& words) {
  const FloatLayout layout = float_layout(type);
  const std::uint64_t magnitude = bits & ~layout.sign;
  if (magnitude < layout.infinity) {
    return type == FieldType::float32
               ? put_float(at, std::bit_cast<float>(static_cast<std::uint32_t>(bits)))
               : put_float(at, std::bit_cast<double>(bits));
  }
  const std::string_view word = magnitude > layout.infinity ? words.nan
                                : magnitude == bits         ? words.infinity
                                                            : words.negative_infinity;
  return at + word.copy(at, word.size());
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
