#pragma once

// Reading one number or one string.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "tfmem/core/bytes.hpp"
#include "tfmem/detail/binary/layout.hpp"
#include "tfmem/detail/core/ascii.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/endian.hpp"
#include "tfmem/detail/core/utf8.hpp"
#include "tfmem/detail/simd/kernel.hpp"
#include "tfmem/detail/wire/reader.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class K, class R>
TFMEM_INLINE bool read_number(R& reader, std::uint64_t& bits) {
  return reader.template number<wire_type_for(K::type), one_byte_in(K::type)>(bits);
}

TFMEM_NOINLINE inline bool check_utf8(std::string_view text, Input& input) {
  const std::size_t valid = valid_utf8_prefix(text);
  return valid == text.size() || input.fail(ErrorCode::invalid_utf8, text.data() + valid);
}

template <class K>
TFMEM_INLINE bool check_string(std::string_view bytes, Input& input) {
  return !must_be_utf8<K> || is_ascii(bytes) || check_utf8(bytes, input);
}

/// `copy_is_ascii` into a string of any size, for `bytes` that lie in `input`.
TFMEM_NOINLINE inline bool assign_is_ascii(std::string& value, std::string_view bytes,
                                           const Input& input) {
  constexpr std::string_view short_room = "fifteen letters";
  if (bytes.size() > short_room.size() || bytes.size() == value.size() ||
      value.capacity() < short_room.size()) {
    value.resize(bytes.size());
    return copy_is_ascii(bytes, value.data());
  }
  // A short string is grown to a constant size, overwritten by two words that may overlap, and cut:
  // none of that branches on its size.
  const std::size_t back = bytes.size() < 8 ? 0 : bytes.size() - 8;
  const std::uint64_t first = input.word_at(bytes.data());
  const std::uint64_t last = input.word_at(bytes.data() + back);
  value.clear();
  char* const to = value.append(short_room.data(), short_room.size()).data();
  store(to, first);
  store(to + back, last);
  value.erase(bytes.size());
  return (first_bytes_of(first | last, bytes.size() - back) & high_bits) == 0;
}

/// Reads the payload of a string or bytes field that will be kept as a `Value`.
template <class Value, class R>
TFMEM_INLINE bool read_payload(R& reader, std::string_view& bytes) {
  return reader.payload(bytes) && (is_byte_view<Value> || string_cost(bytes.size()) == 0 ||
                                   reader.input.charge(string_cost(bytes.size()), bytes.data()));
}

template <class K, class R, class Value>
TFMEM_INLINE bool read_string(R& reader, Value& value) {
  std::string_view bytes;
  if (!read_payload<Value>(reader, bytes)) return false;
  if constexpr (std::is_same_v<Value, std::string>) {
    const bool ascii = !wants_small_code && bytes.size() == value.size()
                           ? copy_is_ascii(bytes, value.data())
                           : assign_is_ascii(value, bytes, reader.input);
    return !must_be_utf8<K> || ascii || check_utf8(bytes, reader.input);
  } else {
    assign_bytes(value, bytes);
    return check_string<K>(bytes, reader.input);
  }
}

/// How many length-delimited fields with this tag follow one another from `at`, where the first
/// one's tag has been read. Only a hint for reserving: it stops at anything unusual.
inline std::size_t count_run(const char* at, const char* end, Input& input, std::uint32_t tag) {
  Reader<PortableBuild> reader{at, end, input};
  std::size_t count = 0;
  std::string_view body;
  do {
    ++count;
  } while (reader.payload(body) && reader.accept(tag));
  return count;
}

/// How many elements of `cost` bytes each a list should make room for, from the one at `at`, which
/// has been charged; or 0, and a failure, if they would pass the limit on memory.
TFMEM_NOINLINE inline std::size_t room_to_make(const char* at, const char* end, Input& input,
                                               std::uint32_t tag, std::size_t cost) {
  const std::size_t more =
      wire_type_of(tag) == WireType::length_delimited ? count_run(at, end, input, tag) : 1;
  const std::uint64_t bytes = std::uint64_t{more} * cost;
  const bool fits = bytes - cost <= input.memory_left() || input.fail(ErrorCode::memory_limit, at);
  return fits && input.reserve(bytes, at) ? more : 0;
}

/// The capacity for `more` elements after the first `filled`. It at least doubles, so that adding a
/// few at a time is linear.
constexpr std::size_t grown_capacity(std::size_t filled, std::size_t more) {
  return filled + (more > filled ? more : filled);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
