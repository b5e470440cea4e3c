#pragma once

#include <cstddef>
#include <string_view>
#include <utility>

#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/failure/rejoined_lines.hpp"
#include "tfmem/detail/memory/file/foreign_file.hpp"
#include "tfmem/detail/memory/file/peek_until.hpp"
#include "tfmem/detail/memory/file/recognize.hpp"
#include "tfmem/detail/memory/log/line_prefix.hpp"
#include "tfmem/detail/memory/log/lines.hpp"
#include "tfmem/detail/memory/log/record.hpp"
#include "tfmem/files/input_file.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Cuts a log into records and the text between them.
class RecordSource {
 public:
  explicit RecordSource(const Limits& limits)
      : limits_(limits.with_default_max_bytes(default_max_record)), lines_(limits_.max_bytes) {}

  Result<bool> read(InputFile& file, MemoryLogRecord& record) {
    if (auto readable = check_start(file); !readable) return std::move(readable).error();
    for (std::string_view ignored; !at_record();) {
      if (!next_text(file, ignored)) return false;
    }
    return read_record(record);
  }

  /// Fails once, and ends the log, if it is packed or encoded so that no line can be found, or is
  /// plainly one of TensorFlow's binary files.
  Result<void> check_start(InputFile& file) {
    if (std::exchange(is_started_, true)) return {};
    Result<void> checked = check_is_log(file);
    is_refused_ = !checked;
    return checked;
  }

  /// Gives the text up to the next record or the end of the line; false at the end of the log.
  /// Requires `!at_record()`.
  bool next_text(InputFile& file, std::string_view& text) {
    if (rest_.empty()) {
      if (is_refused_ || !lines_.next(file)) return false;
      rest_ = line().text;
    }
    text = pass_to_marker();
    if (text.data() == line().text.data()) prefix_ = text;
    return true;
  }

  [[nodiscard]] bool at_record() const { return rest_.starts_with(log_marker); }

  /// A record ends with its line, or where another writer's record breaks in.
  Result<bool> read_record(MemoryLogRecord& record) {
    rest_.remove_prefix(log_marker.size());
    suffix_ = pass_to_marker();
    Result<void> parsed = parse_log_record(suffix_, record, limits_);
    if (parsed) return true;
    Error& error = parsed.error();
    error.line = line().number;
    error.column = 0;
    error.offset = line().offset;
    return std::move(error);
  }

  /// What the last `read_record` did not use of its text.
  [[nodiscard]] std::string_view suffix() const { return suffix_; }
  [[nodiscard]] const LogLine& line() const { return lines_.line(); }
  [[nodiscard]] std::string_view process() const { return process_of(prefix_, suffix_); }

 private:
  static constexpr std::size_t default_max_record = 16 << 20;

  static Result<void> check_is_log(InputFile& file) {
    const std::string_view first = peek_until(file, log_marker, foreign_start_size);
    if (const char* const cause = packing_of(first, file.name())) return wrong_file(cause);
    // A log may be a pipe that is still being written, so this waits for more only if
    // the start looks binary.
    if (!has_binary_characters(first.substr(0, foreign_start_size))) return {};
    Recognition found;
    for (const std::size_t size : {foreign_start_size, identifying_size}) {
      const std::string_view start = file.peek(size).substr(0, size);
      found = recognize(start, file.name(), FileKind::memory_log);
      if (!found.kind || found.format != FileFormat::binary) return {};
    }
    return another_kind(file, found.kind, "log");
  }

  std::string_view pass_to_marker() {
    const std::string_view text = rest_.substr(0, find_log_marker(rest_));
    rest_.remove_prefix(text.size());
    suffix_ = {};
    return text;
  }

  Limits limits_;
  RejoinedLines lines_;
  std::string_view rest_;
  std::string_view prefix_;
  std::string_view suffix_;
  bool is_started_ = false;
  bool is_refused_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
