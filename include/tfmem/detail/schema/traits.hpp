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

struct IsBorrowed {
  template <class F>
  static constexpr bool accepts = [] {
    if constexpr (F::type == FieldType::message) {
      return F::borrowed || BorrowsUnknownFields<typename F::Value>;
    } else {
      return F::borrowed;
    }
  }();
};

/// Whether decoding a `T` needs an arena.
template <class T>
inline constexpr bool needs_arena = BorrowsUnknownFields<T> || any_field_below<IsBorrowed, T>;

template <class T>
constexpr void require_no_arena() {
  static_assert(!needs_arena<T>,
                "tfmem: this message does not own its lists, maps, boxes or unknown fields; read "
                "it with decode<T>(bytes, arena)");
}

// The check above goes through the whole schema, which a file with an `extern` `Codec` should be
// spared. So a call makes it only if the message `looks_borrowed`, and `Codec` otherwise.

template <class T>
inline constexpr bool looks_borrowed =
    std::is_trivially_destructible_v<T> || BorrowsUnknownFields<T> || any_own_field<IsBorrowed, T>;

template <class T>
constexpr void require_no_arena_in_call() {
  if constexpr (looks_borrowed<T>) require_no_arena<T>();
}

template <class T>
constexpr void require_no_arena_in_codec() {
  if constexpr (!looks_borrowed<T>) require_no_arena<T>();
}

struct PutsOwnerInArena {
  template <class F>
  static constexpr bool accepts = [] {
    if constexpr (F::shape == Shape::map) {
      return F::borrowed && !std::is_trivially_destructible_v<typename F::Member::value_type>;
    } else {
      return F::borrowed && !std::is_trivially_destructible_v<typename F::Value>;
    }
  }();
};

template <class T>
constexpr void require_fit_for_arena() {
  static_assert(!any_field_below<PutsOwnerInArena, T>,
                "tfmem: an arena runs no destructor, so what it holds must own nothing");
}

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
constexpr void require_no_borrowed_bytes() {
  static_assert(
      !borrows<T>,
      "tfmem: this message borrows from its input and would dangle; decode it from binary "
      "bytes that outlive it");
}

/// For the calls that fill a message from a source which they do not keep, and have no arena.
template <class T>
constexpr void require_owning() {
  if constexpr (needs_arena<T>) {
    require_no_arena<T>();
  } else {
    require_no_borrowed_bytes<T>();
  }
}

/// For the calls that take their input as `Range&&`.
template <class T, class Range>
constexpr void require_lasting_input() {
  if constexpr (!outlives_call<Range>) {
    require_no_borrowed_bytes<T>();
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
