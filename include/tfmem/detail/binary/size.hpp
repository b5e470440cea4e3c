#pragma once

#include <cstddef>
#include <cstdint>

#include "tfmem/detail/binary/layout.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The size of `message`, without what lies more than `levels` submessages below it.
template <class T>
std::size_t message_size(const T& message, std::int64_t levels);

TFMEM_INLINE constexpr std::size_t with_length(std::size_t size) {
  return varint_size(size) + size;
}

/// The size of a value without its tag.
template <FieldType type, class Value>
TFMEM_INLINE std::size_t value_size([[maybe_unused]] const Value& value,
                                    [[maybe_unused]] std::int64_t levels) {
  if constexpr (type == FieldType::message) {
    return with_length(TFMEM_RARELY(levels <= 0) ? 0 : message_size(value, levels - 1));
  } else if constexpr (is_string_like(type)) {
    return with_length(value.size());
  } else if constexpr (wire_type_for(type) == WireType::varint) {
    return varint_size(to_wire<type>(value));
  } else {
    return sizeof value;
  }
}

/// The size of the values of a list or map of the kind `K`, without their tags.
template <class K>
std::size_t elements_size(const typename K::Member& elements, std::int64_t levels) {
  std::size_t size = 0;
  for (const typename K::Member::value_type& element : elements) {
    if constexpr (K::shape == Shape::map) {
      size += with_length(2 + value_size<K::key_type>(element.first, levels) +
                          value_size<K::type>(element.second, levels));
    } else {
      size += value_size<K::type>(element, levels);
    }
  }
  return size;
}

template <class K, bool packed>
TFMEM_INLINE std::size_t field_size(const typename K::Member& member, std::size_t tag_size,
                                    std::int64_t levels) {
  if (!K::has(member)) return 0;
  if constexpr (!K::repeated) {
    return tag_size + value_size<K::type>(K::get(member), levels);
  } else {
    const std::size_t size = elements_size<K>(member, levels);
    return packed ? tag_size + with_length(size) : tag_size * member.size() + size;
  }
}

template <class T>
std::size_t message_size([[maybe_unused]] const T& message, [[maybe_unused]] std::int64_t levels) {
  std::size_t size = 0;
  all_fields<T>([&]<class F>(F) TFMEM_INLINE_LAMBDA {
    size += field_size<KindOf<F>, F::packed>(message.*F::member, TagOf<F>::size, levels);
    return true;
  });
  if constexpr (KeepsUnknownFields<T>) size += message.unknown_fields.bytes().size();
  return size;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
