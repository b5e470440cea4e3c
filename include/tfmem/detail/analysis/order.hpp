#pragma once

// The one sort of the analysis. Each further `std::sort` would add to every user's compile time.

#include <algorithm>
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

TFMEM_NOINLINE inline void sort_keys(List<SortKey>& keys) {
  if (!std::is_sorted(keys.begin(), keys.end())) std::sort(keys.begin(), keys.end());
}

/// A stable sort by `key_of(item)`, lowest first.
template <class T, class KeyOf>
void sort_by(List<T>& items, KeyOf key_of) {
  List<SortKey> keys;
  keys.reserve_more(items.size());
  for (const T& item : items) keys.push_back({key_of(item), keys.size()});
  sort_keys(keys);
  const List<T> unsorted = items;
  T* next = items.begin();
  for (const SortKey& key : keys) *next++ = unsorted[static_cast<std::size_t>(key.place)];
}

/// A key that reverses the order of sizes. Unlike negation, it cannot overflow.
constexpr std::int64_t largest_first(std::int64_t bytes) { return ~bytes; }

}  // namespace tfmem::inline TFMEM_RELEASE::detail
