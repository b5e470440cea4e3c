#pragma once

// A run's allocation records give sizes but no addresses. So only the sizes can tell whether the
// records account for the run's outputs.

#include <algorithm>
#include <cstdint>
#include <optional>

#include "tfmem/detail/memory/names.hpp"
#include "tfmem/detail/memory/saturating.hpp"
#include "tfmem/messages/step_stats.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Spends the bytes that the current run has on record on its new outputs, allocator by allocator.
class OutputRecords {
 public:
  void begin_run(const NodeExecStats& run) {
    run_ = &run;
    for (const AllocatorMemoryUsed& memory : run.memory) {
      Recorded& recorded = entry_for(by_allocator_, memory.allocator_name);
      if (recorded.run != run_) recorded = {.run = run_};
      std::int64_t allocated = 0;
      for (const AllocationRecord& record : memory.allocation_records) {
        if (record.alloc_bytes > 0) add_saturating(allocated, record.alloc_bytes);
      }
      add_saturating(recorded.bytes, (std::max)(allocated, memory.total_bytes));
      recorded.unspent = recorded.bytes;
    }
  }

  /// Gives the bytes of `output` that the records no longer cover, after the run's earlier outputs.
  /// Gives nothing if the records could not hold this output even by itself.
  std::optional<std::int64_t> spend_on(const AllocationDescription& output) {
    const auto found = by_allocator_.find(shortened(output.allocator_name));
    if (found == by_allocator_.end()) return std::nullopt;
    Recorded& recorded = found->second;
    if (recorded.run != run_ || output.requested_bytes > recorded.bytes) return std::nullopt;
    const std::int64_t covered = (std::min)(output.requested_bytes, recorded.unspent);
    recorded.unspent -= covered;
    return output.requested_bytes - covered;
  }

 private:
  /// What the last run to use an allocator has on record there.
  struct Recorded {
    const NodeExecStats* run = nullptr;
    std::int64_t bytes = 0;
    std::int64_t unspent = 0;
  };

  const NodeExecStats* run_ = nullptr;
  ByName<Recorded> by_allocator_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
