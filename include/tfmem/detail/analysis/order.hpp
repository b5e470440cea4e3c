#pragma once

// The one sort of the analysis. Its keys come in long sorted runs, one for each thread or node,
// which merging is quicker at than `std::sort`, and quicker to compile.

#include <cstddef>
#include <cstdint>

#include "tfmem/core/version.hpp"
#include "tfmem/detail/analysis/list.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct SortKey {
  std::int64_t key = 0;
  /// Decides between equal keys.
  std::uint64_t place = 0;

  bool operator<(const SortKey& other) const {
    return key != other.key ? key < other.key : place < other.place;
  }
};

/// `spare` is working space, which grows to half of `count` at most.
TFMEM_NOINLINE inline void merge_sort(SortKey* keys, std::size_t count, List<SortKey>& spare) {
  constexpr std::size_t few = 16;
  if (count <= few) {
    for (std::size_t i = 1; i < count; ++i) {
      const SortKey key = keys[i];
      SortKey* at = keys + i;
      for (; at != keys && key < at[-1]; --at) *at = at[-1];
      *at = key;
    }
    return;
  }
  SortKey* right = keys + count / 2;
  SortKey* const end = keys + count;
  merge_sort(keys, count / 2, spare);
  merge_sort(right, count - count / 2, spare);
  if (!(*right < right[-1])) return;
  while (!(*right < *keys)) ++keys;
  spare.assign(keys, right);
  for (const SortKey& left : spare) {
    while (right != end && *right < left) *keys++ = *right++;
    *keys++ = left;
  }
}

inline void sort_keys(List<SortKey>& keys) {
  List<SortKey> spare;
  merge_sort(keys.begin(), keys.size(), spare);
}

/// A stable sort by `key_of(item)`, lowest first.
template <class T, class KeyOf>
void sort_by(List<T>& items, KeyOf key_of) {
  List<SortKey> keys;
  keys.reserve_more(items.size());
  bool in_order = true;
  for (const T& item : items) {
    const std::int64_t key = key_of(item);
    if (!keys.empty() && key < keys.back().key) in_order = false;
    keys.push_back({key, keys.size()});
  }
  if (in_order) return;
  sort_keys(keys);
  const List<T> unsorted = items;
  T* next = items.begin();
  for (const SortKey& key : keys) *next++ = unsorted[static_cast<std::size_t>(key.place)];
}

/// A key that reverses the order of sizes. Unlike negation, it cannot overflow.
constexpr std::int64_t largest_first(std::int64_t bytes) { return ~bytes; }

}  // namespace tfmem::inline TFMEM_RELEASE::detail
