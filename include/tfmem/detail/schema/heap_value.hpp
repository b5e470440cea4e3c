#pragma once

// Making a value on the heap, and reaching one whose type is known only by its index in a list.

#include <cstddef>
#include <type_traits>
#include <utility>
#include <variant>

#include "tfmem/core/version.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class T, class... Arguments>
TFMEM_INLINE T* make_new(Arguments&&... arguments) {
  if constexpr (std::is_constructible_v<T, Arguments...>) {
    return new T(std::forward<Arguments>(arguments)...);
  } else {
    // Clang before 16 initializes an aggregate only from braces.
    return new T{std::forward<Arguments>(arguments)...};
  }
}

/// What every empty box of a `T` reads as.
template <class T>
TFMEM_COLD const T& shared_blank() {
  static const T value{};
  return value;
}

/// What every empty `WideVariant` points to.
inline std::monostate shared_monostate;

struct WideAccess {
  /// The value of a wide variant, whose type its index gives.
  template <class Oneof>
  static const void* value(const Oneof& oneof) {
    return oneof.Oneof::WideValue::value_;
  }
};

template <std::size_t index, class T>
struct IndexedType {
  using Found = T;
};

template <class Indices, class... Types>
struct IndexedTypes;
template <std::size_t... indices, class... Types>
struct IndexedTypes<std::index_sequence<indices...>, Types...> : IndexedType<indices, Types>... {};

template <std::size_t index, class T>
IndexedType<index, T> indexed_type(const IndexedType<index, T>*);

/// The type at `index` in a class that derives from `IndexedTypes`. A class, so that the compiler
/// searches once for each index.
template <class List, std::size_t index>
struct TypeAt : decltype(detail::indexed_type<index>(static_cast<const List*>(nullptr))) {};

/// This is compiled for each type of a list. With the list in its name, the work would be
/// quadratic.
template <class T, class Returned, class Void, class Visit>
Returned visit_as(Void* value, Visit& visit) {
  auto& held = *static_cast<std::conditional_t<std::is_const_v<Void>, const T, T>*>(value);
  static_assert(std::is_same_v<decltype(visit(held)), Returned>,
                "tfmem: a visitor must give one type of result for every alternative");
  return visit(held);
}

/// Calls `visit` with `*value`, which has the type at `index` and is `const` if `Void` is.
template <class Returned, class Void, class Visit, class Indices, class... Types>
Returned visit_at(const IndexedTypes<Indices, Types...>*, std::size_t index, Void* value,
                  Visit& visit) {
  static constexpr Returned (*calls[])(Void*,
                                       Visit&) = {&visit_as<Types, Returned, Void, Visit>...};
  return calls[index](value, visit);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
