#pragma once

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "tfmem/detail/binary/layout.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Accepts each field but the later alternatives of a wide oneof, for which the first stands.
struct IsSizedApart {
  template <class F>
  static constexpr bool accepts = !is_wide_alternative<F> || leads_member<F>;
};

/// Its `of(message, levels)` is the size of `message`, without what lies more than `levels`
/// submessages below it.
template <class T, class Fields = ListOf<Accepted<IsSizedApart, T>>>
struct MessageSize;

TFMEM_INLINE constexpr std::size_t with_length(std::size_t size) {
  return varint_size(size) + size;
}

/// The size of a value without its tag.
template <FieldType type, class Value>
TFMEM_INLINE std::size_t value_size([[maybe_unused]] const Value& value,
                                    [[maybe_unused]] std::int64_t levels) {
  if constexpr (type == FieldType::message) {
    return with_length(TFMEM_RARELY(levels <= 0) ? 0 : MessageSize<Value>::of(value, levels - 1));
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
struct FieldSize {
  TFMEM_INLINE static std::size_t of(const typename K::Member& member, std::size_t tag_size,
                                     std::int64_t levels) {
    if (!K::has(member)) return 0;
    if constexpr (!K::repeated) {
      return tag_size + value_size<K::type>(K::get(member), levels);
    } else {
      const std::size_t size = elements_size<K>(member, levels);
      return packed ? tag_size + with_length(size) : tag_size * member.size() + size;
    }
  }
};

template <FieldType type, class Value>
std::size_t erased_size(const void* value, std::int64_t levels) {
  return value_size<type>(*static_cast<const Value*>(value), levels);
}

struct AlternativeSize {
  std::size_t (*of_value)(const void* value, std::int64_t levels) = nullptr;
  std::size_t of_tag = 0;
  std::size_t alternative = 0;
};

/// A row for each index of the wide oneof that has these fields.
template <class Alternatives>
inline constexpr auto alternative_sizes = []<class... Fields>(FieldList<Fields...>) {
  const AlternativeSize in_number_order[] = {{&erased_size<Fields::type, typename Fields::Value>,
                                              TagOf<Fields>::size, Fields::alternative}...};
  return by_alternative(in_number_order);
}(Alternatives{});

/// The size of the wide oneof that `F` leads.
template <class F>
struct WideSize {
  static std::size_t of(const typename F::Member& oneof, std::size_t, std::int64_t levels) {
    const AlternativeSize& row = alternative_sizes<AlternativesOf<F>>[oneof.index()];
    return oneof.index() == 0 ? 0 : row.of_tag + row.of_value(WideAccess::value(oneof), levels);
  }
};

template <class F>
using SizeFor =
    std::conditional_t<is_wide_alternative<F>, WideSize<F>, FieldSize<KindOf<F>, F::packed>>;

template <class T, class... Fields>
struct MessageSize<T, FieldList<Fields...>> {
  static std::size_t of([[maybe_unused]] const T& message, [[maybe_unused]] std::int64_t levels) {
    std::size_t size = 0;
    static_cast<void>(
        InTurn{(size += SizeFor<Fields>::of(message.*Fields::member, TagOf<Fields>::size, levels),
                true)...});
    if constexpr (KeepsUnknownFields<T>) size += message.unknown_fields.bytes().size();
    return size;
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
