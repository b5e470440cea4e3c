#pragma once

#include <cstddef>
#include <string_view>
#include <utility>
#include <variant>

#include "tfmem/files/input_file.hpp"
#include "tfmem/files/log_marker.hpp"
#include "tfmem/files/record_range.hpp"
#include "tfmem/messages/memory_log_record.hpp"
#include "tfmem/text.hpp"

namespace tfmem::inline TFMEM_RELEASE {
namespace detail {

/// Parses `body` as the alternative whose message has this name, from `index` on.
template <std::size_t index = 0>
Result<void> parse_log_body(std::string_view name, std::string_view body, MemoryLogRecord& record,
                            const Limits& limits) {
  if constexpr (index == std::variant_size_v<MemoryLogRecord>) {
    return Error{.code = ErrorCode::unknown_name, .cause = "a record of an unknown type"};
  } else {
    using T = std::variant_alternative_t<index, MemoryLogRecord>;
    constexpr std::string_view full_name = tfmem_schema(Type<T>{}).full_name;
    if (name != full_name.substr(full_name.find('.') + 1)) {
      return parse_log_body<index + 1>(name, body, record, limits);
    }
    T& message = record.index() == index ? *std::get_if<T>(&record) : record.emplace<T>();
    return from_text_into(body, message, {.ignore_unknown_fields = true, .limits = limits});
  }
}

/// Parses ` Name { body }`. Whatever follows the last brace, such as a colour code, is not its own.
inline Result<void> parse_log_record(std::string_view text, MemoryLogRecord& record,
                                     const Limits& limits) {
  const std::size_t open = text.find('{');
  const std::size_t close = text.rfind('}');
  if (close == std::string_view::npos || close < open) {
    return Error{.code = ErrorCode::truncated, .cause = "the record is cut short"};
  }
  std::string_view name = text.substr(0, open);
  name = name.substr(0, name.find_last_not_of(" \t") + 1);
  name.remove_prefix(name.find_last_of(" \t.") + 1);
  return parse_log_body(name, text.substr(open + 1, close - open - 1), record, limits);
}

}  // namespace detail

/// The `__LOG_MEMORY__` records among the lines of a log, as a range of `Result<MemoryLogRecord>`.
/// It holds one record at a time, to which `limits` apply. A damaged record is one error, with its
/// line number, and the range goes on.
class MemoryLogReader : public detail::RecordRange<MemoryLogReader, MemoryLogRecord> {
 public:
  explicit MemoryLogReader(InputFile file, const Limits& limits = {.max_bytes = 16 << 20})
      : RecordRange(std::move(file)), limits_(limits) {}

  /// The line of the current record, counted from 1.
  [[nodiscard]] std::size_t line() const { return line_; }

 private:
  friend RecordRange;

  Result<bool> read(MemoryLogRecord& record) {
    if (!pass_marker()) return false;
    const std::string_view text = peek_record();
    Result<void> parsed = text.size() > limits_.max_bytes
                              ? detail::size_limit_error(limits_.max_bytes)
                              : detail::parse_log_record(text, record, limits_);
    if (parsed) return file_.skip(text.size());
    Error& error = parsed.error();
    error.line = line_;
    error.column = 0;
    error.offset = file_.position();
    return std::move(error);
  }

  /// Other text is never held, so its lines may have any length.
  bool pass_marker() {
    constexpr std::size_t marker_size = detail::log_marker.size();
    for (;;) {
      std::string_view text = file_.peek(marker_size);
      if (text.size() < marker_size) return false;
      const std::size_t marker = detail::find_log_marker(text);
      const bool found = marker != std::string_view::npos;
      // Without a marker, the last bytes may be the start of one.
      text = text.substr(0, found ? marker + marker_size : text.size() - marker_size + 1);
      for (auto at = text.find('\n'); at != std::string_view::npos; at = text.find('\n', at + 1))
        ++line_;
      file_.skip(text.size());
      if (found) return true;
    }
  }

  /// A record ends with its line, or where another writer's record breaks in.
  std::string_view peek_record() {
    for (std::size_t wanted = 1;;) {
      const std::string_view ahead = file_.peek(wanted);
      std::string_view text = ahead.substr(0, detail::find_log_marker(ahead));
      text = text.substr(0, text.find('\n'));
      const bool ended = text.size() < ahead.size() || ahead.size() < wanted;
      if (ended || text.size() > limits_.max_bytes) return text;
      wanted = ahead.size() + ahead.size() / 4 + 1;
    }
  }

  Limits limits_;
  std::size_t line_ = 1;
};

}  // namespace tfmem::inline TFMEM_RELEASE
