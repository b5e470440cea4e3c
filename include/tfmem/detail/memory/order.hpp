#pragma once

// The one sort of the analysis. Each further `std::sort` would add to every user's compile time.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct SortKey {
  std::int64_t key = 0;
  /// Decides between equal keys.
  std::uint64_t place = 0;

  bool operator<(const SortKey& other) const {
    return key != other.key ? key < other.key : place < other.place;
  }
};

inline void sort_keys(std::vector<SortKey>& keys) {
  if (!std::is_sorted(keys.begin(), keys.end())) std::sort(keys.begin(), keys.end());
}

/// A stable sort by `key_of(item)`, lowest first.
template <class T, class KeyOf>
void sort_by(std::vector<T>& items, KeyOf key_of) {
  std::vector<SortKey> keys;
  keys.reserve(items.size());
  bool in_order = true;
  for (const T& item : items) {
    const std::int64_t key = key_of(item);
    if (!keys.empty() && key < keys.back().key) in_order = false;
    keys.push_back({key, keys.size()});
  }
  if (in_order) return;
  sort_keys(keys);
  const std::vector<T> unsorted = items;
  T* next = items.data();
  for (const SortKey& key : keys) *next++ = unsorted[static_cast<std::size_t>(key.place)];
}

template <class T>
void sort_by_time(std::vector<T>& items) {
  sort_by(items, [](const T& item) { return item.time; });
}

/// A key that reverses the order of sizes. Unlike negation, it cannot overflow.
constexpr std::int64_t largest_first(std::int64_t bytes) { return ~bytes; }

}  // namespace tfmem::inline TFMEM_RELEASE::detail
