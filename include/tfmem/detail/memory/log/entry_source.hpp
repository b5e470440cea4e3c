#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>
#include <variant>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/failure/finder.hpp"
#include "tfmem/detail/memory/log/record_source.hpp"
#include "tfmem/files/input_file.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A log's records, and the failures that the text between them reports.
class EntrySource {
 public:
  using Entry = std::variant<MemoryLogRecord, AllocationFailure>;

  explicit EntrySource(const Limits& limits) : records_(limits) {}

  Result<bool> read(InputFile& file, Entry& entry) {
    if (auto readable = records_.check_start(file); !readable) return std::move(readable).error();
    for (;;) {
      if (std::optional<AllocationFailure> failure = failures_.take()) {
        entry = std::move(*failure);
        return true;
      }
      if (has_text_) {
        has_text_ = failures_.read(text_, records_.line());
      } else if (records_.at_record()) {
        return read_record(entry);
      } else if (records_.next_text(file, text_)) {
        has_text_ = true;
      } else {
        if (std::exchange(is_ended_, true)) return false;
        failures_.close_all();
      }
    }
  }

  [[nodiscard]] const RecordSource& records() const { return records_; }

 private:
  Result<bool> read_record(Entry& entry) {
    auto* const record = std::get_if<MemoryLogRecord>(&entry);
    Result<bool> read =
        records_.read_record(record != nullptr ? *record : entry.emplace<MemoryLogRecord>());
    text_ = records_.suffix();
    has_text_ = !text_.empty();
    return read;
  }

  RecordSource records_;
  FailureFinder failures_;
  /// What `failures_` has yet to read of the current line.
  std::string_view text_;
  bool has_text_ = false;
  bool is_ended_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
