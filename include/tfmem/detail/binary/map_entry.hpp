#pragma once

#include <optional>

#include "tfmem/schema/declare.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// On the wire, an entry of the map field `F` is a message of this form. A closed enum is judged by
/// the whole entry, so the value is read as an open one.
template <class F>
struct MapEntry {
  typename F::Key key{};
  std::optional<typename F::Value> value{};
};

template <class F>
constexpr auto tfmem_schema(Type<MapEntry<F>>) {
  using T = MapEntry<F>;
  return message("", field(1, "key", &T::key, {.type = F::key_type, .check_utf8 = F::check_utf8}),
                 field(2, "value", &T::value, {.type = F::type, .check_utf8 = F::check_utf8}));
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
