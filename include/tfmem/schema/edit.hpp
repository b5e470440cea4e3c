#pragma once

// Clearing and merging, which need no format.

#include <type_traits>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/traits.hpp"
#include "tfmem/schema/field.hpp"

namespace tfmem::inline TFMEM_RELEASE {
namespace detail {

template <class T, class... Fields>
TFMEM_INLINE void clear_fields([[maybe_unused]] T& message, FieldList<Fields...>) {
  (Fields::clear(message), ...);
}

/// Requires that neither message is, or is part of, the other.
template <class T>
void merge_distinct(const T& from, T& into) {
  for_each_present_field(from, [&into]<class F>(F, const auto& source) {
    [[maybe_unused]] const bool is_new = !F::has(into);
    auto& target = F::ensure(into);
    if constexpr (F::shape == Shape::map) {
      for (const auto& [key, value] : source) target.insert_or_assign(key, value);
    } else if constexpr (F::shape == Shape::list) {
      target.insert(target.end(), source.begin(), source.end());
    } else if constexpr (F::type == FieldType::message) {
      // A new submessage starts with its members' initializers, which need not be zero.
      if (is_new) clear_fields(target, FieldsOf<typename F::Value>{});
      merge_distinct(source, target);
    } else {
      target = source;
    }
  });
  if constexpr (KeepsUnknownFields<T>) into.unknown_fields.append(from.unknown_fields);
}

}  // namespace detail

/// Makes every field absent. Strings and lists keep their capacity.
template <Message T>
TFMEM_INLINE void clear(T& message) {
  detail::clear_fields(message, detail::FieldsOf<T>{});
  if constexpr (detail::KeepsUnknownFields<T>) message.unknown_fields.clear();
}

/// Protobuf's `MergeFrom`: present fields overwrite, lists append, submessages merge. The two
/// messages may be the same, or one may be part of the other.
template <Message T>
void merge(const T& from, T& into) {
  if (detail::is_recursive<T> || &from == &into) {
    detail::merge_distinct(T(from), into);
  } else {
    detail::merge_distinct(from, into);
  }
}

/// Clears the unknown fields of `message` and of every message inside it.
template <class T>
void discard_unknown_fields(T& message) {
  if constexpr (detail::KeepsUnknownFields<T>) message.unknown_fields.clear();
  for_each_present_field(message, []<class F>(F, [[maybe_unused]] auto& held) {
    if constexpr (F::type == FieldType::message) {
      detail::for_each_value<F>(held, [](auto& inner) { discard_unknown_fields(inner); });
    }
  });
}

namespace detail {

/// Zero, empty, or a message with no field present, whatever its members' initializers say.
template <class Value>
Value blank() {
  Value value{};
  if constexpr (Message<Value>) clear(value);
  return value;
}

}  // namespace detail

/// A shared `T` with no field present.
template <class T>
const T& default_instance() {
  static const T instance = detail::blank<T>();
  return instance;
}

}  // namespace tfmem::inline TFMEM_RELEASE
