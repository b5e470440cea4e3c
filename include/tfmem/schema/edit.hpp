#pragma once

// Clearing and merging, which need no format.

#include <type_traits>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/edit.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Makes every field absent. Strings and lists keep their capacity.
template <Message T>
TFMEM_INLINE void clear(T& message) {
  detail::clear_message(message);
}

/// Protobuf's `MergeFrom`: present fields overwrite, lists append, submessages merge. The two
/// messages may be the same, or one may be part of the other.
template <Message T>
void merge(const T& from, T& into) {
  if constexpr (detail::needs_arena<T>) {
    static_assert(!detail::needs_arena<T>,
                  "tfmem: this message's lists cannot grow; decode the two messages' bytes as one");
  } else if (detail::is_recursive<T> || &from == &into) {
    detail::merge_distinct(T(from), into);
  } else {
    detail::merge_distinct(from, into);
  }
}

/// Clears the unknown fields of `message` and of every message inside it.
template <class T>
void discard_unknown_fields(T& message) {
  static_assert(!std::is_const_v<T>, "tfmem: this would change a message that is const");
  if constexpr (detail::KeepsUnknownFields<T>) message.unknown_fields.clear();
  detail::all_accepted<detail::HoldsMessages, T>([&]<class F>(F) {
    if (!F::has(message) || detail::is_empty_box<F>(message)) return true;
    detail::for_each_value<F>(F::get(message),
                              [](auto& inner) { tfmem::discard_unknown_fields(inner); });
    return true;
  });
}

/// A shared `T` with no field present.
template <class T>
const T& default_instance() {
  static const T instance = detail::blank<T>();
  return instance;
}

}  // namespace tfmem::inline TFMEM_RELEASE
