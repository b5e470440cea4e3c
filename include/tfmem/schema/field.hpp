#pragma once

// One field of a message as a type, with one way to reach it whatever its shape.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/checks.hpp"
#include "tfmem/detail/schema/kind.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// The field of `T` that is `position`th in number order, as `for_each_field` passes it.
template <class T, std::size_t position>
class Field {
  static constexpr const detail::Entry& entry = detail::fields_of<T>[position];
  static constexpr const auto& declared =
      detail::part_at<entry.part>(detail::declaration_of<T>.parts);

 public:
  using Owner = T;
  static constexpr auto member = declared.member;
  using Member = typename detail::Pointee<std::remove_const_t<decltype(member)>>::Member;

 private:
  using Traits = decltype(detail::traits_of<Member, entry.alternative, declared.size>());

 public:
  /// A single value: the member, or what its optional, variant, list or map holds.
  using Value = typename Traits::Value;
  /// `void` unless the field is a map.
  using Key = typename Traits::Key;

  static constexpr std::size_t index = position;
  /// Which argument of `message` declares it. The alternatives of a oneof share theirs.
  static constexpr std::size_t part = entry.part;
  /// Its index in the variant of its oneof; 0 outside one.
  static constexpr std::size_t alternative = entry.alternative;
  static constexpr std::uint32_t number = entry.number;
  static constexpr std::string_view name = entry.name;
  /// The name of the oneof that it belongs to, if any.
  static constexpr std::string_view oneof = entry.oneof;
  static constexpr Shape shape = Traits::shape;
  static constexpr FieldType type = detail::resolve_type<Value>(entry.options.type);
  static constexpr FieldType key_type = detail::resolve_type<Key>(entry.options.key_type);
  static constexpr bool repeated = shape == Shape::list || shape == Shape::map;
  static constexpr bool packed =
      shape == Shape::list && detail::is_numeric(type) && entry.options.packed;
  /// Whether a `Box` or a `WideVariant` keeps the value on the heap.
  static constexpr bool boxed = Traits::boxed;
  /// Whether the member points to a list, a map or a boxed value that it does not own.
  static constexpr bool borrowed = Traits::borrowed;
  static constexpr bool deprecated = entry.options.deprecated;
  static constexpr bool closed_enum = entry.options.closed_enum;
  static constexpr bool check_utf8 = entry.options.check_utf8;
  static constexpr bool required = entry.options.required;
  static constexpr const DefaultValue& default_value = entry.options.default_value;

  /// Whether the field would be written.
  TFMEM_INLINE static bool has(const T& message) { return Kind::has(message.*member); }

  /// The value, or the whole list or map. An optional or oneof field requires `has(message)`.
  template <class MaybeConst>
  TFMEM_INLINE static auto& get(MaybeConst& message) {
    return Kind::get(message.*member);
  }

  /// Like `get`, but first makes an absent optional or oneof field present.
  TFMEM_INLINE static auto& ensure(T& message) {
    if (!has(message)) Kind::emplace(message.*member);
    return get(message);
  }

  /// Makes the field absent. Strings and lists keep their capacity.
  TFMEM_INLINE static void clear(T& message) {
    if (shape != Shape::oneof || has(message)) detail::clear_member(message.*member);
  }

 private:
  friend struct detail::KindInside<Field>;
  using Kind = detail::Kind<Member, Traits, alternative, type, key_type, closed_enum, check_utf8>;

  static_assert(
      requires(Member T::* own) { own = member; },
      "tfmem: a field's member belongs to another struct");
  static_assert(detail::part_with<T>(member) == part, "tfmem: two fields have the same member");
  static_assert(detail::fits<Value>(entry.options.type),
                "tfmem: the member's C++ type does not fit the field's type");
  static_assert(shape == Shape::map
                    ? detail::fits<Key>(entry.options.key_type) && detail::is_key_type(key_type)
                    : entry.options.key_type == FieldType::deduced,
                "tfmem: a map key must be an integer, bool or string that fits its key_type");
  static_assert(type != FieldType::message || Message<Value>,
                "tfmem: the member's type has no field list, and is no type that a field can have");
  static_assert(!Message<Value> || shape != Shape::plain,
                "tfmem: a submessage must be held in a std::optional or a tfmem::Box");
  static_assert(
      detail::ValidIfEnum<Value>,
      "tfmem: an enum needs the base type std::int32_t and a tfmem_schema with its names");
  static_assert(!closed_enum || (type == FieldType::enumeration && shape != Shape::plain),
                "tfmem: closed_enum is for an enum in an optional, a oneof, a list or a map");
  static_assert(!required || shape == Shape::optional,
                "tfmem: required is for a field in a std::optional or a tfmem::Box");
  static_assert(detail::suits_field(default_value, shape, type),
                "tfmem: default_value is for a number or a string in an optional or a oneof, and "
                "must be of its kind");
};

}  // namespace tfmem::inline TFMEM_RELEASE
