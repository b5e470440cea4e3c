#pragma once

// What `for_each` visits, and what it should.

#include <algorithm>
#include <string_view>
#include <type_traits>
#include <vector>

#include "tfmem/binary.hpp"

namespace support {

/// Adds every `Target` inside a decoded message, in field order.
template <class Target, class T>
void collect(const T& message, std::vector<Target>& found) {
  if constexpr (std::is_same_v<T, Target>) {
    found.push_back(message);
  } else {
    tfmem::for_each_present_field(message, [&]<class F>(F, const auto& held) {
      if constexpr (tfmem::Message<typename F::Value> && F::shape == tfmem::Shape::map) {
        for (const auto& entry : held) collect(entry.second, found);
      } else if constexpr (tfmem::Message<typename F::Value> && F::repeated) {
        for (const auto& element : held) collect(element, found);
      } else if constexpr (tfmem::Message<typename F::Value>) {
        collect(held, found);
      }
    });
  }
}

/// Whether `for_each` accepts the bytes that `root` was decoded from, and visits the targets that
/// `root` holds. Order is compared only if `in_order`, since visits follow the input's.
template <class Target, class Root>
bool visits_match(std::string_view bytes, const Root& root, bool in_order) {
  std::vector<Target> held;
  collect(root, held);
  std::vector<Target> visited;
  if (!tfmem::for_each<Target, Root>(bytes,
                                     [&](const Target& target) { visited.push_back(target); }))
    return false;
  return in_order ? visited == held
                  : std::is_permutation(visited.begin(), visited.end(), held.begin(), held.end());
}

}  // namespace support
