#pragma once

// Decoding the entries of a map straight into its nodes, which are the old map's while those last.

#include <cstddef>
#include <cstdint>
#include <utility>

#include "tfmem/detail/binary/decode_value.hpp"
#include "tfmem/detail/binary/plain_entry.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/edit.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The handler for one entry of the map `F`.
template <class F>
struct EntryDecoder : Skipper<MapEntry<F>> {
  static constexpr bool has_little_code = false;
  using Key = typename F::Key;
  using Value = typename F::Value;
  using KeyField = Field<MapEntry<F>, 0>;
  using ValueField = Field<MapEntry<F>, 1>;

  // A node outside its map, which is known not to hold the input.
  Key& key;
  Value& value;

  TFMEM_INLINE EntryDecoder(Key* node_key, Value* node_value)
      : key(*node_key), value(*node_value) {}

  template <class KeyOrValue, bool packed, class R>
  TFMEM_INLINE bool read(R& reader) {
    if constexpr (KeyOrValue::index == KeyField::index) {
      return decode_value<KeyOrValue>(reader, Guarded(key));
    } else {
      return decode_value<KeyOrValue>(reader, Guarded(value),
                                      this->counts.template of<KeyOrValue>() != 0);
    }
  }

  template <class KeyOrValue>
  TFMEM_INLINE bool absent(Input&) {
    if constexpr (KeyOrValue::index == KeyField::index) reconstruct(key);
    return true;
  }

  template <class KeyOrValue>
  TFMEM_INLINE void number(bool, std::uint64_t bits) {
    key = from_wire<KeyOrValue::type, Key>(bits);
  }

  TFMEM_INLINE bool end(Input&) {
    if (this->counts.template of<ValueField>() != 0) return true;
    reconstruct(value);
    if constexpr (tfmem::Message<Value>) clear_message(value);
    return true;
  }
};

/// As libprotobuf does, keeps an entry whose enum value has no name as an unknown field.
template <class F>
TFMEM_COLD bool keep_unnamed_entry(Guarded<typename F::Owner> message, const typename F::Key& key,
                                   typename F::Value value, Input& input) {
  Token key_token{.tag = make_tag(1, wire_type_for(F::key_type))};
  if constexpr (F::key_type == FieldType::string) {
    key_token.payload = key;
  } else {
    key_token.value = to_wire<F::key_type>(key);
  }
  UnknownStore entry;
  entry.push(key_token);
  entry.push({.tag = make_tag(2, WireType::varint), .value = bits_of(value)});
  return keep_as_unknown(message, {.tag = tag_for<F>, .payload = entry.bytes()}, input);
}

/// The job that reads the entries which follow one another from `at`, after `count` earlier ones.
template <class F>
struct DecodeEntries {
  struct Outcome {
    /// Null on a failure.
    const char* end;
    /// Of the last entry, or of the one that failed.
    std::size_t index;
  };

  template <class Build>
  TFMEM_INLINE static Outcome run(const char* at, const char* end, Input* input,
                                  Guarded<typename F::Owner> message, std::size_t count) {
    const auto map = message.template field<F>();
    Reader<Build> reader{at, end, *input};
    typename F::Member free_nodes;
    if (count == 0 && !map->empty()) {
      if constexpr (has_shortcuts) {
        if (SameKeys<F> same; same.match(reader, map))
          return {same.overwrite(*input), map->size() - 1};
      }
      typename F::Member* const old = map.unlock(*input);
      if (old == nullptr) return {nullptr, count};
      free_nodes.swap(*old);
    }
    for (;; ++count) {
      if (!read_entry(reader, message, free_nodes)) return {nullptr, count};
      if (!reader.template accept<tag_for<F>>()) return {reader.at, count};
    }
  }

 private:
  static constexpr bool has_shortcuts = !F::closed_enum && !wants_small_code;

  template <class R>
  TFMEM_INLINE static bool read_entry(R& reader, Guarded<typename F::Owner> message,
                                      typename F::Member& free_nodes) {
    const auto map = message.template field<F>();
    Input& input = reader.input;
    if (free_nodes.empty()) {
      if constexpr (has_shortcuts) {
        if (PlainEntry<F> entry; entry.accept(reader))
          return entry.charge(input) && entry.decode_over(map.value_for(entry.key()), input);
      }
      free_nodes.try_emplace(typename F::Key{}, NewValue<typename F::Value>());
    }
    auto node = free_nodes.extract(free_nodes.begin());
    if (!input.charge(heap_cost<F>(), reader.at) ||
        !descend<Scan<EntryDecoder<F>>, true>(reader, &node.key(), &node.mapped())) {
      return false;
    }
    if constexpr (F::closed_enum) {
      if (!is_named(node.mapped()))
        return keep_unnamed_entry<F>(message, node.key(), node.mapped(), input);
    }
    return map.insert(node, input);
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
