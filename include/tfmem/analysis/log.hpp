#pragma once

// The memory of a whole run, from the `__LOG_MEMORY__` records in its log.

#include <cstddef>
#include <string_view>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/log/damage.hpp"
#include "tfmem/detail/memory/log/tags.hpp"
#include "tfmem/messages/memory_log_record.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Follows a log, record by record. It keeps the live buffers, the names, one entry a step and
/// about a MiB of each allocator's latest changes.
///
/// Levels count from the start of the log. Allocations and frees are paired by process, allocator
/// and id. A tensor counts with its `allocated_bytes`, or its `requested_bytes` if those are 0.
/// Only `Session.run` logs steps.
///
/// A peak is a lower bound if:
///   - the log has an output but not its allocation. The buffer then counts until its last output
///     or its free. It starts to count when an id shows that it existed, at most 16,384 changes
///     before the output;
///   - the log frees a buffer that it shows nowhere else;
///   - a deferred free may have happened later than it is counted;
///   - some of the allocator's ids are missing.
///
/// A peak is unknown if:
///   - a free has no id, or the lines are in reverse;
///   - ids or addresses clash. That happens when processes without tags share the file, or when a
///     run follows one that left buffers live;
///   - the address of a buffer that counts in the peak is given out again, with no free between;
///   - ids are missing before the peak for no known reason, and an older buffer is never freed.
///     Its free may be among the lost lines.
class LogAnalyzer {
 public:
  /// `line` serves as the record's time, and rises from call to call. `process` tells apart the
  /// programs that wrote to one log; where several share a value, their figures are unknown.
  /// Where the values prove to be one program, by freeing each other's buffers, they are ignored.
  /// A log may have 4,096 processes.
  void add(const MemoryLogRecord& record, std::size_t line, std::string_view process = {}) {
    log_.add(record, line, process);
  }

  /// Takes the error that a reader gives in place of a record. Every peak before it becomes a lower
  /// bound, and every peak after it unknown, since the lost record may have been a free.
  void add(const Error& damage) { damage_.add(damage); }

  /// The answers so far, in order of process and name; or why there are none. A timeline has at
  /// most 4,096 samples: in a longer log, the highest of each stretch. `steps` has those in which
  /// the allocator has a record, each from its `MemoryLogStep` to the next.
  [[nodiscard]] Result<std::vector<LoggedAllocator>> allocators() const {
    Result<std::vector<LoggedAllocator>> all = log_.allocators();
    if (!all) return all;
    for (LoggedAllocator& allocator : *all) damage_.allow_for(allocator);
    return all;
  }

 private:
  detail::TaggedLog log_;
  detail::LogDamage damage_;
};

}  // namespace tfmem::inline TFMEM_RELEASE
