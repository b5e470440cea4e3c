#pragma once

#include <optional>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/failure.hpp"
#include "tfmem/detail/schema/heap_value.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A `Box` that owns nothing: a pointer to a value in an `Arena` or of your own, or to none. A copy
/// points to the same value.
template <class T>
class BorrowedBox {
 public:
  using value_type = T;

  constexpr BorrowedBox() noexcept = default;
  constexpr BorrowedBox(std::nullopt_t) noexcept {}
  constexpr BorrowedBox(T* value) noexcept : value_(value) {}

  [[nodiscard]] constexpr bool has_value() const noexcept { return value_ != nullptr; }
  constexpr explicit operator bool() const noexcept { return has_value(); }

  /// An empty box gives a shared `T{}` if it is `const`, as a `Box` does. Otherwise it aborts.
  const T& operator*() const {
    return TFMEM_RARELY(value_ == nullptr) ? detail::shared_blank<T>() : *value_;
  }
  T& operator*() noexcept {
    if (value_ == nullptr) detail::abort_with("an empty BorrowedBox has no value to change");
    return *value_;
  }
  const T* operator->() const { return &**this; }
  T* operator->() noexcept { return &**this; }

  constexpr void reset() noexcept { value_ = nullptr; }

 private:
  T* value_ = nullptr;
};

}  // namespace tfmem::inline TFMEM_RELEASE
