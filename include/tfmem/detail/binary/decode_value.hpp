#pragma once

// Decoding one value over an old one, which a message and a map entry both do.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "tfmem/detail/binary/guarded.hpp"
#include "tfmem/detail/binary/read_values.hpp"
#include "tfmem/detail/binary/scan.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class T>
struct Decoder;

/// Merges the message that is encoded in `bytes` into `message`.
template <class Build, class T>
bool merge_encoded(Guarded<T> message, std::string_view bytes, Input& input);

/// A growing container may have twice its size anyway, and 32 more bytes are too few to count.
template <class Container>
TFMEM_INLINE bool has_spare([[maybe_unused]] const Container& container) {
  if constexpr (requires { container.capacity(); }) {
    constexpr std::size_t unit = sizeof(typename Container::value_type);
    return container.capacity() * unit > 2 * unit * container.size() + 32;
  } else {
    return false;
  }
}

template <class Container>
TFMEM_INLINE void note_spare([[maybe_unused]] const Container& container,
                             [[maybe_unused]] Input& input) {
  if constexpr (requires { container.capacity(); }) {
    if (TFMEM_RARELY(has_spare(container)))
      input.note_spare(container.capacity() * sizeof(typename Container::value_type));
  }
}

/// A submessage `is_piece` if an earlier part of the input began it.
template <class K, class R>
TFMEM_INLINE bool decode_value(R& reader, Guarded<typename K::Value> value,
                               [[maybe_unused]] bool is_piece = false) {
  using Value = typename K::Value;
  if constexpr (K::type == FieldType::message) {
    if (is_piece) [[unlikely]] {
      std::string_view body;
      return reader.enter(body) && reader.leave(merge_encoded<FallbackIn<typename R::Build, Value>>(
                                       value, body, reader.input));
    }
    return descend<Scan<Decoder<Value>>, Value>(reader, value);
  } else if constexpr (is_string_like(K::type)) {
    Value* const text = value.unlock(reader.input);
    if (text == nullptr || !read_string<K>(reader, *text)) return false;
    note_spare(*text, reader.input);
    return true;
  } else {
    std::uint64_t bits = 0;
    if (!read_number<K>(reader, bits)) return false;
    *value.unlock(reader.input) = from_wire<K::type, Value>(bits);
    return true;
  }
}

/// The arena that these unknown fields grow in, or null for the heap.
template <class Fields>
TFMEM_INLINE ArenaMemory* arena_for([[maybe_unused]] const Input& input) {
  if constexpr (std::is_same_v<Fields, BorrowedUnknownFields>) {
    return &input.arena();
  } else {
    return nullptr;
  }
}

/// Adds a field that was read as a known one to a message's unknown fields.
template <class Fields>
bool keep_as_unknown(Guarded<Fields> fields, const Token& token, Input& input) {
  Fields* const unknown = fields.unlock(input);
  if (unknown != nullptr) UnknownBytes::of(*unknown).push(token, arena_for<Fields>(input));
  return unknown != nullptr;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
