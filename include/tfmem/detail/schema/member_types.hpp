#pragma once

// Which C++ types can hold which protobuf fields.

#include <bit>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/byte_ranges.hpp"
#include "tfmem/schema/borrowed_box.hpp"
#include "tfmem/schema/borrowed_map.hpp"
#include "tfmem/schema/box.hpp"
#include "tfmem/schema/declare.hpp"
#include "tfmem/schema/wide_variant.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <Shape member_shape, class ValueType, class KeyType = void, bool in_box = false>
struct Holds {
  static constexpr Shape shape = member_shape;
  static constexpr bool boxed = in_box;
  static constexpr bool borrowed = false;
  using Value = ValueType;
  using Key = KeyType;
};

/// `Holds`, for a member that points to its values and does not own them.
template <Shape member_shape, class ValueType, class KeyType = void, bool in_box = false>
struct PointsTo : Holds<member_shape, ValueType, KeyType, in_box> {
  static constexpr bool borrowed = true;
};

template <class Member>
struct MemberTraits : Holds<Shape::plain, Member> {};
template <class Value>
struct MemberTraits<std::optional<Value>> : Holds<Shape::optional, Value> {};
template <class Value>
struct MemberTraits<Box<Value>> : Holds<Shape::optional, Value, void, true> {};
template <class Value>
  requires(!Byte<Value>)
struct MemberTraits<std::vector<Value>> : Holds<Shape::list, Value> {};
// Only the orders that match libprotobuf's deterministic output.
template <class Key, class Value, OneOf<std::less<Key>, std::less<>> Order>
struct MemberTraits<std::map<Key, Value, Order>> : Holds<Shape::map, Value, Key> {};

template <class Value>
struct MemberTraits<BorrowedBox<Value>> : PointsTo<Shape::optional, Value, void, true> {};
template <class Value>
  requires(!Byte<Value>)
struct MemberTraits<std::span<Value>> : PointsTo<Shape::list, std::remove_const_t<Value>> {};
template <class Key, class Value>
struct MemberTraits<BorrowedMap<Key, Value>> : PointsTo<Shape::map, Value, Key> {};

template <class T>
struct NewValue;

// A oneof is a `std::variant` or a `WideVariant`. Both have `index` and `emplace`, and what follows
// covers their differences.

template <class T>
inline constexpr bool is_wide_variant = false;
template <class List>
inline constexpr bool is_wide_variant<WideVariant<List>> = true;
template <class List>
inline constexpr bool is_wide_variant<BorrowedWideVariant<List>> = true;

template <class T>
inline constexpr bool is_variant = is_wide_variant<T>;
template <class... Types>
inline constexpr bool is_variant<std::variant<Types...>> = true;

/// How many fields a member holds as a oneof; 0 if it cannot be one.
template <class Member>
inline constexpr std::size_t alternative_count = 0;
template <class... Types>
inline constexpr std::size_t alternative_count<std::variant<std::monostate, Types...>> =
    sizeof...(Types);
template <class Member>
  requires is_wide_variant<Member>
inline constexpr std::size_t alternative_count<Member> = Member::Types::size - 1;

/// A variant that lost its value to an exception holds no field.
template <class Oneof>
TFMEM_INLINE bool holds_field(const Oneof& oneof) {
  return oneof.index() - 1 < alternative_count<Oneof>;
}

template <class Alternative>
struct AlternativeTraits : Holds<Shape::oneof, Alternative> {};
template <class Value>
struct AlternativeTraits<Box<Value>> : Holds<Shape::oneof, Value, void, true> {};
template <class Value>
struct AlternativeTraits<BorrowedBox<Value>> : PointsTo<Shape::oneof, Value, void, true> {};

template <class Oneof, std::size_t index>
struct TraitsAt : AlternativeTraits<std::variant_alternative_t<index, Oneof>> {};
template <class List, std::size_t index>
struct TraitsAt<WideVariant<List>, index>
    : Holds<Shape::oneof, typename TypeAt<List, index>::Found, void, true> {
  static_assert(!MemberTraits<typename TypeAt<List, index>::Found>::boxed,
                "tfmem: a WideVariant keeps its value on the heap, so leave out the Box");
};
template <class List, std::size_t index>
struct TraitsAt<BorrowedWideVariant<List>, index>
    : PointsTo<Shape::oneof, typename TypeAt<List, index>::Found, void, true> {};

/// The value at `index`, out of any box. Requires that the oneof holds it.
template <std::size_t index, class Oneof>
TFMEM_INLINE auto& alternative_of(Oneof& oneof) {
  if (oneof.index() != index) TFMEM_UNREACHABLE();
  if constexpr (is_wide_variant<std::remove_const_t<Oneof>>) {
    return *oneof.template get_if<index>();
  } else if constexpr (TraitsAt<std::remove_const_t<Oneof>, index>::boxed) {
    return **std::get_if<index>(&oneof);
  } else {
    return *std::get_if<index>(&oneof);
  }
}

/// Gives the oneof a new value at `index`.
template <std::size_t index, class Oneof>
TFMEM_INLINE void select_alternative(Oneof& oneof) {
  using Value = typename TraitsAt<Oneof, index>::Value;
  if constexpr (is_wide_variant<Oneof>) {
    oneof.template emplace<index>();
  } else if constexpr (TraitsAt<Oneof, index>::boxed) {
    // The box is made first, so that a failed allocation cannot leave the variant valueless.
    oneof.template emplace<index>(Box<Value>(Value{}));
  } else {
    oneof.template emplace<index>(NewValue<Value>());
  }
}

template <class Variant, class Test, std::size_t... indices>
TFMEM_INLINE bool test_any_index(const Variant& oneof, Test test, std::index_sequence<indices...>) {
  return ((oneof.index() == indices && test(*std::get_if<indices>(&oneof))) || ...);
}

/// Whether `test` accepts what the oneof holds, which may be `std::monostate` or a `Box`.
template <class Oneof, class Test>
TFMEM_INLINE bool test_alternative(const Oneof& oneof, Test test) {
  if constexpr (is_wide_variant<Oneof>) {
    return oneof.visit(test);
  } else {
    return detail::test_any_index(oneof, test,
                                  std::make_index_sequence<alternative_count<Oneof> + 1>{});
  }
}

template <class T>
inline constexpr bool is_bytes_member = false;
template <Byte Element>
inline constexpr bool is_bytes_member<std::vector<Element>> = true;
template <Byte Element>
inline constexpr bool is_bytes_member<std::span<const Element>> = true;

/// The type that a value has unless its field list says otherwise; `deduced` if it can have none.
template <class Value>
constexpr FieldType natural_type() {
  if constexpr (std::is_same_v<Value, bool>) {
    return FieldType::boolean;
  } else if constexpr (OneOf<Value, int, long, long long>) {
    return sizeof(Value) == 4 ? FieldType::int32 : FieldType::int64;
  } else if constexpr (OneOf<Value, unsigned, unsigned long, unsigned long long>) {
    return sizeof(Value) == 4 ? FieldType::uint32 : FieldType::uint64;
  } else if constexpr (OneOf<Value, float, double>) {
    return sizeof(Value) == 4 ? FieldType::float32 : FieldType::float64;
  } else if constexpr (OneOf<Value, std::string, std::string_view>) {
    return FieldType::string;
  } else if constexpr (is_bytes_member<Value>) {
    return FieldType::bytes;
  } else if constexpr (std::is_enum_v<Value>) {
    return FieldType::enumeration;
  } else if constexpr (std::is_class_v<Value> && MemberTraits<Value>::shape == Shape::plain) {
    return FieldType::message;
  } else {
    return FieldType::deduced;
  }
}

/// The type whose values `type` shares, as sint32 does int32's.
constexpr FieldType value_type_of(FieldType type) {
  switch (type) {
    case FieldType::sint32:
    case FieldType::sfixed32:
      return FieldType::int32;
    case FieldType::sint64:
    case FieldType::sfixed64:
      return FieldType::int64;
    case FieldType::fixed32:
      return FieldType::uint32;
    case FieldType::fixed64:
      return FieldType::uint64;
    default:
      return type;
  }
}

constexpr bool is_string_like(FieldType type) {
  return type == FieldType::string || type == FieldType::bytes;
}

/// Numbers, bools and enums: what a packed list can hold.
constexpr bool is_numeric(FieldType type) {
  return !is_string_like(type) && type != FieldType::message;
}

constexpr bool is_key_type(FieldType type) {
  return type == FieldType::string ||
         (is_numeric(type) && type != FieldType::float32 && type != FieldType::float64 &&
          type != FieldType::enumeration);
}

constexpr bool suits_field(const DefaultValue& value, Shape shape, FieldType type) {
  const bool is_floating = type == FieldType::float32 || type == FieldType::float64;
  return !value.is_declared ||
         ((shape == Shape::optional || shape == Shape::oneof) && type != FieldType::message &&
          value.is_text == is_string_like(type) && (is_floating || !value.is_floating));
}

template <class Value>
constexpr bool fits(FieldType declared) {
  constexpr FieldType natural = natural_type<Value>();
  return natural != FieldType::deduced &&
         (declared == FieldType::deduced || value_type_of(declared) == natural ||
          (declared == FieldType::bytes && natural == FieldType::string));
}

template <class Value>
constexpr FieldType resolve_type(FieldType declared) {
  return declared != FieldType::deduced && fits<Value>(declared) ? declared : natural_type<Value>();
}

/// Only an enum with a fixed 32-bit base can hold every number that an open enum may carry.
template <class T>
concept Int32Enum =
    std::is_same_v<std::underlying_type_t<T>, std::int32_t> && requires { T{std::int32_t{}}; };

template <class Value>
concept ValidIfEnum = !std::is_enum_v<Value> || (Int32Enum<Value> && Enumeration<Value>);

/// A number, bool or enum as an unsigned word. Floats go by their bits, so NaN equals itself and
/// -0.0 is not zero.
template <class Value>
TFMEM_INLINE constexpr std::uint64_t bits_of(Value value) {
  if constexpr (std::is_same_v<Value, float>) {
    return std::bit_cast<std::uint32_t>(value);
  } else if constexpr (std::is_same_v<Value, double>) {
    return std::bit_cast<std::uint64_t>(value);
  } else {
    return static_cast<std::uint64_t>(value);
  }
}

template <class MemberPointer>
struct Pointee;
template <class OwnerType, class MemberType>
struct Pointee<MemberType OwnerType::*> {
  using Owner = OwnerType;
  using Member = MemberType;
};

/// What a field holds: its member, or one alternative of it.
template <class Member, std::size_t alternative, std::size_t alternatives>
constexpr auto traits_of() {
  if constexpr (alternative == 0) {
    return MemberTraits<Member>{};
  } else {
    static_assert(alternative_count<Member> == alternatives,
                  "tfmem: a oneof is a std::variant of std::monostate and one type per "
                  "alternative, or a WideVariant of those types");
    return TraitsAt<Member, alternative>{};
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
