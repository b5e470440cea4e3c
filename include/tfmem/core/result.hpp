#pragma once

#include <concepts>
#include <cstdlib>
#include <exception>
#include <new>
#include <string>
#include <type_traits>
#include <utility>

#include "tfmem/core/error.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/failure.hpp"
#include "tfmem/detail/core/temporary.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// What `Result::value()` throws when it holds an error.
class BadResultAccess : public std::exception {
 public:
  explicit BadResultAccess(Error error) : error_(std::move(error)), what_(error_.message()) {}

  [[nodiscard]] const char* what() const noexcept override { return what_.c_str(); }
  [[nodiscard]] const Error& error() const noexcept { return error_; }

 private:
  Error error_;
  std::string what_;
};

/// A `T`, or the `Error` that kept a call from making one. Reads like `std::expected<T, Error>`.
///
/// A call that returns one throws only `std::bad_alloc`, or what your own stream or callback
/// throws. After `std::bad_alloc` a message is valid, but its content is unspecified.
template <class T>
class [[nodiscard]] Result {
  /// A `const` temporary cannot be moved from, so it gives a copy where there is one.
  using ConstTemporary = std::conditional_t<std::is_copy_constructible_v<T>, T, const T&&>;

 public:
  using value_type = T;
  using error_type = Error;

  TFMEM_INLINE Result() : value_(), has_value_(true) {}
  Result(const Error& error) : has_value_(false) { detail::construct_error(&error_, error); }
  Result(Error&& error) noexcept : has_value_(false) {
    detail::construct_error(&error_, std::move(error));
  }

  template <class From = T>
    requires(!std::is_same_v<std::remove_cvref_t<From>, Result> &&
             !std::is_same_v<std::remove_cvref_t<From>, Error> && std::is_convertible_v<From, T>)
  Result(From&& value) : value_(std::forward<From>(value)), has_value_(true) {}

  template <class... Arguments>
  TFMEM_INLINE explicit Result(std::in_place_t, Arguments&&... arguments)
      : value_(std::forward<Arguments>(arguments)...), has_value_(true) {}

  Result(const Result& other)
    requires std::is_copy_constructible_v<T>
  {
    construct(other);
  }
  Result(Result&& other) noexcept { construct(std::move(other)); }
  Result& operator=(const Result& other)
    requires std::is_copy_constructible_v<T>
  {
    if (this != &other) *this = Result(other);
    return *this;
  }
  Result& operator=(Result&& other) noexcept {
    if (this != &other) {
      destroy();
      construct(std::move(other));
    }
    return *this;
  }
  /// Takes a copy first, since the error may be this result's own or part of its value.
  template <std::same_as<Error> From>
  Result& operator=(From error) noexcept {
    destroy();
    detail::construct_error(&error_, std::move(error));
    has_value_ = false;
    return *this;
  }
  TFMEM_INLINE ~Result() { destroy(); }

  [[nodiscard]] bool has_value() const noexcept { return has_value_; }
  explicit operator bool() const noexcept { return has_value_; }

  /// Throws `BadResultAccess` on an error, or aborts where exceptions are off. Callers never give
  /// `OnError`: it keeps the two apart in a program that has objects of both kinds.
  template <class OnError = detail::OnBadAccess>
  const T& value() const& {
    if (!has_value_) OnError::template raise<BadResultAccess>(error_);
    return value_;
  }
  template <class OnError = detail::OnBadAccess>
  T& value() & {
    return const_cast<T&>(std::as_const(*this).template value<OnError>());
  }
  /// Returns by value, so that a loop over `call().value().list` does not dangle.
  template <class OnError = detail::OnBadAccess>
  T value() && {
    return std::move(value<OnError>());
  }
  template <class OnError = detail::OnBadAccess>
  ConstTemporary value() const&& {
    return std::move(value<OnError>());
  }

  /// Requires `has_value()`, and aborts with the error's message otherwise.
  const T& operator*() const& noexcept TFMEM_LIFETIME_BOUND {
    if (!has_value_) detail::abort_with(error_);
    return value_;
  }
  T& operator*() & noexcept TFMEM_LIFETIME_BOUND { return const_cast<T&>(*std::as_const(*this)); }
  T operator*() && noexcept { return std::move(**this); }
  ConstTemporary operator*() const&& { return std::move(**this); }
  const T* operator->() const& noexcept { return &**this; }
  T* operator->() & noexcept { return &**this; }
  /// What `call()->member` names ends with the statement, so neither loop over it nor keep a
  /// reference to it. A member function that is refused on a temporary is refused here too.
  auto operator->() && noexcept TFMEM_LIFETIME_BOUND { return detail::arrow_of_temporary(**this); }
  auto operator->() const&& noexcept TFMEM_LIFETIME_BOUND {
    return detail::arrow_of_temporary(**this);
  }

  [[nodiscard]] T value_or(const T& fallback) const& { return has_value_ ? value_ : fallback; }
  [[nodiscard]] T value_or(T fallback) && {
    if (has_value_) return std::move(value_);
    return fallback;
  }

  /// Requires `!has_value()`, and aborts otherwise.
  [[nodiscard]] const Error& error() const& noexcept {
    if (has_value_) std::abort();
    return error_;
  }
  [[nodiscard]] Error& error() & noexcept {
    return const_cast<Error&>(std::as_const(*this).error());
  }
  /// Returns by value, as `value()` does.
  [[nodiscard]] TFMEM_COLD Error error() && noexcept { return std::move(error()); }

  friend bool operator==(const Result& result, const T& value) {
    return result.has_value_ && result.value_ == value;
  }

 private:
  template <class Other>
  void construct(Other&& other) {
    has_value_ = other.has_value_;
    if (has_value_) {
      ::new (static_cast<void*>(&value_)) T(std::forward<Other>(other).value_);
    } else {
      detail::construct_error(&error_, std::forward<Other>(other).error_);
    }
  }

  TFMEM_INLINE void destroy() noexcept {
    if (has_value_) [[likely]] {
      value_.~T();
    } else {
      detail::destroy_error(&error_);
    }
  }

  union {
    T value_;
    Error error_;
  };
  bool has_value_;
};

/// Success, or an `Error`.
template <>
class [[nodiscard]] Result<void> : Result<detail::Success> {
  using Base = Result<detail::Success>;

 public:
  using value_type = void;
  using error_type = Error;

  // Written out, because `= default` would have `return {}` fill the whole object with zeros.
  TFMEM_INLINE Result() noexcept {}  // NOLINT(modernize-use-equals-default)
  Result(const Error& error) : Base(error) {}
  Result(Error&& error) noexcept : Base(std::move(error)) {}

  using Base::error;
  using Base::has_value;
  using Base::operator bool;

  /// Throws `BadResultAccess` on an error, or aborts where exceptions are off.
  template <class OnError = detail::OnBadAccess>
  void value() const {
    Base::value<OnError>();
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE
