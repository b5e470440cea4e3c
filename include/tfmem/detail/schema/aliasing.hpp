#pragma once

// Finding out whether a call's bytes live inside its message.

#include <type_traits>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/byte_ranges.hpp"
#include "tfmem/detail/schema/traits.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class Held>
TFMEM_INLINE Bytes bytes_of(const Held& held) {
  if constexpr (OneOf<Held, UnknownFields, BorrowedUnknownFields>) {
    return held.bytes();
  } else {
    return held;
  }
}

/// The test for storage that would take `address` with it if it changed. A view has none.
struct Owns {
  const void* address;

  template <class Held>
  TFMEM_INLINE bool operator()(const Held& held) const {
    return !is_byte_view<Held> && contains(bytes_of(held), address);
  }
};

/// `Owns`, in a time that does not grow with the message: it leaves out what a member keeps on the
/// heap, other than the bytes of a string.
struct OwnsDirectly : Owns {};

struct RepeatsBytes {
  template <class F>
  static constexpr bool accepts =
      F::boxed || F::shape == Shape::map || (F::repeated && !is_numeric(F::type));
};

/// Whether `any_bytes` can take longer as a `T` grows.
template <class T>
inline constexpr bool has_growing_bytes = any_field_below<RepeatsBytes, T>;

struct MayHoldBytes {
  template <class F>
  static constexpr bool accepts =
      leads_member<F> &&
      (F::shape == Shape::oneof || F::shape == Shape::map || !is_numeric(F::type));
};

template <class T, class Test, class... Members>
bool any_bytes_in_members(const T& message, Test test, FieldList<Members...>);

/// Whether `Test` has no need to look inside a `Value`.
template <class Value, class Test>
constexpr bool is_passed_over() {
  using Traits = MemberTraits<Value>;
  constexpr bool grows = Traits::boxed || is_wide_variant<Value> || Traits::shape == Shape::list ||
                         Traits::shape == Shape::map;
  constexpr bool cannot_own =
      std::is_base_of_v<Owns, Test> && std::is_trivially_destructible_v<Value>;
  return cannot_own || (grows && std::is_same_v<Test, OwnsDirectly>);
}

/// Whether `test` accepts any string, bytes value or set of unknown fields in `value`, which is a
/// message, one of its members or a value in one.
template <class Value, class Test>
TFMEM_INLINE bool any_bytes(const Value& value, [[maybe_unused]] Test test) {
  using Traits = MemberTraits<Value>;
  if constexpr (is_passed_over<Value, Test>()) {
    return false;
  } else if constexpr (Message<Value>) {
    return any_bytes_in_members(value, test, ListOf<Accepted<MayHoldBytes, Value>>{});
  } else if constexpr (ByteRange<Value>) {
    return test(value);
  } else if constexpr (OneOf<Value, UnknownFields, BorrowedUnknownFields>) {
    return !value.empty() && test(value);
  } else if constexpr (is_variant<Value>) {
    return detail::test_alternative(
        value, [test](const auto& held) TFMEM_INLINE_LAMBDA { return any_bytes(held, test); });
  } else if constexpr (Traits::shape == Shape::optional) {
    return value.has_value() && any_bytes(*value, test);
  } else if constexpr (Traits::shape == Shape::map) {
    for (const auto& entry : value) {
      if (any_bytes(entry.first, test) || any_bytes(entry.second, test)) return true;
    }
  } else if constexpr (Traits::shape == Shape::list && std::is_class_v<typename Traits::Value>) {
    for (const auto& element : value) {
      if (any_bytes(element, test)) return true;
    }
  }
  return false;
}

template <class T, class Test, class... Members>
bool any_bytes_in_members([[maybe_unused]] const T& message, [[maybe_unused]] Test test,
                          FieldList<Members...>) {
  bool found = false;
  if constexpr (KeepsUnknownFields<T>) found = any_bytes(message.unknown_fields, test);
  static_cast<void>(InTurn{(found = found || any_bytes(message.*Members::member, test))...});
  return found;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
