#pragma once

// The error for a pointer, an optional or a `Result` that is passed in place of its message.

#include <type_traits>

#include "tfmem/core/forward.hpp"
#include "tfmem/schema/declare.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class T>
inline constexpr bool is_message_or_view = Message<T>;
template <class T>
inline constexpr bool is_message_or_view<View<T>> = true;

template <class T>
concept HoldsMessageOrView = !Message<T> && requires(const T& holder) {
  requires is_message_or_view<std::remove_cvref_t<decltype(*holder)>>;
};

/// Does not compile if `T` holds a message or a view. `Returned` lets the caller compile without
/// more errors.
template <class T, class Returned = void>
constexpr Returned refuse_holder() {
  // A failed concept would add a dozen lines about its requirements.
  constexpr bool is_holder = HoldsMessageOrView<T>;
  static_assert(
      !is_holder,
      "tfmem: this is a pointer, an optional or a Result; test it, and pass what it holds with *");
  return Returned();
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
