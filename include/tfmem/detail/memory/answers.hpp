#pragma once

// How every source words its results: an unknown figure, a lower bound, a list of holders.

#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/core/error.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// What a `Result` holds in place of a figure that the data does not give.
inline Error no_answer(std::string_view reason) {
  return {.code = ErrorCode::no_answer, .cause = std::string(reason)};
}

inline Error overflow_error() { return no_answer("its sizes add up to more than 64 bits hold"); }

inline void mark_unknown(AllocatorMemory& allocator, Error reason) {
  allocator.use = std::move(reason);
  allocator.steps.clear();
  allocator.growth.reset();
}

inline void mark_unknown(AllocatorMemory& allocator, std::string_view reason) {
  mark_unknown(allocator, no_answer(reason));
}

/// Makes a known `use` a lower bound, for one more reason.
inline void mark_lower_bound(AllocatorMemory& allocator, std::string_view reason) {
  if (!allocator.use) return;
  allocator.use->lower_bound_reason.append(allocator.use->exact() ? "" : "; ").append(reason);
}

/// Sorts by `bytes`. Equals keep their order.
template <class T>
std::vector<T> sorted_by_bytes(std::vector<T> items) {
  std::ranges::stable_sort(items, std::greater(), &T::bytes);
  return items;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
