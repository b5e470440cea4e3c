#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/analysis/operation.hpp"
#include "tfmem/core/result.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// One host's profile. It owns its text, so it outlives the profile's bytes.
struct ProfileAnalysis {
  /// The host's name, which is also each allocator's `process`.
  std::string process{};
  /// Never empty, and in order of name; or why the profile has none, and how to get some.
  Result<std::vector<ProfiledAllocator>> allocators{};
  /// XLA's programs, the one that needs most first.
  std::vector<ProgramMemory> programs{};
  /// The time of the first allocation or free: one time zero for all the allocators.
  std::int64_t start_time = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE
