#pragma once

// What the profiler says of its own work, in a profile's `errors` and `warnings`.

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/detail/memory/answers.hpp"
#include "tfmem/detail/memory/names.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Each different one once, in the order in which they come.
template <class Texts>
std::vector<std::string> distinct_texts(const Texts& texts) {
  std::vector<std::string> distinct;
  std::set<std::string_view> seen;
  for (const std::string_view text : texts) {
    if (seen.insert(text).second) distinct.emplace_back(shortened(text));
  }
  return distinct;
}

/// An error does not say whose events were lost, so it may be those of any allocator.
inline void allow_for_lost_events(std::vector<ProfiledAllocator>& allocators) {
  for (ProfiledAllocator& allocator : allocators) {
    mark_lower_bound(allocator, "the profiler reports an error, so events may be missing");
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
