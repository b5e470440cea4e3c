#pragma once

// Decoding the entries of a map, each straight into the place where it will stay.

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>

#include "tfmem/detail/binary/any_entry.hpp"
#include "tfmem/detail/binary/arena_map.hpp"
#include "tfmem/detail/binary/old_entries.hpp"
#include "tfmem/detail/binary/plain_entry.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Where one run of entries goes in a `std::map`: into its old nodes, while those last. A call that
/// gives false or null has failed.
template <class K, class Build>
class OwnedEntries {
  using Map = typename K::Member;

 public:
  TFMEM_INLINE OwnedEntries(Guarded<Map> map, bool, Input&) : map_(map) {}

  [[nodiscard]] TFMEM_INLINE bool start(bool is_first_run, Input& input) {
    return !is_first_run || map_->empty() || old_.take_all(map_, input);
  }
  [[nodiscard]] TFMEM_INLINE bool finish(Input& input) { return old_.release(map_, input); }

  /// Comes before each entry.
  static void prepare(const Reader<Build>&, std::uint32_t) {}

  /// The value that `key` has, or else one that is there to be overwritten.
  [[nodiscard]] TFMEM_INLINE void* place_for(auto key, Input& input) {
    if (auto* const same = old_.match(key)) {
      note_spare(same->first, input);
      return &same->second;
    }
    if (!old_.release(map_, input)) return nullptr;
    if (old_.free_nodes().empty()) return map_.value_for(key).place();
    auto node = old_.free_nodes().extract(old_.free_nodes().begin());
    node.key() = key;
    note_spare(node.key(), input);
    return map_.value_in(std::move(node)).place();
  }

  /// Reads an entry in any spelling, and gives its end.
  template <class Unknown>
  [[nodiscard]] TFMEM_INLINE const char* read_any(const Reader<Build>& reader, std::uint32_t tag,
                                                  Unknown unknown) {
    if (!old_.release(map_, reader.input)) return nullptr;
    return read_into_node(reader.at, reader.end, reader.input, map_, old_.free_nodes(), tag,
                          unknown);
  }

 private:
  template <class Unknown>
  TFMEM_NOINLINE static const char* read_into_node(const char* at, const char* end, Input& input,
                                                   Guarded<Map> map, Map& free_nodes,
                                                   std::uint32_t tag, Unknown unknown) {
    if (free_nodes.empty())
      free_nodes.try_emplace(typename K::Key{}, NewValue<typename K::Value>());
    auto node = free_nodes.extract(free_nodes.begin());
    const ScannedEntry scanned =
        scan_entry<K, Build>(at, end, input, node.key(), node.mapped(), tag, unknown);
    return !scanned.belongs_in_map || map.replace(std::move(node), input) ? scanned.end : nullptr;
  }

  Guarded<Map> map_;
  OldEntries<Map> old_;
};

template <class K, class Build, class Entries, class Unknown>
TFMEM_INLINE bool decode_entry(Reader<Build>& reader, Entries& entries, std::uint32_t tag,
                               Unknown unknown) {
  Input& input = reader.input;
  entries.prepare(reader, tag);
  if constexpr (!K::closed_enum && !wants_small_code) {
    if (PlainEntry<K, Build> entry; entry.accept(reader)) [[likely]] {
      void* const place = entry.enter(input) ? entries.place_for(entry.key(), input) : nullptr;
      return place != nullptr && entry.decode_over(Guarded<typename K::Value>::at(place), input);
    }
  }
  return reader.resume(entries.read_any(reader, tag, unknown));
}

/// Reads the entries that follow one another, after `index` earlier ones. Leaves `index` at that of
/// the last entry, or of the one that failed.
template <class K, class Build, class Map, class Unknown>
TFMEM_INLINE bool decode_entries(Reader<Build>& reader, Guarded<Map> map, std::size_t& index,
                                 std::uint32_t tag, Unknown unknown) {
  using Entries = std::conditional_t<K::borrowed, ArenaEntries<K, Build>, OwnedEntries<K, Build>>;
  Entries entries(map, index == 0, reader.input);
  if (!entries.start(index == 0, reader.input)) return false;
  for (;; ++index) {
    if (!decode_entry<K>(reader, entries, tag, unknown)) return false;
    if (!reader.accept(tag)) return entries.finish(reader.input);
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
