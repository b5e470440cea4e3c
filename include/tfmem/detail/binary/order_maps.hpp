#pragma once

// Putting in order the long maps that a decode has left in an arena as their entries came.

#include <cstddef>
#include <new>
#include <type_traits>
#include <utility>

#include "tfmem/detail/binary/arena_map.hpp"
#include "tfmem/detail/core/key_order.hpp"
#include "tfmem/detail/schema/edit.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// An entry's key, and where the entry is.
template <class Key>
struct KeyAt {
  Key key;
  std::size_t index;
};

/// Merges the sorted runs of `keys` from `first` to `middle` and from there to `end`, into the same
/// places of `merged`. Of two equal keys, the left one comes first.
template <class Key>
TFMEM_INLINE void merge_key_runs(const KeyAt<Key>* keys, std::size_t first, std::size_t middle,
                                 std::size_t end, KeyAt<Key>* merged) {
  std::size_t left = first;
  std::size_t right = middle;
  std::size_t next = first;
  while (left != middle && right != end) {
    const bool takes_right = precedes(keys[right].key, keys[left].key);
    merged[next++] = keys[takes_right ? right : left];
    right += takes_right ? 1 : 0;
    left += takes_right ? 0 : 1;
  }
  while (left != middle) merged[next++] = keys[left++];
  while (right != end) merged[next++] = keys[right++];
}

/// A stable merge sort, between `keys` and as many `spare` ones. Gives the array with the result.
/// `std::stable_sort` would allocate, and its header would slow every program's build.
template <class Key>
KeyAt<Key>* sort_keys(KeyAt<Key>* keys, KeyAt<Key>* spare, std::size_t count) {
  for (std::size_t width = 1; width < count; width *= 2, std::swap(keys, spare)) {
    for (std::size_t first = 0; first != count;) {
      const std::size_t middle = count - first > width ? first + width : count;
      const std::size_t end = count - middle > width ? middle + width : count;
      merge_key_runs(keys, first, middle, end, spare);
      first = end;
    }
  }
  return keys;
}

/// Sorts the entries, and keeps only the last of those that have one key.
template <class Key, class Value>
void order_entries(BorrowedMap<Key, Value>& map, ArenaMemory& arena) {
  using Pair = std::pair<Key, Value>;
  const std::size_t count = map.size();
  Pair* const entries = map.begin();
  std::size_t rising = 1;
  while (rising < count && precedes(entries[rising - 1].first, entries[rising].first)) ++rising;
  if (rising >= count) return;

  const ArenaMemory::Mark before_scratch = arena.mark();
  auto* const keys = arena.allocate_array<KeyAt<Key>>(2 * count);
  for (std::size_t i = 0; i != count; ++i) keys[i] = {entries[i].first, i};
  const KeyAt<Key>* const sorted = sort_keys(keys, keys + count, count);
  auto* const unordered = arena.allocate_array<Pair>(count);
  for (std::size_t i = 0; i != count; ++i) ::new (unordered + i) Pair(entries[i]);
  std::size_t kept = 0;
  for (std::size_t i = 0; i != count; ++i) {
    if (i + 1 != count && sorted[i + 1].key == sorted[i].key) continue;
    entries[kept++] = unordered[sorted[i].index];
  }
  map = MapEntries::as_map<BorrowedMap<Key, Value>>(entries, kept);
  arena.rewind(before_scratch);
}

struct IsBorrowedMap {
  template <class F>
  static constexpr bool accepts = F::shape == Shape::map && F::borrowed;
};

/// Whether the values of `F` are messages that may have a `BorrowedMap` below them.
template <class F>
constexpr bool may_lead_to_map() {
  if constexpr (F::type != FieldType::message) {
    return false;
  } else if constexpr (tree_size<typename F::Value> == unbounded_size) {
    return true;
  } else {
    return any_field_in_tree<IsBorrowedMap, typename F::Value>;
  }
}

/// Orders every map of a message that has just been decoded.
template <class T>
void order_maps(T& message, ArenaMemory& arena) {
  all_fields<T>([&]<class F>(F) {
    if constexpr (IsBorrowedMap::accepts<F>) order_entries(F::get(message), arena);
    if constexpr (may_lead_to_map<F>()) {
      if (!F::has(message)) return true;
      for_each_value<F>(F::get(message), [&arena](const typename F::Value& inner) {
        // The decoder made it, even if a span says that it is `const`.
        detail::order_maps(const_cast<typename F::Value&>(inner), arena);
      });
    }
    return true;
  });
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
