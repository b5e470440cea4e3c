#pragma once

#include <cstdint>
#include <string>

#include "tfmem/messages/step_stats.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// One `RunMetadata` from an event file.
struct EventTrace {
  std::int64_t step = 0;
  std::string tag{};
  /// Seconds since the Unix epoch.
  double wall_time = 0;
  /// Empty if the run was not traced.
  StepStats step_stats{};
};

}  // namespace tfmem::inline TFMEM_RELEASE
