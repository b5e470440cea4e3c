#pragma once

// The memory of a profile, which TensorFlow and JAX save as `*.xplane.pb`.

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/analysis/program_memory.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/profile/errors.hpp"
#include "tfmem/detail/memory/profile/walk.hpp"
#include "tfmem/detail/memory/program/rank.hpp"
#include "tfmem/messages/xplane.hpp"
#include "tfmem/view.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// What a profile shows. It owns its text, so it outlives the profile's bytes.
struct ProfileAnalysis {
  /// The host's name, with which each allocator's `process` begins. Empty where there are several.
  std::string process{};
  /// Never empty, host by host and in order of name; or why there are none, and how to get some.
  Result<std::vector<ProfiledAllocator>> allocators{};
  /// XLA's programs, the one with the largest total first.
  std::vector<ProgramMemory> programs{};
  /// The time of the first allocation or free: one time zero for all the allocators.
  std::int64_t start_time = 0;
  /// What the profiler says of its own work. An error makes every peak a lower bound.
  std::vector<std::string> errors{};
  std::vector<std::string> warnings{};
  /// The programs that are damaged or were saved without their memory, and so are not in
  /// `programs`.
  std::vector<UnknownProgram> unknown_programs{};
};

/// Each host of a job writes its own profile; where several are joined into one, each keeps its own
/// allocators and steps, as does each subprocess. A timeline has at most 4,096 samples: in a longer
/// profile, the highest of each stretch. `steps` has the events with a `step_num`, from the
/// allocator's first event on. What the profile cannot tell is unknown inside the result.
///
/// A level is `bytes_allocated + bytes_reserved` after each event. The peak is a lower bound for
/// `mklcpu`, after an error of the profiler's, and where the allocator's own peak rises above every
/// level during the profile, which shows that events were lost.
///
/// An allocator with no name, as on a TPU, is named by its device's number. If only some hosts have
/// memory events, each of the others gets one allocator with an empty name and an unknown `use`.
/// If the results would take more than 32 MiB plus twice the profile's size, `allocators` holds
/// `memory_limit`.
inline Result<ProfileAnalysis> analyze_profile(const View<XSpace>& profile) {
  detail::ProfileWalk walk(profile);
  walk.read();
  detail::rank_programs(walk.programs().known);
  ProfileAnalysis analysis{walk.name(),
                           walk.take_allocators(),
                           std::move(walk.programs().known),
                           walk.start_time(),
                           detail::distinct_texts(get<&XSpace::errors>(profile)),
                           detail::distinct_texts(get<&XSpace::warnings>(profile)),
                           std::move(walk.programs().unknown)};
  if (analysis.allocators && !analysis.errors.empty()) {
    detail::allow_for_lost_events(*analysis.allocators);
  }
  return analysis;
}

}  // namespace tfmem::inline TFMEM_RELEASE
