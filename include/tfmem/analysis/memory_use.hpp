#pragma once

// What traces and logs both tell about an allocator.

#include <cstdint>
#include <string>
#include <vector>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// The memory that one operation has allocated and that is not yet freed.
struct Holder {
  std::string name{};
  std::int64_t bytes = 0;

  bool operator==(const Holder&) const = default;
};

/// An allocator's level just after an allocation or a free.
struct Sample {
  /// Microseconds since the Unix epoch in a trace; the line number in a log.
  std::int64_t time = 0;
  std::int64_t bytes = 0;

  bool operator==(const Sample&) const = default;
};

/// One allocator's level, counted from 0 where the trace or log begins. Holders come largest first.
struct MemoryUse {
  /// The first moment at the highest level.
  Sample peak{};
  std::vector<Holder> holders_at_peak{};
  std::int64_t bytes_at_end = 0;
  std::vector<Holder> holders_at_end{};
  /// In order of time; never empty.
  std::vector<Sample> timeline{};
};

}  // namespace tfmem::inline TFMEM_RELEASE
