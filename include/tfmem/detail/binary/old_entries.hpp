#pragma once

// Reusing the entries that a map had before it was decoded into.

#include <cstddef>
#include <utility>

#include "tfmem/detail/binary/guarded.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A small map often gets the same keys again, as a graph's nodes do from one step to the next. So
/// its entries stay in place for as long as each new key is one of theirs. Otherwise they are
/// released: they leave the map, and their nodes are free to take other keys.
template <class Map>
class OldEntries {
 public:
  using Entry = typename Map::value_type;

  /// Counts all the entries of `map` as old.
  [[nodiscard]] TFMEM_INLINE bool take_all(Guarded<Map> map, Input& input) {
    // A borrowed key points into an earlier input, which may be gone.
    if (is_byte_view<typename Map::key_type> || map->size() > most_in_place)
      return move_out(map, map->size(), input);
    unmatched_end_ = map.list_entries(in_place_);
    return true;
  }

  /// The old entry with this key, which stops being old; or null.
  [[nodiscard]] TFMEM_INLINE Entry* match(auto key) {
    for (std::size_t i = matched_; i != unmatched_end_; ++i) {
      if (in_place_[i]->first != key) continue;
      std::swap(in_place_[i], in_place_[matched_]);
      return in_place_[matched_++];
    }
    return nullptr;
  }

  /// Takes out of `map` the old entries that are still there.
  [[nodiscard]] TFMEM_INLINE bool release(Guarded<Map> map, Input& input) {
    return matched_ == unmatched_end_ || move_out(map, unmatched_end_ - matched_, input);
  }

  /// The released entries, which are known not to hold the input.
  [[nodiscard]] Map& free_nodes() { return free_nodes_; }

 private:
  /// The search for each key is linear.
  static constexpr std::size_t most_in_place = 16;

  TFMEM_NOINLINE bool move_out(Guarded<Map> map, std::size_t count, Input& input) {
    Map* const entries = map.unlock(input);
    if (entries == nullptr) return false;
    if (count == entries->size()) {
      free_nodes_.swap(*entries);
    } else {
      for (std::size_t i = matched_; i != unmatched_end_; ++i)
        free_nodes_.insert(free_nodes_.end(), entries->extract(in_place_[i]->first));
    }
    unmatched_end_ = matched_;
    return true;
  }

  std::size_t matched_ = 0;
  std::size_t unmatched_end_ = 0;
  Map free_nodes_;
  // Set by `take_all`.
  Entry* in_place_[most_in_place];
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
