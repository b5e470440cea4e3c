#pragma once

// What follows from the field lists of a message and of everything that it can contain.

#include <cstddef>
#include <type_traits>

#include "tfmem/detail/core/byte_ranges.hpp"
#include "tfmem/detail/schema/search.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct IsByteView {
  template <class F>
  static constexpr bool accepts = is_byte_view<typename F::Value> || is_byte_view<typename F::Key>;
};

/// Whether a decoded `T` can point into its input.
template <class T>
inline constexpr bool borrows = any_field_below<IsByteView, T>;

template <class Target>
struct HoldsType {
  template <class F>
  static constexpr bool accepts = std::is_same_v<typename F::Value, Target>;
};

/// Whether a `T` can have the message `Target` somewhere inside it.
template <class T, class Target>
inline constexpr bool can_contain = Message<Target> && any_field_below<HoldsType<Target>, T>;

template <class T>
inline constexpr bool is_recursive = can_contain<T, T>;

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
