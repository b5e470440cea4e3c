#pragma once

// The member for a oneof of hundreds of fields, which a `std::variant` is too slow to compile for.
//
//   struct Kinds : tfmem::Alternatives<Click, Scroll, std::string> {};
//   tfmem::WideVariant<Kinds> kind;
//   kind.emplace<2>().lines = 3;
//   if (const Scroll* scroll = kind.get_if<2>()) use(*scroll);

#include <cstddef>
#include <type_traits>
#include <utility>
#include <variant>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/heap_value.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// The types of a `WideVariant`, which have the indexes from 1; 0 is `std::monostate`. Derive a
/// struct from it, so that the compiler has a short name for them.
template <class... Types>
struct Alternatives : detail::IndexedTypes<std::make_index_sequence<sizeof...(Types) + 1>,
                                           std::monostate, Types...> {
  /// How many indexes there are, with 0.
  static constexpr std::size_t size = sizeof...(Types) + 1;
};

/// What `WideVariant` and `BorrowedWideVariant` both have: an index, and the value at it.
template <class List>
class WideValue {
 public:
  using Types = List;
  template <std::size_t at>
  using Alternative = typename detail::TypeAt<List, at>::Found;

  [[nodiscard]] std::size_t index() const noexcept { return index_; }

  /// The value, or null if it has another index.
  template <std::size_t at>
  [[nodiscard]] TFMEM_INLINE Alternative<at>* get_if() noexcept TFMEM_LIFETIME_BOUND {
    return index_ == at ? static_cast<Alternative<at>*>(value_) : nullptr;
  }
  template <std::size_t at>
  [[nodiscard]] TFMEM_INLINE const Alternative<at>* get_if() const noexcept TFMEM_LIFETIME_BOUND {
    return index_ == at ? static_cast<const Alternative<at>*>(value_) : nullptr;
  }

  /// Calls `visitor` with the value. It must give one type of result for all of them.
  template <class Visitor>
  decltype(auto) visit(Visitor&& visitor) {
    using Returned = decltype(visitor(detail::shared_monostate));
    return detail::visit_at<Returned, void>(list, index_, value_, visitor);
  }
  template <class Visitor>
  decltype(auto) visit(Visitor&& visitor) const {
    using Returned = decltype(visitor(std::as_const(detail::shared_monostate)));
    return detail::visit_at<Returned, const void>(list, index_, value_, visitor);
  }

  friend bool operator==(const WideValue& left, const WideValue& right) {
    return left.index_ == right.index_ && left.visit([&]<class T>(const T& value) -> bool {
      return value == *static_cast<const T*>(right.value_);
    });
  }

 protected:
  friend struct detail::WideAccess;

  static constexpr const List* list = nullptr;

  std::size_t index_ = 0;
  void* value_ = &detail::shared_monostate;
};

/// Like a `std::variant` of `std::monostate` and the `Alternatives` in `List`, with its value on
/// the heap. So a message in it needs no `Box`, and may contain its parent. Copies are deep. One
/// that was moved from holds `std::monostate`, and one whose change throws keeps its value.
template <class List>
class WideVariant : public WideValue<List> {
  using Base = WideValue<List>;
  using Base::index_;
  using Base::value_;

 public:
  template <std::size_t at>
  using Alternative = typename Base::template Alternative<at>;

  constexpr WideVariant() noexcept = default;
  template <std::size_t at, class... Arguments>
  explicit WideVariant(std::in_place_index_t<at>, Arguments&&... arguments) {
    emplace<at>(std::forward<Arguments>(arguments)...);
  }
  WideVariant(const WideVariant& other) : Base() {
    if (other.index_ == 0) return;
    hold(other.index_, other.visit([]<class T>(const T& value) -> void* { return new T(value); }));
  }
  WideVariant(WideVariant&& other) noexcept { swap(other); }
  WideVariant& operator=(WideVariant other) noexcept {
    swap(other);
    return *this;
  }
  ~WideVariant() { hold(0, &detail::shared_monostate); }

  /// Replaces the value, which `arguments` may refer to.
  template <std::size_t at, class... Arguments>
  Alternative<at>& emplace(Arguments&&... arguments) TFMEM_LIFETIME_BOUND {
    if constexpr (at == 0) {
      static_cast<void>(std::monostate(arguments...));
      hold(0, &detail::shared_monostate);
    } else {
      hold(at, detail::make_new<Alternative<at>>(std::forward<Arguments>(arguments)...));
    }
    return *static_cast<Alternative<at>*>(value_);
  }

  void swap(WideVariant& other) noexcept {
    std::swap(index_, other.index_);
    std::swap(value_, other.value_);
  }

 private:
  /// Takes over `value`, and deletes the old one.
  TFMEM_NOINLINE void hold(std::size_t at, void* value) noexcept {
    if (index_ != 0) this->visit([](const auto& old) { delete &old; });
    index_ = at;
    value_ = value;
  }
};

/// A `WideVariant` that owns nothing: it points to a value in an `Arena` or of your own. A copy
/// points to the same value.
template <class List>
class BorrowedWideVariant : public WideValue<List> {
 public:
  /// Makes it hold `std::monostate`.
  template <std::size_t at>
    requires(at == 0)
  void emplace() noexcept {
    *this = {};
  }

  /// Points to `*value`, which must not be null.
  template <std::size_t at>
    requires(at != 0)
  void emplace(typename WideValue<List>::template Alternative<at>* value) noexcept {
    this->index_ = at;
    this->value_ = value;
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE
