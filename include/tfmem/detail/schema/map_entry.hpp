#pragma once

#include <optional>
#include <utility>

#include "tfmem/schema/declare.hpp"
#include "tfmem/schema/edit.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// In binary and in text, an entry of the map field `F` is a message of this form.
template <class F>
struct MapEntry {
  typename F::Key key{};
  std::optional<typename F::Value> value{};
};

template <class F>
constexpr auto tfmem_schema(Type<MapEntry<F>>) {
  return message("", field(1, "key", &MapEntry<F>::key, {.type = F::key_type}),
                 field(2, "value", &MapEntry<F>::value, {.type = F::type}));
}

/// Moves `entry` into `map`, where it replaces any earlier one with its key.
template <class F>
void insert_entry(typename F::Member& map, MapEntry<F>& entry) {
  map.insert_or_assign(map.end(), std::move(entry.key),
                       entry.value ? *std::move(entry.value) : blank<typename F::Value>());
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
