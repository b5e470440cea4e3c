#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "tfmem/core/limits.hpp"
#include "tfmem/detail/memory/file/peek_until.hpp"
#include "tfmem/detail/memory/log/json_log.hpp"
#include "tfmem/detail/memory/log/record.hpp"
#include "tfmem/files/input_file.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct LogLine {
  std::string_view text{};
  /// Of the file's line, counted from 1.
  std::size_t number = 1;
  /// Of the file's line.
  std::uint64_t offset = 0;
  /// False if the text may have gone on: the file ends here, or the line is given in pieces.
  bool is_whole = true;
  /// Whether it was wrapped in the file, and `RejoinedLines` has put it together.
  bool is_rejoined = false;
};

/// A log's lines as its writer meant them: out of their JSON, and without colours.
class LogLines {
 public:
  /// A line is held whole up to `max_record` bytes if it has a record or is JSON. Any other comes
  /// in pieces, so it may have any length.
  explicit LogLines(std::size_t max_record)
      : max_size_(max_record > unlimited / 2 ? unlimited / 2 : max_record + piece_size) {}

  /// Good until `next` is called.
  [[nodiscard]] const LogLine& line() const { return line_; }

  bool next(InputFile& file) {
    while (unwrapped_at_ == unwrapped_.size()) {
      unwrapped_.clear();
      unwrapped_at_ = 0;
      if (!read_line(file)) {
        json_.flush(unwrapped_);
        if (unwrapped_.empty()) return false;
      } else if (!may_be_json(line_.text) || !json_.unwrap(line_.text, max_size_, unwrapped_)) {
        unwrapped_.clear();
        return drop_colours();
      }
      line_.is_whole = true;
    }
    const std::string_view rest = std::string_view(unwrapped_).substr(unwrapped_at_);
    line_.text = rest.substr(0, rest.find('\n'));
    unwrapped_at_ += line_.text.size() + 1;
    return drop_colours();
  }

 private:
  static constexpr std::size_t piece_size = std::size_t{64} << 10;

  bool read_line(InputFile& file) {
    if (line_end_ == 0) {
      // Where there are line feeds, a lone return only redraws a progress bar.
      const std::string_view start = peek_until(file, "\n", 16 * piece_size);
      if (start.starts_with("\xef\xbb\xbf")) file.skip(3);
      const bool has_feed = start.find('\n') != std::string_view::npos;
      line_end_ = has_feed || start.find('\r') == std::string_view::npos ? '\n' : '\r';
    }
    for (std::size_t wanted = 1;;) {
      const std::string_view ahead = file.peek(wanted);
      if (ahead.empty()) return false;
      std::size_t size = ahead.find(line_end_);
      const bool is_whole = size != std::string_view::npos;
      if (!is_whole) size = ahead.size() < wanted ? ahead.size() : piece_of(ahead);
      if (is_whole || size != 0) {
        line_ = {ahead.substr(0, size), lines_passed_ + 1, file.position(), is_whole};
        lines_passed_ += is_whole ? 1 : 0;
        return file.skip(size + (is_whole ? 1 : 0));
      }
      // Asking for more than one byte could wait on a pipe for later lines. So only a very long
      // line, which would otherwise be searched too often, is read in growing strides.
      wanted = ahead.size() + (ahead.size() < piece_size ? 0 : ahead.size() / 4) + 1;
    }
  }

  /// How much to give of a line whose end is not in sight; 0 to read on.
  [[nodiscard]] std::size_t piece_of(std::string_view start) const {
    constexpr std::size_t kept_back = 1024;
    if (start.size() < piece_size) return 0;
    if (may_be_json(start) && start.size() <= max_size_) return 0;
    const std::size_t marker = start.rfind(log_marker);
    if (marker == 0 && start.size() <= max_size_) return 0;
    return marker != 0 && marker != std::string_view::npos ? marker : start.size() - kept_back;
  }

  /// A terminal's control sequence is an escape, a bracket, parameters and one final letter.
  bool drop_colours() {
    std::string_view rest = line_.text;
    if (rest.find('\x1b') == std::string_view::npos) return true;
    plain_.clear();
    for (std::size_t at = 0; (at = rest.find("\x1b[")) != std::string_view::npos;) {
      plain_ += rest.substr(0, at);
      for (at += 2; at < rest.size() && rest[at] >= '0' && rest[at] <= '?';) ++at;
      rest.remove_prefix(at < rest.size() ? at + 1 : at);
    }
    plain_ += rest;
    line_.text = plain_;
    return true;
  }

  std::size_t max_size_;
  char line_end_ = 0;
  std::size_t lines_passed_ = 0;
  LogLine line_;
  JsonLog json_;
  std::string unwrapped_;
  std::size_t unwrapped_at_ = 0;
  std::string plain_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
