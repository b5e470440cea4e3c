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
class LogReader : public detail::RecordRange<detail::EntrySource, LogEntry> {
 public:
  explicit LogReader(InputFile file, const Limits& limits = {})
      : RecordRange(std::move(file), limits.with_default_max_bytes(16 << 20)) {}

  /// As `MemoryLogReader`'s, for a record. A failure has its own.
  [[nodiscard]] std::size_t line() const { return source().records().line().number; }
  [[nodiscard]] std::string_view process() const { return source().records().process(); }
};

}  // namespace tfmem::inline TFMEM_RELEASE
