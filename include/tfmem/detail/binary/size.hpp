#pragma once

#include <cstddef>

#include "tfmem/detail/binary/layout.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/traits.hpp"

namespace tfmem::inline TFMEM_RELEASE {
namespace detail {

template <class T, class... Fields>
std::size_t message_size(const T& message, FieldList<Fields...>);

TFMEM_INLINE constexpr std::size_t with_length(std::size_t size) {
  return varint_size(size) + size;
}

/// The size of a value without its tag.
template <FieldType type, class Value>
TFMEM_INLINE std::size_t value_size([[maybe_unused]] const Value& value) {
  if constexpr (type == FieldType::message) {
    return with_length(message_size(value, FieldsOf<Value>{}));
  } else if constexpr (is_string_like(type)) {
    return with_length(value.size());
  } else if constexpr (wire_type_for(type) == WireType::varint) {
    return varint_size(to_wire<type>(value));
  } else {
    return sizeof value;
  }
}

template <class F>
TFMEM_INLINE std::size_t field_size(const typename F::Owner& message) {
  constexpr std::size_t tag_size = EncodedTag<tag_for<F>>::size;
  if (!F::has(message)) return 0;
  const auto& held = F::get(message);
  if constexpr (!F::repeated) {
    return tag_size + value_size<F::type>(held);
  } else {
    std::size_t size = 0;
    for (const typename F::Member::value_type& element : held) {
      if constexpr (F::shape == Shape::map) {
        size += with_length(2 + value_size<F::key_type>(element.first) +
                            value_size<F::type>(element.second));
      } else {
        size += value_size<F::type>(element);
      }
    }
    return F::packed ? tag_size + with_length(size) : tag_size * held.size() + size;
  }
}

template <class T, class... Fields>
std::size_t message_size([[maybe_unused]] const T& message, FieldList<Fields...>) {
  std::size_t size = (field_size<Fields>(message) + ... + 0);
  if constexpr (KeepsUnknownFields<T>) size += message.unknown_fields.bytes().size();
  return size;
}

}  // namespace detail

/// The number of bytes that `encode` gives. Nothing is cached.
template <class T>
[[nodiscard]] std::size_t encoded_size(const T& message) {
  return detail::message_size(message, detail::FieldsOf<T>{});
}

}  // namespace tfmem::inline TFMEM_RELEASE
