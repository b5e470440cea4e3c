#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <variant>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/files/open_reports.hpp"
#include "tfmem/detail/files/record_source.hpp"
#include "tfmem/detail/files/renew.hpp"
#include "tfmem/files/input_file.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A log's records, and the failures that the text between them reports.
class EntrySource {
 public:
  using Entry = std::variant<MemoryLogRecord, AllocationFailure>;

  explicit EntrySource(const Limits& limits) : records_(limits) {}

  Result<bool> read(InputFile& file, Entry& entry) {
    if (auto readable = records_.check_start(file); !readable) return std::move(readable).error();
    for (Statement statement;;) {
      if (may_have_failure_ && reports_.take(failure_)) {
        renew(entry, std::move(failure_));
        return true;
      }
      may_have_failure_ = next_statement(text_, statement);
      if (may_have_failure_) {
        reports_.add(statement, records_.line());
      } else if (records_.at_record()) {
        return read_record(entry);
      } else if (!records_.next_text(file, text_)) {
        if (std::exchange(is_ended_, true)) return false;
        reports_.close_all();
        text_ = {};
        may_have_failure_ = true;
      }
    }
  }

  [[nodiscard]] const RecordSource& records() const { return records_; }

 private:
  Result<bool> read_record(Entry& entry) {
    if (entry.index() != 0) renew(entry);
    Result<bool> read = records_.read_record(*std::get_if<MemoryLogRecord>(&entry));
    text_ = records_.suffix();
    return read;
  }

  RecordSource records_;
  OpenReports reports_;
  std::string_view text_;
  AllocationFailure failure_;
  bool may_have_failure_ = false;
  bool is_ended_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
