#pragma once

// How each type of field stands on the wire.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "tfmem/detail/binary/map_entry.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/traits.hpp"
#include "tfmem/detail/wire/tag.hpp"
#include "tfmem/detail/wire/varint.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

constexpr WireType wire_type_for(FieldType type) {
  switch (type) {
    case FieldType::fixed32:
    case FieldType::sfixed32:
    case FieldType::float32:
      return WireType::fixed32;
    case FieldType::fixed64:
    case FieldType::sfixed64:
    case FieldType::float64:
      return WireType::fixed64;
    default:
      return is_numeric(type) ? WireType::varint : WireType::length_delimited;
  }
}

/// A list of numbers, which is read whether it arrives packed or not.
template <class F>
inline constexpr bool is_packable = F::shape == Shape::list && is_numeric(F::type);

template <class F, bool packed = F::packed>
inline constexpr std::uint32_t tag_for =
    make_tag(F::number, packed || F::shape == Shape::map ? WireType::length_delimited
                                                         : wire_type_for(F::type));

template <class F>
using TagOf = EncodedTag<tag_for<F>>;

template <class F>
inline constexpr bool must_be_utf8 = F::type == FieldType::string && F::check_utf8;

/// The message that one occurrence of a submessage, list or map of the kind `K` holds.
template <class K>
using InnerMessage = std::conditional_t<K::shape == Shape::map, MapEntry<K>, typename K::Value>;

/// The kinds of the two fields of an entry, in a map of the kind `K`.
template <class K>
using EntryKeyKind = KindOf<Field<MapEntry<K>, 0>>;
template <class K>
using EntryValueKind = KindOf<Field<MapEntry<K>, 1>>;

template <class K>
inline constexpr std::uint32_t key_tag = make_tag(1, wire_type_for(K::key_type));
template <class K>
inline constexpr std::uint32_t value_tag = make_tag(2, wire_type_for(K::type));

/// Whether a field with a closed enum can hold `value`.
template <class Enum>
constexpr bool is_named(Enum value) {
  for (const EnumValue& named : declaration_of<Enum>.values) {
    if (named.number == static_cast<std::int32_t>(value)) return true;
  }
  return false;
}

template <class F>
inline constexpr bool is_plain_number = F::shape == Shape::plain && is_numeric(F::type);

/// Whether the fields at `position` and before it are alternatives of one oneof. Such a run is read
/// and written as one choice.
template <class T, std::size_t position>
inline constexpr bool continues_oneof =
    position != 0 && position < field_count<T> &&
    fields_of<T>[position].part == fields_of<T>[position - 1].part;

/// The most alternatives that the straight-line pass tries, and that one choice of a writer has.
inline constexpr std::size_t longest_choice = 32;

/// `continues_oneof`, with each run cut into choices.
template <class T, std::size_t position>
inline constexpr bool continues_choice =
    position % longest_choice != 0 && continues_oneof<T, position>;

/// An alternative of a `WideVariant`. Each of those is rare, so it is read and written through a
/// table and takes as little code as it can.
template <class F>
inline constexpr bool is_wide_alternative = is_wide_variant<typename F::Member>;

/// A bool with a one-byte tag. Whether it is present is its value, and so is hard to predict; it is
/// read and written without a branch on that.
template <class F>
inline constexpr bool is_flag =
    F::shape == Shape::plain && F::type == FieldType::boolean && F::number < 16;

constexpr OneByte one_byte_in(FieldType type, bool is_first_field = false) {
  if (type == FieldType::boolean || type == FieldType::enumeration || type == FieldType::int32)
    return OneByte::mostly;
  // A first field tends to be an id or a key.
  return is_first_field ? OneByte::often : OneByte::rarely;
}

template <class F>
inline constexpr OneByte one_byte_for = one_byte_in(F::type, F::index == 0);

/// Types whose array in memory is what the packed kernels work on.
constexpr bool is_kernel_type(FieldType type) {
  return type == FieldType::int64 || type == FieldType::uint64;
}

template <FieldType type, class Value>
TFMEM_INLINE constexpr std::uint64_t to_wire(Value value) {
  if constexpr (type == FieldType::sint32 || type == FieldType::sint64) {
    return zigzag(static_cast<std::make_unsigned_t<Value>>(value));
  } else {
    return bits_of(value);
  }
}

template <FieldType type, class Value>
TFMEM_INLINE constexpr Value from_wire(std::uint64_t bits) {
  if constexpr (type == FieldType::sint32 || type == FieldType::sint64) {
    return static_cast<Value>(unzigzag(static_cast<std::make_unsigned_t<Value>>(bits)));
  } else if constexpr (type == FieldType::float32) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  } else if constexpr (type == FieldType::float64) {
    return std::bit_cast<double>(bits);
  } else {
    return static_cast<Value>(bits);
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
