#pragma once

// Decoding one value over an old one, which a message and a map entry both do.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/binary/guarded.hpp"
#include "tfmem/detail/binary/read_values.hpp"
#include "tfmem/detail/binary/scan.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class T>
struct Decoder;

/// Merges the message that is encoded in `bytes` into `message`.
template <class T>
bool merge_encoded(Guarded<T> message, std::string_view bytes, Input& input);

template <class Container>
TFMEM_INLINE void note_spare([[maybe_unused]] const Container& container,
                             [[maybe_unused]] Input& input) {
  if constexpr (requires { container.capacity(); }) {
    // Up to twice the size is no more than a growing container has anyway.
    constexpr std::size_t unit = sizeof(typename Container::value_type);
    const std::size_t capacity = container.capacity() * unit;
    if (TFMEM_RARELY(capacity > 2 * unit * container.size() + (unit == 1 ? 32 : 0)))
      input.note_spare(capacity);
  }
}

/// A submessage `is_piece` if an earlier part of the input began it.
template <class F, class R>
TFMEM_INLINE bool decode_value(R& reader, Guarded<typename F::Value> value,
                               [[maybe_unused]] bool is_piece = false) {
  using Value = typename F::Value;
  if constexpr (F::type == FieldType::message) {
    if (is_piece) [[unlikely]] {
      std::string_view body;
      return reader.enter(body) && reader.leave(merge_encoded(value, body, reader.input));
    }
    return descend<Scan<Decoder<Value>>, is_small<Value>>(reader, value);
  } else if constexpr (is_string_like(F::type)) {
    Value* const text = value.unlock(reader.input);
    if (text == nullptr || !read_string<F>(reader, *text)) return false;
    note_spare(*text, reader.input);
    return true;
  } else {
    std::uint64_t bits = 0;
    if (!read_number<F>(reader, bits)) return false;
    *value.unlock(reader.input) = from_wire<F::type, Value>(bits);
    return true;
  }
}

/// Adds a field that was read as a known one to the unknown fields of `message`, if it keeps any.
template <class T>
bool keep_as_unknown([[maybe_unused]] Guarded<T> message, [[maybe_unused]] const Token& token,
                     [[maybe_unused]] Input& input) {
  if constexpr (KeepsUnknownFields<T>) {
    UnknownFields* const unknown = message.unknown_fields().unlock(input);
    if (unknown == nullptr) return false;
    UnknownStore::of(*unknown).push(token);
  }
  return true;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
