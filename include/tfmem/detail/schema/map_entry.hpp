#pragma once

#include <optional>
#include <utility>

#include "tfmem/schema/declare.hpp"
#include "tfmem/schema/edit.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// In binary and in text, an entry of the map field `F` is a message of this form. Binary judges a
/// closed enum by the whole entry, and so reads the value as an open one.
template <class F, bool closed_enum = F::closed_enum>
struct MapEntry {
  typename F::Key key{};
  std::optional<typename F::Value> value{};
};

template <class F, bool closed_enum>
constexpr auto tfmem_schema(Type<MapEntry<F, closed_enum>>) {
  using T = MapEntry<F, closed_enum>;
  return message("", field(1, "key", &T::key, {.type = F::key_type, .check_utf8 = F::check_utf8}),
                 field(2, "value", &T::value,
                       {.type = F::type, .closed_enum = closed_enum, .check_utf8 = F::check_utf8}));
}

/// Moves `entry` into `map`, where it replaces any earlier one with its key.
template <class F>
void insert_entry(typename F::Member& map, MapEntry<F>& entry) {
  map.insert_or_assign(map.end(), std::move(entry.key),
                       entry.value ? *std::move(entry.value) : blank<typename F::Value>());
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
