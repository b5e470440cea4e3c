#pragma once

// Arithmetic and bookkeeping for numbers that come from a file.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/analysis/memory_use.hpp"
#include "tfmem/core/error.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Adds to `sum`. Where the result does not fit, it stops at the nearer end and returns false.
constexpr bool add_saturating(std::int64_t& sum, std::int64_t amount) {
  const std::int64_t end = amount > 0 ? INT64_MAX : INT64_MIN;
  const bool fits = amount > 0 ? sum <= end - amount : sum >= end - amount;
  sum = fits ? sum + amount : end;
  return fits;
}

inline Error no_answer(std::string reason) {
  return {.code = ErrorCode::no_answer, .cause = std::move(reason)};
}

inline Error overflow_error() { return no_answer("its sizes add up to more than 64 bits hold"); }

/// A tree, so that no choice of names can make it slow.
template <class T>
using ByName = std::map<std::string, T, std::less<>>;

/// Like `map[name]`, but copies the name only when it is new.
template <class T>
T& entry_for(ByName<T>& map, std::string_view name) {
  const auto found = map.find(name);
  return found != map.end() ? found->second : map[std::string(name)];
}

/// Drops those that hold nothing, and puts the largest first.
inline void rank(std::vector<Holder>& holders) {
  std::erase_if(holders, [](const Holder& holder) { return holder.bytes == 0; });
  std::sort(holders.begin(), holders.end(), [](const Holder& left, const Holder& right) {
    return left.bytes != right.bytes ? left.bytes > right.bytes : left.name < right.name;
  });
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
