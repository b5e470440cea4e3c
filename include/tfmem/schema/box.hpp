#pragma once

#include <optional>
#include <type_traits>
#include <utility>

#include "tfmem/core/version.hpp"
#include "tfmem/detail/core/failure.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A `std::optional<T>` whose value is on the heap, so that a message can contain its own type.
/// Copies are deep. A box that was moved from is empty. Copying, comparing and destroying a
/// chain of boxes take stack for each level.
template <class T>
class Box {
 public:
  using value_type = T;

  constexpr Box() noexcept = default;
  constexpr Box(std::nullopt_t) noexcept {}
  Box(const T& value) : value_(new T(value)) {}
  Box(T&& value) : value_(new T(std::move(value))) {}
  Box(const Box& other) : value_(other ? new T(*other) : nullptr) {}
  Box(Box&& other) noexcept : value_(std::exchange(other.value_, nullptr)) {}
  Box& operator=(Box other) noexcept {
    swap(other);
    return *this;
  }
  ~Box() { delete value_; }

  [[nodiscard]] bool has_value() const noexcept { return value_ != nullptr; }
  explicit operator bool() const noexcept { return has_value(); }

  /// Requires `has_value()`.
  const T& operator*() const noexcept { return *value_; }
  T& operator*() noexcept { return *value_; }
  const T* operator->() const noexcept { return value_; }
  T* operator->() noexcept { return value_; }

  /// Throws `std::bad_optional_access` on an empty box, or aborts where exceptions are off.
  template <class OnError = detail::OnBadAccess>
  [[nodiscard]] const T& value() const {
    if (value_ == nullptr) OnError::template raise<std::bad_optional_access>();
    return *value_;
  }
  template <class OnError = detail::OnBadAccess>
  [[nodiscard]] T& value() {
    return const_cast<T&>(std::as_const(*this).template value<OnError>());
  }
  [[nodiscard]] T value_or(T fallback) const { return value_ ? *value_ : std::move(fallback); }

  template <class... Arguments>
  T& emplace(Arguments&&... arguments) {
    if constexpr (std::is_constructible_v<T, Arguments...>) {
      delete std::exchange(value_, new T(std::forward<Arguments>(arguments)...));
    } else {
      // Clang before 16 initializes an aggregate only from braces.
      delete std::exchange(value_, new T{std::forward<Arguments>(arguments)...});
    }
    return *value_;
  }
  void reset() noexcept { delete std::exchange(value_, nullptr); }
  void swap(Box& other) noexcept { std::swap(value_, other.value_); }

  friend bool operator==(const Box& left, const Box& right) {
    return left && right ? *left == *right : left.has_value() == right.has_value();
  }
  friend bool operator==(const Box& box, const T& value) { return box && *box == value; }
  friend bool operator==(const Box& box, std::nullopt_t) noexcept { return !box; }

 private:
  T* value_ = nullptr;
};

}  // namespace tfmem::inline TFMEM_RELEASE
