#pragma once

// What is left of a field without its message, number and name. Code that is written for a kind
// is compiled once for all the fields that have it.

#include <cstddef>
#include <new>

#include "tfmem/detail/core/arena_memory.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/member_types.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The names mean what they do in `Field`, but the calls take the member, not the message.
template <class MemberType, class Traits, std::size_t alternative_index, FieldType value_type,
          FieldType map_key_type, bool is_closed, bool checks_utf8>
struct Kind {
  using Member = MemberType;
  using Value = typename Traits::Value;
  using Key = typename Traits::Key;

  static constexpr std::size_t alternative = alternative_index;
  static constexpr Shape shape = Traits::shape;
  static constexpr FieldType type = value_type;
  static constexpr FieldType key_type = map_key_type;
  static constexpr bool repeated = shape == Shape::list || shape == Shape::map;
  static constexpr bool boxed = Traits::boxed;
  static constexpr bool borrowed = Traits::borrowed;
  static constexpr bool closed_enum = is_closed;
  static constexpr bool check_utf8 = checks_utf8;

  TFMEM_INLINE static bool has(const Member& held) {
    if constexpr (shape == Shape::optional) {
      return held.has_value();
    } else if constexpr (shape == Shape::oneof) {
      return held.index() == alternative;
    } else if constexpr (repeated || !is_numeric(type)) {
      return !held.empty();
    } else {
      return bits_of(held) != 0;
    }
  }

  /// An optional field or an alternative must be present.
  template <class MaybeConst>
  TFMEM_INLINE static auto& get(MaybeConst& held) {
    if constexpr (shape == Shape::optional) {
      // The caller has tested it, and a second test would add to the code of every optional field.
      return *held;  // NOLINT(bugprone-unchecked-optional-access)
    } else if constexpr (shape != Shape::oneof) {
      return held;
    } else {
      return detail::alternative_of<alternative>(held);
    }
  }

  /// Gives an optional or oneof field a new value.
  TFMEM_INLINE static void emplace([[maybe_unused]] Member& held) {
    static_assert(
        !borrowed || repeated,
        "tfmem: this field's value has to be made in an arena; pass one to set or ensure");
    if constexpr (borrowed) {
      return;
    } else if constexpr (shape == Shape::oneof) {
      detail::select_alternative<alternative>(held);
    } else if constexpr (shape == Shape::optional) {
      held.emplace(NewValue<Value>());
    }
  }

  /// The same for a field that is `borrowed`. Gives the value.
  TFMEM_INLINE static Value& emplace(Member& held, ArenaMemory& arena) {
    auto* const value = ::new (arena.allocate_array<Value>(1)) Value(NewValue<Value>());
    if constexpr (shape == Shape::oneof) {
      held.template emplace<alternative>(value);
    } else {
      held = value;
    }
    return *value;
  }
};

/// Makes a member's field, or its whole oneof, absent. Strings and lists keep their capacity.
template <class Member>
TFMEM_INLINE void clear_member(Member& held) {
  if constexpr (is_variant<Member>) {
    if (held.index() != 0) held.template emplace<0>();
  } else if constexpr (MemberTraits<Member>::shape == Shape::optional) {
    held.reset();
  } else if constexpr (requires { held.clear(); }) {
    // The hint saves a jump for each list that is already empty.
    if (MemberTraits<Member>::shape != Shape::list || TFMEM_RARELY(!held.empty())) held.clear();
  } else {
    held = {};
  }
}

template <class F>
struct KindInside {
  using Found = typename F::Kind;
};

template <class F>
using KindOf = typename KindInside<F>::Found;

}  // namespace tfmem::inline TFMEM_RELEASE::detail
