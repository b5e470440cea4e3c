#pragma once

// Passing a pointer, an optional or a `Result` in place of its message is a common slip. The
// commonest calls have an overload for it, whose one error says what to do.

#include <type_traits>

#include "tfmem/core/forward.hpp"
#include "tfmem/schema/declare.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class T>
inline constexpr bool is_message_or_view = Message<T>;
template <class T>
inline constexpr bool is_message_or_view<View<T>> = true;

template <class T>
concept MessageHolder = !Message<T> && requires(const T& holder) {
  requires is_message_or_view<std::remove_cvref_t<decltype(*holder)>>;
};

/// Does not compile for a `MessageHolder`. `Returned` lets the caller compile without more errors.
template <class T, class Returned = void>
constexpr Returned refuse_holder() {
  // A failed concept would add a dozen lines about its requirements.
  constexpr bool is_holder = MessageHolder<T>;
  static_assert(
      !is_holder,
      "tfmem: this is a pointer, an optional or a Result; test it, and pass what it holds with *");
  return Returned();
}

/// A parameter for the same error. It needs a conversion, so a program's own overload for a pointer
/// or an optional is preferred to it.
struct RefusedHolder {
  template <MessageHolder T>
  RefusedHolder(const T&) {
    refuse_holder<T>();
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
