#pragma once

// Finding out whether a call's bytes live inside its message.

#include <type_traits>

#include "tfmem/core/bytes.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/traits.hpp"
#include "tfmem/schema/field.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class Held>
TFMEM_INLINE Bytes bytes_of(const Held& held) {
  if constexpr (std::is_same_v<Held, UnknownFields>) {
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

/// `Owns`, for a merge. That changes no element of a list, and searching them all would make
/// repeated merges quadratic; `Store` asks before it moves them.
struct OwnsOutsideLists : Owns {};

struct RepeatsBytes {
  template <class F>
  static constexpr bool accepts =
      F::boxed || F::shape == Shape::map || (F::repeated && !is_numeric(F::type));
};

/// Whether `any_bytes` can take longer as a `T` grows.
template <class T>
inline constexpr bool has_growing_bytes = any_field_below<RepeatsBytes, T>(FieldsOf<T>{});

template <class T, class Test, class... Fields>
bool any_bytes_in_fields(const T& message, Test test, FieldList<Fields...>);

/// Whether `test` accepts any string, bytes value or set of unknown fields in `value`, which is a
/// message or what `Field::get` gives.
template <class Value, class Test>
TFMEM_INLINE bool any_bytes(const Value& value, [[maybe_unused]] Test test) {
  if constexpr (Message<Value>) {
    return any_bytes_in_fields(value, test, FieldsOf<Value>{});
  } else if constexpr (ByteRange<Value>) {
    return test(value);
  } else if constexpr (std::is_same_v<Value, UnknownFields>) {
    return !value.empty() && test(value);
  } else if constexpr (requires { value.first; }) {
    return any_bytes(value.first, test) || any_bytes(value.second, test);
  } else if constexpr (std::is_class_v<Value>) {
    if constexpr (std::is_class_v<typename Value::value_type>) {
      for (const auto& element : value) {
        if (any_bytes(element, test)) return true;
      }
    }
    return false;
  } else {
    return false;
  }
}

template <class F, class Test>
TFMEM_INLINE bool any_bytes_in_field(const typename F::Owner& message, Test test) {
  if (F::shape == Shape::list && std::is_same_v<Test, OwnsOutsideLists>) return false;
  const bool has_value =
      (F::shape != Shape::optional && F::shape != Shape::oneof) || F::has(message);
  return has_value && any_bytes(F::get(message), test);
}

template <class T, class Test, class... Fields>
bool any_bytes_in_fields([[maybe_unused]] const T& message, [[maybe_unused]] Test test,
                         FieldList<Fields...>) {
  if constexpr (KeepsUnknownFields<T>) {
    if (any_bytes(message.unknown_fields, test)) return true;
  }
  return (any_bytes_in_field<Fields>(message, test) || ...);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
