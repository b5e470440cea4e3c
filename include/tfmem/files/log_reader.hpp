#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <variant>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/detail/memory/file/record_range.hpp"
#include "tfmem/detail/memory/log/entry_source.hpp"
#include "tfmem/files/input_file.hpp"
#include "tfmem/messages/memory_log_record.hpp"

namespace tfmem::inline TFMEM_RELEASE {

using LogEntry = std::variant<MemoryLogRecord, AllocationFailure>;

/// All that a log says about memory, in one pass, as a range of `Result<LogEntry>`: the records
/// that a `MemoryLogReader` gives, and a failure for each out-of-memory report, whole or not.
/// A failure comes once its report is known to be over, which may be at the end of the log.
///
/// Any `RESOURCE_EXHAUSTED` or `ResourceExhaustedError` that speaks of memory, other than a GPU
/// kernel's shared memory, is a failure too, unless it only repeats one. What a failure has
/// depends on the log:
///   - Part of a report gives the figures on its lines, and lower bounds from its chunks.
///   - Reports that were written at once give their own figures if a launcher's tag or a thread id
///     tells their lines apart. Otherwise they give only the request, and are `mixed`.
///   - Wrapped or reversed lines, counters that the other figures contradict, and more than 8,192
///     unfinished reports give a `flaw`.
///   - A TPU's error gives the request, and either the `limit` or the `free` bytes.
///   - A warning of the allocator, the compiler or the driver is `tolerated`, unless the program's
///     error for that request follows.
///
/// The reader drops the chunks of unfinished reports past 24 MiB, and keeps the first 10,000
/// buffers that a log lists.
class LogReader {
 public:
  explicit LogReader(InputFile file, const Limits& limits = {}) : range_(std::move(file), limits) {}

  /// Reads on from where the last loop broke off.
  auto begin() { return range_.begin(); }
  [[nodiscard]] auto end() const { return range_.end(); }

  /// These two describe the current record, as in `MemoryLogReader`. A failure carries its own.
  [[nodiscard]] std::size_t line() const { return range_.source().records().line().number; }
  [[nodiscard]] std::string_view process() const { return range_.source().records().process(); }

 private:
  detail::RecordRange<detail::EntrySource, LogEntry> range_;
};

}  // namespace tfmem::inline TFMEM_RELEASE
