#pragma once

// Decoding into a `BorrowedMap`, whose entries have to end up in order and with no key twice.
//
// A short map is kept that way as each entry arrives. A long one takes its entries as they come,
// and is put in order once the whole input has been read.

#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>
#include <type_traits>

#include "tfmem/detail/binary/any_entry.hpp"
#include "tfmem/detail/binary/arena_list.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/key_order.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline constexpr std::size_t most_entries_kept_in_order = 16;

/// Where one run of entries goes in a `BorrowedMap`. `OwnedEntries` says what each call does.
template <class K, class Build>
class ArenaEntries {
  using Map = typename K::Member;
  using Pair = typename Map::value_type;

 public:
  TFMEM_INLINE ArenaEntries(Guarded<Map> map, bool is_first_run, Input& input)
      : list_(*map.unlock(input), is_first_run ? 0 : map->size(), input.arena()) {}

  static bool start(bool, Input&) { return true; }
  static bool finish(Input&) { return true; }

  TFMEM_INLINE void prepare(const Reader<Build>& reader, std::uint32_t tag) {
    if (list_.size() != list_.capacity()) return;
    // Each entry is charged as it is read, as in a `std::map`, so this must not reserve too much.
    constexpr std::size_t most_ahead = 4096;
    const std::size_t ahead = count_run(reader.at, reader.end, reader.input, tag);
    list_.reserve(grown_capacity(list_.size(), ahead < most_ahead ? ahead : most_ahead));
  }

  [[nodiscard]] TFMEM_INLINE void* place_for(typename K::Key key, Input& input) {
    Pair* const end = list_.data() + list_.size();
    Pair* place = end;
    if (list_.size() < most_entries_kept_in_order) {
      while (place != list_.data() && precedes(key, place[-1].first)) --place;
      if (place != list_.data() && place[-1].first == key) return &place[-1].second;
      for (Pair* moved = end; moved != place; --moved) ::new (moved) Pair(moved[-1]);
    } else if (!precedes(end[-1].first, key)) {
      input.note_unordered_map();
    }
    list_.resize(list_.size() + 1);
    return &(::new (place) Pair(key, NewValue<typename K::Value>()))->second;
  }

  template <class Unknown>
  [[nodiscard]] TFMEM_INLINE const char* read_any(const Reader<Build>& reader, std::uint32_t tag,
                                                  Unknown unknown) {
    Pair entry;
    const ScannedEntry scanned = scan_entry<K, Build>(reader.at, reader.end, reader.input,
                                                      entry.first, entry.second, tag, unknown);
    if (scanned.belongs_in_map)
      *static_cast<typename K::Value*>(place_for(entry.first, reader.input)) = entry.second;
    return scanned.end;
  }

 private:
  ArenaList<Map> list_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
