#pragma once

#include <optional>

#include "tfmem/schema/declare.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// On the wire, an entry of a map of the kind `K` is a message of this form. A closed enum is
/// judged by the whole entry, so the value is read as an open one.
template <class K>
struct MapEntry {
  typename K::Key key{};
  std::optional<typename K::Value> value{};
};

template <class K>
constexpr auto tfmem_schema(Type<MapEntry<K>>) {
  using T = MapEntry<K>;
  return message("", field(1, "key", &T::key, {.type = K::key_type, .check_utf8 = K::check_utf8}),
                 field(2, "value", &T::value, {.type = K::type, .check_utf8 = K::check_utf8}));
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
