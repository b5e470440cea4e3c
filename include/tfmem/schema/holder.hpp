#pragma once

// Passing a pointer, an optional or a `Result` in place of its message is a common slip. The
// commonest calls have an overload for it, whose one error says what to do.

#include "tfmem/detail/schema/holder.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A type that is no message itself, but whose `*` gives a message or a `View`.
template <class T>
concept MessageHolder = detail::HoldsMessageOrView<T>;

/// Any `MessageHolder` converts to this, and the conversion does not compile. As a parameter, it
/// lets a program's own overload for a pointer or an optional be preferred.
struct RefusedHolder {
  template <MessageHolder T>
  RefusedHolder(const T&) {
    detail::refuse_holder<T>();
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE
