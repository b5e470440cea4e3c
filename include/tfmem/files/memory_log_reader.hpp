#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include "tfmem/core/limits.hpp"
#include "tfmem/detail/memory/file/record_range.hpp"
#include "tfmem/detail/memory/log/record_source.hpp"
#include "tfmem/files/input_file.hpp"
#include "tfmem/messages/memory_log_record.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// The `__LOG_MEMORY__` records among the lines of a log, as a range of `Result<MemoryLogRecord>`.
/// It holds one record at a time, to which `limits` apply; by default it may have 16 MiB. A damaged
/// record is one error, with its line number, and the range goes on. The log may be in colour, or
/// inside JSON, as Docker's logs and a notebook's outputs are, and its quotes may be escaped. From
/// a pipe that is still being written, each record comes as soon as its line is whole. A file that
/// is unreadable, compressed, in UTF-16 or binary gives one error, and the range ends.
class MemoryLogReader {
 public:
  explicit MemoryLogReader(InputFile file, const Limits& limits = {})
      : range_(std::move(file), limits) {}

  /// Reads on from where the last loop broke off.
  auto begin() { return range_.begin(); }
  [[nodiscard]] auto end() const { return range_.end(); }

  /// The line of the current record, counted from 1.
  [[nodiscard]] std::size_t line() const { return range_.source().line().number; }

  /// The name that a launcher such as mpirun, srun or kubectl put on that line, such as `rank3`;
  /// otherwise empty. Good until the next record.
  [[nodiscard]] std::string_view process() const { return range_.source().process(); }

 private:
  detail::RecordRange<detail::RecordSource, MemoryLogRecord> range_;
};

}  // namespace tfmem::inline TFMEM_RELEASE
