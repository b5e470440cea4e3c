#pragma once

// What follows from the field lists of a message and of everything that it can contain.

#include <cstddef>
#include <type_traits>

#include "tfmem/detail/core/byte_ranges.hpp"
#include "tfmem/detail/schema/fields.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class... Types>
struct TypeSet : Type<Types>... {};

template <class... Seen, class... Fields>
auto operator+(TypeSet<Seen...> seen, FieldList<Fields...>);

/// Adds the messages that `F` leads to. Each is entered once, however many routes it has.
template <class... Seen, class T, std::size_t position>
auto operator+(TypeSet<Seen...> seen, Field<T, position>) {
  using Value = typename Field<T, position>::Value;
  if constexpr (!Message<Value> || std::is_base_of_v<Type<Value>, TypeSet<Seen...>>) {
    return seen;
  } else {
    return TypeSet<Seen..., Value>{} + FoldOf<Value>{};
  }
}

template <class... Seen, class... Fields>
auto operator+(TypeSet<Seen...> seen, FieldList<Fields...>) {
  return (seen + ... + Fields{});
}

/// The messages at any depth inside a `T`, which is one of them only if it is recursive.
template <class T>
using TypesBelow = decltype(TypeSet<>{} + FoldOf<T>{});

template <class Test, class... Fields>
constexpr bool any_field(FieldList<Fields...>) {
  return sum_of({0, std::size_t{Test::template accepts<Fields>}...}) != 0;
}

/// Whether `Test` accepts any field of a `T`, at any depth.
template <class Test, class T>
inline constexpr bool any_field_below = []<class... Below>(TypeSet<Below...>) {
  return sum_of({std::size_t{any_field<Test>(FieldsOf<T>{})},
                 std::size_t{any_field<Test>(FieldsOf<Below>{})}...}) != 0;
}(TypesBelow<T>{});

struct IsByteView {
  template <class F>
  static constexpr bool accepts = is_byte_view<typename F::Value> || is_byte_view<typename F::Key>;
};

/// Whether a decoded `T` can point into its input.
template <class T>
inline constexpr bool borrows = any_field_below<IsByteView, T>;

/// Whether a `T` can have a `Target` somewhere inside it.
template <class T, class Target>
inline constexpr bool can_contain = std::is_base_of_v<Type<Target>, TypesBelow<T>>;

template <class T>
inline constexpr bool is_recursive = can_contain<T, T>;

/// More than any tree of fields that is worth counting.
inline constexpr std::size_t unbounded_size = 1 << 20;

template <int levels, class... Fields>
constexpr std::size_t count_fields(FieldList<Fields...>);

/// The fields of a `T` and of each submessage below it, along every route; `unbounded_size` if they
/// go on for more than `levels`. A variable, so that each type is counted once at each level.
template <class T, int levels>
inline constexpr std::size_t fields_within = count_fields<levels>(FieldsOf<T>{});

template <int levels, class F>
constexpr std::size_t count_fields_from() {
  if constexpr (F::type != FieldType::message) {
    return 1;
  } else if constexpr (levels == 0) {
    return unbounded_size;
  } else {
    return 1 + fields_within<typename F::Value, levels - 1>;
  }
}

template <int levels, class... Fields>
constexpr std::size_t count_fields(FieldList<Fields...>) {
  const std::size_t count = sum_of({0, count_fields_from<levels, Fields>()...});
  return count < unbounded_size ? count : unbounded_size;
}

/// The size of a message's tree of fields. That of a recursive one is `unbounded_size`.
template <class T>
inline constexpr std::size_t tree_size = fields_within<T, 7>;

/// For the calls whose input is gone, or never held the value, by the time they return.
template <class T>
constexpr void require_owning() {
  static_assert(
      !borrows<T>,
      "tfmem: this message borrows from its input and would dangle; decode it from binary "
      "bytes that outlive it");
}

/// For the calls that take their input as `Range&&`.
template <class T, class Range>
constexpr void require_lasting_input() {
  if constexpr (!outlives_call<Range>) {
    require_owning<T>();
  }
}

/// What one value of `F` counts against `Limits::max_memory`, apart from its strings.
template <class F>
constexpr std::size_t heap_cost() {
  if constexpr (F::shape == Shape::map) {
    constexpr std::size_t tree_links = 4 * sizeof(void*);
    return sizeof(typename F::Member::value_type) + tree_links;
  } else {
    return F::shape == Shape::list || F::boxed ? sizeof(typename F::Value) : 0;
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
