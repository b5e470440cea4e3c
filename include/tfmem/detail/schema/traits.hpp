#pragma once

// What follows from the field lists of a message and of everything that it can contain.

#include <cstddef>
#include <type_traits>

#include "tfmem/detail/core/byte_ranges.hpp"
#include "tfmem/detail/schema/fields.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct HoldsMessages {
  template <class F>
  static constexpr bool accepts = F::type == FieldType::message;
};

template <class T>
using MessageFields = Accepted<HoldsMessages, T>;

/// More than any tree of fields that is worth counting.
inline constexpr std::size_t unbounded_size = 1 << 20;

template <int levels, class... Fields>
constexpr std::size_t count_fields(std::size_t own, FieldList<Fields...>);

/// The fields of a `T` and of each submessage below it, along every route; `unbounded_size` if they
/// go on for more than `levels`. A variable, so that each type is counted once at each level.
template <class T, int levels>
inline constexpr std::size_t fields_within =
    count_fields<levels>(field_count<T>, ListOf<MessageFields<T>>{});

template <int levels, class... Fields>
constexpr std::size_t count_fields(std::size_t own, FieldList<Fields...>) {
  if constexpr (levels == 0) {
    return sizeof...(Fields) == 0 ? own : unbounded_size;
  } else {
    const std::size_t count = sum_of({own, fields_within<typename Fields::Value, levels - 1>...});
    return count < unbounded_size ? count : unbounded_size;
  }
}

/// The size of a message's tree of fields. That of a recursive one is `unbounded_size`.
template <class T>
inline constexpr std::size_t tree_size = fields_within<T, 7>;

template <class Test, class... Fields>
constexpr bool any_field(FieldList<Fields...>) {
  return sum_of({0, std::size_t{Test::template accepts<Fields>}...}) != 0;
}

template <class Test, class T>
inline constexpr bool any_own_field = any_field<Test>(FieldsOf<T>{});

/// `any_field_below` for a `T` whose tree has an end. Each type is tested once for all its owners.
template <class Test, class T, class Fields = ListOf<MessageFields<T>>>
inline constexpr bool any_field_in_tree = false;
template <class Test, class T, class... Fields>
inline constexpr bool any_field_in_tree<Test, T, FieldList<Fields...>> =
    sum_of({std::size_t{any_own_field<Test, T>},
            std::size_t{any_field_in_tree<Test, typename Fields::Value>}...}) != 0;

// A search through messages that may be recursive has a state: `Matched`, or the set of those that
// it has entered. The set has a base for each. None is empty, since empty bases are slow to lay
// out.

struct Matched {};

template <class T>
struct Entered {
  char filler;
};

template <class Others, class T>
struct AlsoEntered : Others, Entered<T> {};

/// `After` is the state once the search has been through `T` and all below it.
template <class Test, class State, class T>
struct Search;

/// The same for `count` of the `Fields`. Halving them keeps the recursion shallow.
template <class Test, class State, class Fields, std::size_t first, std::size_t count>
struct SearchFields
    : SearchFields<Test, typename SearchFields<Test, State, Fields, first, count / 2>::After,
                   Fields, first + count / 2, count - count / 2> {};
template <class Test, class State, class Fields, std::size_t first>
struct SearchFields<Test, State, Fields, first, 1>
    : Search<Test, State, typename Fields::template At<first>::Value> {};

/// Whether `Test` accepts a field that the search can see without entering `T`.
template <class Test, class T>
constexpr bool has_match() {
  if constexpr (tree_size<T> != unbounded_size) {
    return any_field_in_tree<Test, T>;
  } else {
    return any_own_field<Test, T>;
  }
}

template <class Test, class State, class T>
struct Search {
  using After = std::conditional_t<has_match<Test, T>(), Matched, State>;
};
template <class Test, class State, class T>
  requires(!std::is_same_v<State, Matched> && !has_match<Test, T>() &&
           tree_size<T> == unbounded_size && !std::is_base_of_v<Entered<T>, State>)
struct Search<Test, State, T>
    : SearchFields<Test, AlsoEntered<State, T>, MessageFields<T>, 0, MessageFields<T>::count> {};

/// Whether `Test` accepts any field of a `T`, at any depth.
template <class Test, class T>
inline constexpr bool any_field_below =
    std::is_same_v<typename Search<Test, Entered<void>, T>::After, Matched>;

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
// spared. So a call makes it only for a message that owns nothing, and `Codec` for any other.

template <class T>
constexpr void require_no_arena_in_call() {
  if constexpr (std::is_trivially_destructible_v<T>) require_no_arena<T>();
}

template <class T>
constexpr void require_no_arena_in_codec() {
  if constexpr (!std::is_trivially_destructible_v<T>) require_no_arena<T>();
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
