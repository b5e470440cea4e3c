#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/core/error.hpp"
#include "tfmem/detail/memory/answers.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The records of a log that could not be read. Each may be any allocator's.
class LogDamage {
 public:
  void add(const Error& error) {
    ++count_;
    // An error with no line ends the log.
    if (error.line != 0) first_line_ = (std::min)(first_line_, error.line);
  }

  /// A lost record may hold a higher peak. One before the peak may as well be a free, and then the
  /// true peak may be lower.
  void allow_for(AllocatorMemory& allocator) const {
    if (count_ == 0 || !allocator.use) return;
    const std::string records =
        std::to_string(count_) + (count_ == 1 ? " damaged record" : " damaged records");
    const Sample peak = allocator.use->peak;
    if (std::cmp_less(peak.time, first_line_)) {
      return mark_lower_bound(allocator, records + " may hold a higher one");
    }
    mark_unknown(allocator, "the rest of the log gives " + std::to_string(peak.bytes) +
                                " bytes, but " + records + " may allocate or free");
  }

 private:
  std::uint64_t count_ = 0;
  std::size_t first_line_ = SIZE_MAX;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
