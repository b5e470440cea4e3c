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
/// A peak is a lower bound if the log has:
///   - an output whose allocation it lacks. That buffer counts from when its id shows that it
///     existed, which may be 16,384 changes back, until its last output or its free;
///   - a free of a buffer that it shows nowhere else;
///   - deferred frees that may have happened later than they count;
///   - a gap in the allocator's ids.
///
/// A peak is unknown if the log has:
///   - a free with no id, or its lines in reverse;
///   - ids or addresses that clash, as when untagged processes share the file, or a run follows one
///     that left buffers live;
///   - a live buffer whose address is given out again, if the peak came while that buffer counted;
///   - a gap in the ids that nothing else explains, if the peak comes after the gap and a buffer
///     from before it is never freed.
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
