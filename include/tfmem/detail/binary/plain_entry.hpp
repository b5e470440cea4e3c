#pragma once

// A shortcut for a map entry as writers make it: a key, a value and nothing else. The key is then
// known before the value is read, so the value can be decoded where it will stay.
//
// The shortcut gives the values and the errors that the scan would.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tfmem/detail/binary/decode_value.hpp"
#include "tfmem/detail/binary/map_entry.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class K, class Build>
class PlainEntry {
  using Key = typename K::Key;
  static constexpr bool has_text_key = K::key_type == FieldType::string;

 public:
  /// Passes the entry whose length comes next if it is a plain one, or stays where it is. It
  /// records a failure only for an entry that the scan will refuse too.
  [[nodiscard]] TFMEM_INLINE bool accept(Reader<Build>& outer) {
    Reader<Build> reader = outer;
    if (!reader.payload(body_)) return false;
    reader.end = std::exchange(reader.at, body_.data());
    if (!reader.template accept<key_tag<K>>() || !read_key(reader) ||
        !reader.template accept<value_tag<K>>()) {
      return false;
    }
    value_ = reader.at;
    if (!SkipValues<EntryValueKind<K>>::read(nullptr, reader, 0, 0) || !reader.done()) return false;
    start_ = std::exchange(outer.at, reader.at);
    return true;
  }

  [[nodiscard]] auto key() const { return key_; }

  /// Counts the entry and its key against the limits, and goes one level deeper.
  [[nodiscard]] TFMEM_INLINE bool enter(Input& input) const {
    if (!input.charge(heap_cost<K>(), start_) || !input.enter(body_.data())) return false;
    if constexpr (std::is_same_v<Key, std::string>) {
      if (string_cost(key_.size()) != 0 && !input.charge(string_cost(key_.size()), key_.data())) {
        input.blame(Field<MapEntry<K>, 0>::name);
        return false;
      }
    }
    return true;
  }

  /// Decodes the value, and comes back from `enter`.
  [[nodiscard]] TFMEM_INLINE bool decode_over(Guarded<typename K::Value> value,
                                              Input& input) const {
    Reader<Build> reader{value_, body_.data() + body_.size(), input};
    if (reader.leave(decode_value<EntryValueKind<K>>(reader, value))) return true;
    input.blame(Field<MapEntry<K>, 1>::name);
    return false;
  }

 private:
  TFMEM_INLINE bool read_key(Reader<Build>& reader) {
    if constexpr (has_text_key) {
      return reader.payload(key_) && check_string<EntryKeyKind<K>>(key_, reader.input);
    } else {
      std::uint64_t bits = 0;
      if (!read_number<EntryKeyKind<K>>(reader, bits)) return false;
      key_ = from_wire<K::key_type, Key>(bits);
      return true;
    }
  }

  // Set by `accept`.
  std::conditional_t<has_text_key, std::string_view, Key> key_;
  const char* start_;
  std::string_view body_;
  const char* value_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
