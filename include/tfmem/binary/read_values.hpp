#pragma once

// Reading one number, one string or one packed run.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "tfmem/binary/layout.hpp"
#include "tfmem/core/ascii.hpp"
#include "tfmem/core/attributes.hpp"
#include "tfmem/core/bytes.hpp"
#include "tfmem/core/utf8.hpp"
#include "tfmem/wire/packed.hpp"
#include "tfmem/wire/reader.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <FieldType type, class R>
TFMEM_INLINE bool read_number(R& reader, std::uint64_t& bits) {
  if constexpr (is_mostly_small(type)) {
    return reader.small_varint(bits);
  } else {
    return reader.template number<wire_type_for(type)>(bits);
  }
}

TFMEM_NOINLINE inline bool check_utf8(std::string_view text, Input& input) {
  const std::size_t valid = valid_utf8_prefix(text);
  return valid == text.size() || input.fail(ErrorCode::invalid_utf8, text.data() + valid);
}

/// Reads a string or bytes field that will be kept as a `Value`, and copies it to `*value` unless
/// that is `nullptr`.
template <FieldType type, class Value, class R, class Pointer>
TFMEM_INLINE bool read_string(R& reader, [[maybe_unused]] Pointer value) {
  std::string_view bytes;
  if (!reader.payload(bytes)) return false;
  // Shorter strings fit in their object, which has been counted.
  if (!is_byte_view<Value> && bytes.size() >= 16) {
    if (!reader.input.charge(bytes.size(), bytes.data())) return false;
  }
  if constexpr (std::is_same_v<Pointer, std::string*>) {
    if (bytes.size() <= value->size()) [[likely]] {
      value->erase(bytes.size());
      const bool ascii = copy_is_ascii(bytes, value->data());
      return type == FieldType::bytes || ascii || check_utf8(bytes, reader.input);
    }
  }
  if constexpr (!std::is_null_pointer_v<Pointer>) assign_bytes(*value, bytes);
  return type == FieldType::bytes || is_ascii(bytes) || check_utf8(bytes, reader.input);
}

/// How many values a packed run holds, if it is well formed; never fewer than can be read from it.
template <FieldType type>
std::size_t packed_count(std::string_view run) {
  constexpr WireType wire_type = wire_type_for(type);
  if constexpr (wire_type == WireType::varint) {
    return count_varints(run);
  } else {
    return run.size() / (wire_type == WireType::fixed32 ? 4 : 8);
  }
}

/// Runs shorter than this are not worth a kernel's set-up.
inline constexpr std::size_t short_run = 8;

/// Passes the bits of each value of a packed run to `take`.
template <WireType wire_type, class Take>
bool read_packed_bits(std::string_view run, Input& input, Take take) {
  Reader<> reader{run.data(), run.data() + run.size(), input};
  if constexpr (wire_type == WireType::varint) {
    constexpr std::size_t batch_size = 256;
    std::uint64_t batch[batch_size];
    while (reader.left() >= short_run) {
      const Progress done = decode_varints({reader.at, reader.end}, batch, batch_size);
      if (done.values == 0) break;
      for (std::size_t i = 0; i < done.values; ++i) take(batch[i]);
      reader.at += done.bytes;
    }
  }
  while (!reader.done()) {
    std::uint64_t bits = 0;
    if (!reader.number<wire_type>(bits)) return false;
    take(bits);
  }
  return true;
}

/// Reads a packed run of `count` values into `list`, which has room for them from `next` on.
template <FieldType type, class List>
bool read_packed(std::string_view run, std::size_t count, List& list, std::size_t next,
                 Input& input) {
  if constexpr (is_kernel_type(type)) {
    const Progress done = decode_varints(run, list.data() + next, count);
    run.remove_prefix(done.bytes);
    next += done.values;
  }
  return read_packed_bits<wire_type_for(type)>(run, input, [&](std::uint64_t bits) {
    list[next++] = from_wire<type, typename List::value_type>(bits);
  });
}

/// How many length-delimited fields with this tag follow one another from `at`, where the first
/// one's tag has been read. Only a hint for reserving: it stops at anything unusual.
template <std::uint32_t tag>
TFMEM_INLINE std::size_t count_run(const char* at, const char* end, Input& input) {
  Reader<> reader{at, end, input};
  std::size_t count = 0;
  std::string_view body;
  do {
    ++count;
  } while (reader.payload(body) && reader.accept<tag>());
  return count;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
