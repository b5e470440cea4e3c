#pragma once

// Reading a number from an `Input`: inline for the fast path, and as a call for the rest.
//
// A `take` moves `at` past a number that ends by `end`. At one that is cut or too long it stays,
// and returns false.

#include <cstddef>
#include <cstdint>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/wire/input.hpp"
#include "tfmem/detail/wire/tag.hpp"
#include "tfmem/detail/wire/varint.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// `Build`, for a message with `read_padding` after it, whose loads need no test of the buffer's
/// end.
template <class Build>
struct Padded : Build {};

template <class Build>
inline constexpr bool is_padded = false;
template <class Build>
inline constexpr bool is_padded<Padded<Build>> = true;

template <class Build>
TFMEM_INLINE std::uint64_t word_at(const char* at, [[maybe_unused]] const auto& input) {
  if constexpr (is_padded<Build>) {
    TFMEM_ASSERT(input.end() - at >= 8);
    return load<std::uint64_t>(at);
  } else {
    return input.word_at(at);
  }
}

TFMEM_INLINE bool take_bytes(const char*& at, const char* end, std::size_t size) {
  // As an integer, since it may lie past the buffer.
  const std::uintptr_t next = reinterpret_cast<std::uintptr_t>(at) + size;
  if (TFMEM_RARELY(next > reinterpret_cast<std::uintptr_t>(end))) return false;
  at = reinterpret_cast<const char*>(next);  // NOLINT(performance-no-int-to-ptr)
  return true;
}

/// Takes only a varint of one byte.
template <class Word>
TFMEM_INLINE bool take_small_varint(const char*& at, const char* end, Word& value) {
  if (TFMEM_RARELY(at >= end) || TFMEM_RARELY(byte_at(at) >= 0x80)) return false;
  value = byte_at(at++);
  return true;
}

/// Takes only a varint from -128 to -1, which has ten bytes. Requires that it has more than one.
template <class Word>
TFMEM_INLINE bool take_small_negative(const char*& at, const char* end, Word& value) {
  if (TFMEM_RARELY(end - at < 10) || TFMEM_RARELY(load<std::uint64_t>(at + 1) != UINT64_MAX) ||
      TFMEM_RARELY(byte_at(at + 9) != 1))
    return false;
  value = static_cast<Word>(byte_at(at)) - 0x100;
  at += 10;
  return true;
}

/// Takes only a varint whose first eight bytes, `word`, all continue.
template <class Build, class Word>
TFMEM_INLINE bool take_long_varint(const char*& at, const char* end, const Input& input,
                                   std::uint64_t word, Word& value) {
  const std::uint64_t top = word_at<Build>(at + 8, input);
  // Branches, since a field this long is mostly a timestamp or mostly negative.
  if ((top & 0x80) == 0) {
    value = static_cast<Word>(Build::gather(word) | top << 56);
    return take_bytes(at, end, 9);
  }
  value = static_cast<Word>(Build::gather(word) | varint_top_bits(top));
  return !TFMEM_RARELY((top & 0x8000) != 0) && take_bytes(at, end, 10);
}

struct Parsed {
  /// Null on a failure.
  const char* end = nullptr;
  std::uint64_t value = 0;
};

template <class Word>
TFMEM_INLINE bool take_parsed(const char*& at, Parsed parsed, Word& value) {
  if (parsed.end == nullptr) return false;
  at = parsed.end;
  value = static_cast<Word>(parsed.value);
  return true;
}

TFMEM_NOINLINE inline Parsed parse_long_varint(const char* at, const char* end,
                                               const Input& input) {
  std::uint64_t value = 0;
  return take_long_varint<PortableBuild>(at, end, input, load<std::uint64_t>(at), value)
             ? Parsed{at, value}
             : Parsed{};
}

/// Drops the bits that do not fit `Word`, as libprotobuf does.
template <class Build, class Word>
TFMEM_INLINE bool take_varint(const char*& at, const char* end, const Input& input, Word& value) {
  const std::uint64_t word = word_at<Build>(at, input);
  // The carry stops at the top bit of the varint's last byte.
  const std::uint64_t stop = (word | ~high_bits) + 1;
  if (stop != 0) [[likely]] {
    const std::size_t last_bit = trailing_zeros(stop);
    value = static_cast<Word>(Build::gather(word & ((std::uint64_t{1} << last_bit) - 1)));
    return take_bytes(at, end, last_bit / 8 + 1);
  }
  if constexpr (is_padded<Build>) {
    return take_long_varint<Build>(at, end, input, word, value);
  } else {
    return take_parsed(at, parse_long_varint(at, end, input), value);
  }
}

TFMEM_NOINLINE inline Parsed parse_varint(const char* at, const char* end, const Input& input) {
  std::uint64_t value = 0;
  const bool is_whole =
      take_small_negative(at, end, value) || take_varint<PortableBuild>(at, end, input, value);
  return is_whole ? Parsed{at, value} : Parsed{};
}

/// The end of the tag `expected` if it stands at `at` in its shortest form, or else `at`.
TFMEM_NOINLINE inline const char* after_long_tag(const char* at, const char* end,
                                                 std::uint32_t expected) {
  const char* next = at;
  for (; expected >= 0x80; expected >>= 7) {
    if (next == end || byte_at(next) != (0x80 | (expected & 0x7f))) return at;
    ++next;
  }
  return next != end && byte_at(next) == expected ? next + 1 : at;
}

/// Takes a varint that is known to be whole. A view's code has no `pext`, so that a branch for the
/// short ones pays.
template <class Build>
TFMEM_INLINE std::uint64_t take_checked_varint(const char*& at, const CheckedInput& input) {
  const std::uint64_t word = word_at<Build>(at, input);
  if ((word & 0x80) == 0) {
    ++at;
    return word & 0x7f;
  }
  if ((word & 0x8000) == 0) {
    at += 2;
    return (word & 0x7f) | (word >> 1 & 0x3f80);
  }
  const std::uint64_t stops = ~word & high_bits;
  if (stops != 0) [[likely]] {
    at += trailing_zeros(stops) / 8 + 1;
    return Build::gather(word & (stops - 1));
  }
  const std::uint64_t top = word_at<Build>(at + 8, input);
  at += 9 + (top >> 7 & 1);
  return Build::gather(word) | varint_top_bits(top);
}

/// Records why the number at `at` could not be taken.
TFMEM_COLD inline void fail_number(const char* at, const char* end, Input& input) {
  input.fail(end - at < 10 ? ErrorCode::truncated : ErrorCode::bad_varint, at);
}

TFMEM_INLINE void fail_number(const char*, const char*, CheckedInput&) { TFMEM_UNREACHABLE(); }

TFMEM_NOINLINE inline Parsed read_varint(const char* at, const char* end, Input& input) {
  std::uint64_t value = 0;
  if (take_varint<PortableBuild>(at, end, input, value)) return {at, value};
  fail_number(at, end, input);
  return {};
}

TFMEM_NOINLINE inline Parsed read_length(const char* at, const char* end, Input& input) {
  const Parsed length = read_varint(at, end, input);
  // Only an input that is itself past libprotobuf's limit may have a field that is.
  const auto input_size = static_cast<std::uint64_t>(input.end() - input.begin());
  const std::uint64_t longest = input_size > INT32_MAX ? input_size : max_field_length;
  if (length.end == nullptr ||
      (length.end - at <= std::ptrdiff_t{max_tag_size} && length.value <= longest))
    return length;
  input.fail(ErrorCode::bad_length, at);
  return {};
}

TFMEM_NOINLINE inline Parsed read_length(const char* at, const char*, CheckedInput input) {
  const std::uint64_t value = take_checked_varint<PortableBuild>(at, input);
  return {at, value};
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
