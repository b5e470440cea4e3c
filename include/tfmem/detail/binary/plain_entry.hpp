#pragma once

// Shortcuts for map entries as writers make them: a key, a value and nothing else. The key is then
// known before the value is read, so the value can be decoded where it will stay.
//
// They reach the scan's verdict, and stand aside when a failure has to be described.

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

template <class F>
class PlainEntry {
  using Key = typename F::Key;
  using KeyField = Field<MapEntry<F>, 0>;
  using ValueField = Field<MapEntry<F>, 1>;
  static constexpr bool has_text_key = F::key_type == FieldType::string;

 public:
  /// Passes the entry whose length comes next if it is a plain one, or stays where it is.
  [[nodiscard]] TFMEM_INLINE bool accept(Reader<PortableBuild>& outer) {
    Reader<PortableBuild> reader = outer;
    std::string_view body;
    if (reader.input.describes_failure() || !reader.payload(body)) return false;
    reader.end = std::exchange(reader.at, body.data());
    if (!reader.accept<tag_for<KeyField>>() || !read_key(reader) ||
        !reader.accept<tag_for<ValueField>>()) {
      return false;
    }
    value_ = reader.at;
    if (!Skipper<MapEntry<F>>::template read<ValueField, false>(reader) || !reader.done())
      return false;
    outer.at = end_ = reader.at;
    return true;
  }

  [[nodiscard]] const char* end() const { return end_; }

  [[nodiscard]] auto key() const { return key_; }

  [[nodiscard]] TFMEM_INLINE bool charge(Input& input) const {
    std::size_t cost = heap_cost<F>();
    if constexpr (std::is_same_v<Key, std::string>) cost += string_cost(key_.size());
    return input.charge(cost, value_);
  }

  [[nodiscard]] TFMEM_INLINE bool decode_over(Guarded<typename F::Value> value,
                                              Input& input) const {
    Reader<PortableBuild> reader{value_, end_, input};
    return input.enter(value_) && reader.leave(decode_value<ValueField>(reader, value));
  }

 private:
  TFMEM_INLINE bool read_key(Reader<PortableBuild>& reader) {
    if constexpr (has_text_key) {
      return reader.payload(key_) && check_string<KeyField>(key_, reader.input);
    } else {
      std::uint64_t bits = 0;
      if (!read_number<KeyField>(reader, bits)) return false;
      key_ = from_wire<F::key_type, Key>(bits);
      return true;
    }
  }

  // Set by `accept`.
  std::conditional_t<has_text_key, std::string_view, Key> key_;
  const char* value_;
  const char* end_;
};

/// A run of plain entries that has just the keys of a small old map, in any order, as a graph's
/// nodes have from one step to the next. Each value is decoded over the old one, and no node moves.
template <class F>
class SameKeys {
 public:
  /// Whether the entries from `reader` on are such a run. Requires a map that is not empty.
  [[nodiscard]] TFMEM_INLINE bool match(Reader<PortableBuild> reader,
                                        Guarded<typename F::Member> map) {
    // A borrowed key points into an earlier input, which may be gone.
    if (is_byte_view<typename F::Key> || map->size() > most_entries) return false;
    size_ = map.list_entries(old_);
    for (std::size_t i = 0; i != size_; ++i) {
      if (!entries_[i].accept(reader) || reader.accept<tag_for<F>>() != (i + 1 != size_))
        return false;
      std::size_t found = i;
      while (old_[found]->first != entries_[i].key()) {
        if (++found == size_) return false;
      }
      std::swap(old_[i], old_[found]);
    }
    return true;
  }

  /// Gives the end of the run, or null on a failure.
  TFMEM_INLINE const char* overwrite(Input& input) const {
    for (std::size_t i = 0; i != size_; ++i) {
      const PlainEntry<F>& entry = entries_[i];
      if (!entry.charge(input) || !entry.decode_over(Guarded(old_[i]->second), input))
        return nullptr;
      note_spare(old_[i]->first, input);
    }
    return entries_[size_ - 1].end();
  }

 private:
  /// The search for each key is linear.
  static constexpr std::size_t most_entries = 16;

  // Set by `match`, both in the input's order.
  PlainEntry<F> entries_[most_entries];
  typename F::Member::value_type* old_[most_entries];
  std::size_t size_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
