#pragma once

// Reading a varint from an `Input`: inline for the fast path, and as a call for the rest.

#include <cstddef>
#include <cstdint>

#include "tfmem/core/attributes.hpp"
#include "tfmem/wire/input.hpp"
#include "tfmem/wire/tag.hpp"
#include "tfmem/wire/varint.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

TFMEM_COLD inline void fail_number(const char* at, const char* end, Input& input) {
  input.fail(end - at < 10 ? ErrorCode::truncated : ErrorCode::bad_varint, at);
}

/// Moves `at` past a number of `size` bytes, if that many are left before `end`.
TFMEM_INLINE bool advance(const char*& at, const char* end, Input& input, std::size_t size) {
  // As an integer, since it may lie past the buffer.
  const std::uintptr_t next = address_of(at) + size;
  if (next > address_of(end)) [[unlikely]] {
    fail_number(at, end, input);
    return false;
  }
  at = reinterpret_cast<const char*>(next);  // NOLINT(performance-no-int-to-ptr)
  return true;
}

/// Drops bits past the 64th, as libprotobuf does.
template <class Bits>
TFMEM_INLINE bool take_varint(const char*& at, const char* end, Input& input,
                              std::uint64_t& value) {
  const std::uint64_t word = input.word_at(at);
  const std::uint64_t stops = ~word & high_bits;
  if (stops != 0) [[likely]] {
    value = Bits::gather(first_varint_of(word));
    return advance(at, end, input, trailing_zeros(stops) / 8 + 1);
  }
  const std::uint64_t top = input.word_at(at + 8);
  value = Bits::gather(word) | varint_top_bits(top);
  if ((top & 0x8080) == 0x8080) [[unlikely]] {
    fail_number(at, end, input);
    return false;
  }
  // A branch, since a field this long is mostly a timestamp or mostly negative.
  return (top & 0x80) == 0 ? advance(at, end, input, 9) : advance(at, end, input, 10);
}

struct Parsed {
  /// Null on a failure.
  const char* end = nullptr;
  std::uint64_t value = 0;
};

TFMEM_NOINLINE inline Parsed read_varint(const char* at, const char* end, Input& input) {
  std::uint64_t value = 0;
  return take_varint<PortableBits>(at, end, input, value) ? Parsed{at, value} : Parsed{};
}

TFMEM_NOINLINE inline Parsed read_length(const char* at, const char* end, Input& input) {
  const Parsed length = read_varint(at, end, input);
  if (length.end == nullptr || (length.end - at <= 5 && length.value <= max_field_length))
    return length;
  input.fail(ErrorCode::bad_length, at);
  return {};
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
