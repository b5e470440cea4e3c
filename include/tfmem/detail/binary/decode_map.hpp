#pragma once

// Decoding the entries of a map straight into its nodes, which are the old map's while those last.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "tfmem/detail/binary/decode_value.hpp"
#include "tfmem/detail/binary/old_entries.hpp"
#include "tfmem/detail/binary/plain_entry.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/edit.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The field handler for the key or the value of a map's entry, which has no optional around it.
template <class K>
struct DecodeBareValue : SkipValues<K> {
  static constexpr bool is_tiny = false;

  template <class R>
  TFMEM_INLINE static bool read(void* place, R& reader, std::size_t count, std::uint32_t) {
    return decode_value<K>(reader, Guarded<typename K::Value>::at(place), count != 0);
  }
};

/// The handler for an entry of a map of the kind `K`, in any spelling.
template <class K>
struct EntryDecoder : Skipper<MapEntry<K>> {
  template <class F>
  using For = DecodeBareValue<KindOf<F>>;

  // Of a node outside its map, which is known not to hold the input.
  typename K::Key& key;
  typename K::Value& value;

  template <class F>
  TFMEM_INLINE void* member() {
    return F::number == 1 ? static_cast<void*>(&key) : &value;
  }

  template <class Build>
  bool read(std::string_view entry, Input& input) {
    reconstruct(key);
    if (!scan_any_order<Build>(*this, entry.data(), entry.data() + entry.size(), input))
      return false;
    if (this->counts[0] != 0) return true;
    reconstruct(value);
    if constexpr (tfmem::Message<typename K::Value>) clear_message(value);
    return true;
  }
};

/// As libprotobuf does, keeps an entry whose enum value has no name as an unknown field.
template <class K>
TFMEM_COLD bool keep_unnamed_entry(Guarded<UnknownFields> unknown, std::uint32_t tag,
                                   const typename K::Key& key, typename K::Value value,
                                   Input& input) {
  Token key_token{.tag = key_tag<K>};
  if constexpr (K::key_type == FieldType::string) {
    key_token.payload = key;
  } else {
    key_token.value = to_wire<K::key_type>(key);
  }
  UnknownStore entry;
  entry.push(key_token);
  entry.push({.tag = value_tag<K>, .value = bits_of(value)});
  return keep_as_unknown(unknown, {.tag = tag, .payload = entry.bytes()}, input);
}

/// Scans an entry in any spelling into a free node, and then inserts that. Gives the entry's end,
/// or null. `unknown` is the place of the message's unknown fields if the map's enum is closed.
template <class K, class Build, class Map>
TFMEM_NOINLINE const char* decode_any_entry(const char* at, const char* end, Input& input,
                                            Guarded<Map> map, Map& free_nodes,
                                            [[maybe_unused]] std::uint32_t tag,
                                            [[maybe_unused]] void* unknown) {
  if (free_nodes.empty()) free_nodes.try_emplace(typename K::Key{}, NewValue<typename K::Value>());
  auto node = free_nodes.extract(free_nodes.begin());
  EntryDecoder<K> decoder{{}, node.key(), node.mapped()};
  Reader<> reader{at, end, input};
  std::string_view body;
  if (!input.charge(heap_cost<K>(), at) || !reader.enter(body) ||
      !reader.leave(decoder.template read<Build>(body, input)))
    return nullptr;
  if constexpr (K::closed_enum) {
    if (!is_named(node.mapped())) {
      if (unknown == nullptr) return reader.at;
      const auto fields = Guarded<UnknownFields>::at(unknown);
      return keep_unnamed_entry<K>(fields, tag, node.key(), node.mapped(), input) ? reader.at
                                                                                  : nullptr;
    }
  }
  return map.replace(std::move(node), input) ? reader.at : nullptr;
}

/// The value that `key` has, or else one that is there to be overwritten; null on a failure.
template <class Map>
TFMEM_INLINE void* place_for(auto key, Guarded<Map> map, OldEntries<Map>& old, Input& input) {
  if (auto* const same = old.match(key)) {
    note_spare(same->first, input);
    return &same->second;
  }
  if (!old.release(map, input)) return nullptr;
  if (old.free_nodes().empty()) return map.value_for(key).place();
  auto node = old.free_nodes().extract(old.free_nodes().begin());
  node.key() = key;
  note_spare(node.key(), input);
  return map.value_in(std::move(node)).place();
}

template <class K, class Build, class Map>
TFMEM_INLINE bool decode_entry(Reader<Build>& reader, Guarded<Map> map, OldEntries<Map>& old,
                               std::uint32_t tag, void* unknown) {
  Input& input = reader.input;
  if constexpr (!K::closed_enum && !wants_small_code) {
    if (PlainEntry<K, Build> entry; entry.accept(reader)) [[likely]] {
      void* const place = entry.enter(input) ? place_for(entry.key(), map, old, input) : nullptr;
      return place != nullptr && entry.decode_over(Guarded<typename K::Value>::at(place), input);
    }
  }
  return old.release(map, input) &&
         reader.resume(decode_any_entry<K, Build>(reader.at, reader.end, input, map,
                                                  old.free_nodes(), tag, unknown));
}

/// Reads the entries that follow one another, after `index` earlier ones. Leaves `index` at that of
/// the last entry, or of the one that failed.
template <class K, class Build, class Map>
TFMEM_INLINE bool decode_entries(Reader<Build>& reader, Guarded<Map> map, std::size_t& index,
                                 std::uint32_t tag, void* unknown) {
  OldEntries<Map> old;
  if (index == 0 && !map->empty() && !old.take_all(map, reader.input)) return false;
  for (;; ++index) {
    if (!decode_entry<K>(reader, map, old, tag, unknown)) return false;
    if (!reader.accept(tag)) return old.release(map, reader.input);
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
