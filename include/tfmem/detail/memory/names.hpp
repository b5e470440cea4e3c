#pragma once

// Keeping things by the names that a file gives them.

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "tfmem/detail/core/utf8.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The first 4,096 bytes of a name, cut between two characters. One name can serve many records, so
/// its length must not multiply their cost.
constexpr std::string_view shortened(std::string_view name) {
  std::size_t size = 4096;
  if (name.size() <= size) return name;
  while (size != 0 && is_continuation(name[size])) --size;
  return name.substr(0, size);
}

/// A tree, so that no choice of names can make it slow.
template <class T>
using ByName = std::map<std::string, T, std::less<>>;

/// Like `items[shortened(name)]`, but copies the name only when it is new.
template <class T>
T& entry_for(ByName<T>& items, std::string_view name) {
  name = shortened(name);
  const auto next = items.lower_bound(name);
  if (next != items.end() && next->first == name) return next->second;
  return items.try_emplace(next, std::string(name))->second;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
