#pragma once

// Reading a map's entry in any spelling: its key and value may be missing, repeated or swapped.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "tfmem/detail/binary/decode_value.hpp"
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

  // Of an entry outside its map, which is known not to hold the input.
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
    if constexpr (tfmem::Message<typename K::Value>) detail::clear_message(value);
    return true;
  }
};

/// As libprotobuf does, keeps an entry whose enum value has no name as an unknown field.
template <class K, class Fields>
TFMEM_COLD bool keep_unnamed_entry(Guarded<Fields> unknown, std::uint32_t tag,
                                   const typename K::Key& key, typename K::Value value,
                                   Input& input) {
  Token key_token{.tag = key_tag<K>};
  if constexpr (K::key_type == FieldType::string) {
    key_token.payload = key;
  } else {
    key_token.value = to_wire<K::key_type>(key);
  }
  Fields entry;
  UnknownBytes::of(entry).push(key_token, arena_for<Fields>(input));
  UnknownBytes::of(entry).push({.tag = value_tag<K>, .value = bits_of(value)},
                               arena_for<Fields>(input));
  return keep_as_unknown(unknown, {.tag = tag, .payload = entry.bytes()}, input);
}

struct ScannedEntry {
  /// Null on a failure.
  const char* end = nullptr;
  /// False if its closed enum has no name for its value.
  bool belongs_in_map = false;
};

/// Scans the entry whose length is at `at` into `key` and `value`. `unknown` is the message's
/// `Guarded` unknown fields if it keeps them and the map's enum is closed, and otherwise `nullptr`.
template <class K, class Build, class Unknown>
ScannedEntry scan_entry(const char* at, const char* end, Input& input, typename K::Key& key,
                        typename K::Value& value, [[maybe_unused]] std::uint32_t tag,
                        [[maybe_unused]] Unknown unknown) {
  EntryDecoder<K> decoder{{}, key, value};
  Reader<> reader{at, end, input};
  std::string_view body;
  if (!input.charge(heap_cost<K>(), at) || !reader.enter(body) ||
      !reader.leave(decoder.template read<Build>(body, input)))
    return {};
  if constexpr (K::closed_enum) {
    if (!is_named(value)) {
      if constexpr (!std::is_null_pointer_v<Unknown>) {
        if (!keep_unnamed_entry<K>(unknown, tag, key, value, input)) return {};
      }
      return {reader.at, false};
    }
  }
  return {reader.at, true};
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
