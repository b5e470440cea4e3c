#pragma once

#include <optional>
#include <utility>

#include "tfmem/core/version.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/failure.hpp"
#include "tfmem/detail/schema/heap_value.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A `std::optional<T>` whose value is on the heap, so that a message can contain its own type.
/// Copies are deep. A box that was moved from is empty. Copying, comparing and destroying a
/// chain of boxes take stack for each level.
///
/// Unlike an optional's, `*` and `->` work on an empty box, which stands for `T{}`. So
/// `oneof.emplace<Box<T>>()` selects a `T{}`, as `oneof.emplace<T>()` does without the box. To its
/// own `==` and `value()`, such a box is still empty.
template <class T>
class Box {
 public:
  using value_type = T;

  constexpr Box() noexcept = default;
  constexpr Box(std::nullopt_t) noexcept {}
  Box(const T& value) : value_(new T(value)) {}
  Box(T&& value) : value_(new T(std::move(value))) {}
  Box(const Box& other) : value_(other ? new T(*other.value_) : nullptr) {}
  Box(Box&& other) noexcept : value_(std::exchange(other.value_, nullptr)) {}
  Box& operator=(Box other) noexcept {
    swap(other);
    return *this;
  }
  ~Box() { delete value_; }

  [[nodiscard]] bool has_value() const noexcept { return value_ != nullptr; }
  explicit operator bool() const noexcept { return has_value(); }

  /// An empty box gives a shared `T{}` if it is `const`, and otherwise comes to hold one.
  const T& operator*() const& TFMEM_LIFETIME_BOUND {
    return TFMEM_RARELY(value_ == nullptr) ? detail::shared_blank<T>() : *value_;
  }
  T& operator*() & TFMEM_LIFETIME_BOUND {
    return TFMEM_RARELY(value_ == nullptr) ? fill() : *value_;
  }
  /// Returns by value, so that a loop over `(*call().box).list` does not dangle.
  T operator*() && { return std::move(**this); }
  const T&& operator*() const&& { return std::move(**this); }
  const T* operator->() const TFMEM_LIFETIME_BOUND { return &**this; }
  T* operator->() TFMEM_LIFETIME_BOUND { return &**this; }

  /// Throws `std::bad_optional_access` on an empty box, or aborts where exceptions are off.
  template <class OnError = detail::OnBadAccess>
  [[nodiscard]] const T& value() const& {
    if (value_ == nullptr) OnError::template raise<std::bad_optional_access>();
    return *value_;
  }
  template <class OnError = detail::OnBadAccess>
  [[nodiscard]] T& value() & {
    return const_cast<T&>(std::as_const(*this).template value<OnError>());
  }
  template <class OnError = detail::OnBadAccess>
  [[nodiscard]] T value() && {
    return std::move(value<OnError>());
  }
  template <class OnError = detail::OnBadAccess>
  [[nodiscard]] const T&& value() const&& {
    return std::move(value<OnError>());
  }
  [[nodiscard]] T value_or(T fallback) const { return value_ ? *value_ : std::move(fallback); }

  template <class... Arguments>
  T& emplace(Arguments&&... arguments) {
    delete std::exchange(value_, detail::make_new<T>(std::forward<Arguments>(arguments)...));
    return *value_;
  }
  void reset() noexcept { delete std::exchange(value_, nullptr); }
  void swap(Box& other) noexcept { std::swap(value_, other.value_); }

  friend bool operator==(const Box& left, const Box& right) {
    return left && right ? *left.value_ == *right.value_ : left.has_value() == right.has_value();
  }
  friend bool operator==(const Box& box, const T& value) { return box && *box.value_ == value; }
  friend bool operator==(const Box& box, std::nullopt_t) noexcept { return !box; }

 private:
  TFMEM_COLD T& fill() { return emplace(); }

  T* value_ = nullptr;
};

}  // namespace tfmem::inline TFMEM_RELEASE
