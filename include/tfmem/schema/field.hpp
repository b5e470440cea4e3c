#pragma once

// One field of a message as a type, with one way to reach it whatever its shape.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/fresh.hpp"
#include "tfmem/detail/schema/checks.hpp"
#include "tfmem/detail/schema/member_types.hpp"

namespace tfmem::inline TFMEM_RELEASE {
namespace detail {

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

template <class Member, std::size_t alternative, std::size_t alternatives>
constexpr auto traits_of() {
  if constexpr (alternative == 0) {
    return MemberTraits<Member>{};
  } else {
    static_assert(
        is_oneof_variant<Member, alternatives>,
        "tfmem: a oneof is a std::variant of std::monostate and one type per alternative");
    return AlternativeTraits<std::variant_alternative_t<alternative, Member>>{};
  }
}

}  // namespace detail

/// The field of `T` that is `position`th in number order, as `for_each_field` passes it.
template <class T, std::size_t position>
class Field {
  static constexpr const detail::Entry& entry = detail::fields_of<T>[position];
  static constexpr auto part = detail::part_at<entry.part>(detail::declaration_of<T>.parts);

 public:
  using Owner = T;
  static constexpr auto member = part.member;
  using Member = typename detail::Pointee<std::remove_const_t<decltype(member)>>::Member;

 private:
  using Traits = decltype(detail::traits_of<Member, entry.alternative, part.size>());

 public:
  /// A single value: the member, or what its optional, variant, list or map holds.
  using Value = typename Traits::Value;
  /// `void` unless the field is a map.
  using Key = typename Traits::Key;

  static constexpr std::size_t index = position;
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
  static constexpr bool boxed = Traits::boxed;
  static constexpr bool deprecated = entry.options.deprecated;
  static constexpr bool closed_enum = entry.options.closed_enum;
  static constexpr bool check_utf8 = entry.options.check_utf8;
  static constexpr const DefaultValue& default_value = entry.options.default_value;

  /// Whether the field would be written.
  TFMEM_INLINE static bool has(const T& message) {
    const Member& held = message.*member;
    if constexpr (shape == Shape::optional) {
      return held.has_value();
    } else if constexpr (shape == Shape::oneof) {
      const auto* const alternative = std::get_if<entry.alternative>(&held);
      if constexpr (boxed) {
        return alternative != nullptr && alternative->has_value();
      } else {
        return alternative != nullptr;
      }
    } else if constexpr (repeated || !detail::is_numeric(type)) {
      return !held.empty();
    } else {
      return detail::bits_of(held) != 0;
    }
  }

  /// The value, or the whole list or map. An optional or oneof field requires `has(message)`.
  template <class MaybeConst>
  TFMEM_INLINE static auto& get(MaybeConst& message) {
    auto& held = message.*member;
    if constexpr (shape == Shape::optional) {
      return *held;
    } else if constexpr (shape != Shape::oneof) {
      return held;
    } else if constexpr (boxed) {
      return *std::get<entry.alternative>(held);
    } else {
      return std::get<entry.alternative>(held);
    }
  }

  /// Like `get`, but first makes an absent optional or oneof field present.
  TFMEM_INLINE static auto& ensure(T& message) {
    if constexpr (shape == Shape::oneof) {
      // A box is made first, so that a failed allocation cannot leave the variant valueless.
      using Alternative = std::variant_alternative_t<entry.alternative, Member>;
      if (!has(message)) {
        (message.*member).template emplace<entry.alternative>(Alternative(Value{}));
      }
    } else if constexpr (shape == Shape::optional) {
      if (!has(message)) (message.*member).emplace(detail::Fresh<Value>());
    }
    return get(message);
  }

  /// Makes the field absent. Strings and lists keep their capacity.
  TFMEM_INLINE static void clear(T& message) {
    Member& held = message.*member;
    if constexpr (shape == Shape::optional) {
      held.reset();
    } else if constexpr (shape == Shape::oneof) {
      if (held.index() == entry.alternative) held.template emplace<0>();
    } else if constexpr (requires { held.clear(); }) {
      held.clear();
    } else {
      held = {};
    }
  }

 private:
  static constexpr bool is_valid_enum() {
    if constexpr (std::is_enum_v<Value>) {
      return detail::OpenEnum<Value> && Enumeration<Value>;
    } else {
      return true;
    }
  }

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
      is_valid_enum(),
      "tfmem: an enum needs the base type std::int32_t and a tfmem_schema with its names");
};

namespace detail {

template <class... Fields>
struct FieldList {};

template <class T, std::size_t... positions>
FieldList<Field<T, positions>...> list_fields(std::index_sequence<positions...>);

/// Every `Field` of `T`, in number order, for a function template to expand.
template <class T>
using FieldsOf = decltype(list_fields<T>(std::make_index_sequence<field_count<T>>{}));

template <class Visit, class... Fields>
TFMEM_INLINE constexpr void visit_fields([[maybe_unused]] Visit& visit, FieldList<Fields...>) {
  (visit(Fields{}), ...);
}

template <auto member, class F>
constexpr bool is_field_of_member() {
  if constexpr (std::is_same_v<const decltype(member), decltype(F::member)>) {
    return F::member == member && F::shape != Shape::oneof;
  } else {
    return false;
  }
}

template <auto member, class... Fields>
constexpr std::uint32_t find_number(FieldList<Fields...>) {
  constexpr std::uint32_t number =
      ((is_field_of_member<member, Fields>() ? Fields::number : 0U) + ... + 0U);
  static_assert(number != 0, "tfmem: this member is not in the field list, or is a whole oneof");
  return number;
}

}  // namespace detail

/// Calls `visit(field)` with each `Field` of `T`, in number order.
template <class T, class Visit>
TFMEM_INLINE constexpr void for_each_field(Visit&& visit) {
  detail::visit_fields(visit, detail::FieldsOf<T>{});
}

/// Calls `visit(field, value)` for each field that is present, with what `Field::get` gives.
template <class T, class Visit>
constexpr void for_each_present_field(T& message, Visit&& visit) {
  for_each_field<std::remove_const_t<T>>([&]<class F>(F field) {
    if (F::has(message)) visit(field, F::get(message));
  });
}

/// The number of the field that a member holds: `field_number<&MemoryStats::temp_memory_size>`.
template <auto member>
inline constexpr std::uint32_t field_number = detail::find_number<member>(
    detail::FieldsOf<typename detail::Pointee<decltype(member)>::Owner>{});

}  // namespace tfmem::inline TFMEM_RELEASE
