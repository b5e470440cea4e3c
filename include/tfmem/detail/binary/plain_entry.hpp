#pragma once

// A shortcut for a map entry as writers make it: a key, a value and nothing else. The key is then
// known before the value is read, so the value can be decoded where it will stay.
//
// The shortcut accepts just what the scan would. It is not taken when a failure has to be
// described.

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
  /// Passes the entry whose length comes next if it is a plain one, or stays where it is.
  [[nodiscard]] TFMEM_INLINE bool accept(Reader<Build>& outer) {
    Reader<Build> reader = outer;
    std::string_view body;
    if (reader.input.describes_failure() || !reader.payload(body)) return false;
    reader.end = std::exchange(reader.at, body.data());
    if (!reader.template accept<key_tag<K>>() || !read_key(reader) ||
        !reader.template accept<value_tag<K>>()) {
      return false;
    }
    value_ = reader.at;
    if (!SkipValues<EntryValueKind<K>>::read(nullptr, reader, 0, 0) || !reader.done()) return false;
    outer.at = end_ = reader.at;
    return true;
  }

  [[nodiscard]] auto key() const { return key_; }

  [[nodiscard]] TFMEM_INLINE bool charge(Input& input) const {
    std::size_t cost = heap_cost<K>();
    if constexpr (std::is_same_v<Key, std::string>) cost += string_cost(key_.size());
    return input.charge(cost, value_);
  }

  [[nodiscard]] TFMEM_INLINE bool decode_over(Guarded<typename K::Value> value,
                                              Input& input) const {
    Reader<Build> reader{value_, end_, input};
    return input.enter(value_) && reader.leave(decode_value<EntryValueKind<K>>(reader, value));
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
  const char* value_;
  const char* end_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
