#pragma once

// An allocator's first sentence is long, so a terminal or an editor often wraps it. Only its last
// words tell a failure from a warning, so the pieces are put together before it is read.

#include <algorithm>
#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/detail/memory/failure/report_statement.hpp"
#include "tfmem/detail/memory/log/lines.hpp"
#include "tfmem/detail/memory/log/record.hpp"
#include "tfmem/files/input_file.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// How much of an allocator's first sentence a text has. Values compare member by member, so the
/// most important member comes first, and the greater value has more of the sentence.
struct SentenceProgress {
  bool is_finished = false;
  bool is_warning = false;
  bool is_recognized = false;
  Precision size = Precision::unknown;
  bool has_rounded_size = false;

  auto operator<=>(const SentenceProgress&) const = default;

  static SentenceProgress of(std::string_view sentence) {
    Statement statement;
    std::string_view rest = sentence;
    if (!next_statement(rest, statement) || statement.text.data() != sentence.data()) return {};
    const auto has = [&](const char* word) {
      return statement.text.find(word) != std::string_view::npos;
    };
    return {.is_finished = statement.meaning.tolerated || has("requested"),
            .is_warning = statement.part == ReportPart::warning,
            .is_recognized = true,
            .size = statement.size.precision,
            .has_rounded_size = has("rounded")};
  }
};

/// The same as `LogLines`, but an allocator's first sentence is on one line, which has the number
/// of its first piece.
class RejoinedLines {
 public:
  explicit RejoinedLines(std::size_t max_record) : lines_(max_record) {}

  /// Good until `next` is called.
  [[nodiscard]] const LogLine& line() const { return line_; }

  bool next(InputFile& file) {
    if (ahead_.empty()) {
      if (!lines_.next(file)) return false;
      line_ = lines_.line();
    } else {
      line_ = ahead_.front().line;
      line_.text = text_ = std::move(ahead_.front().text);
      ahead_.pop_front();
    }
    if (const std::size_t start = find_sentence(line_); start != absent) rejoin(file, start);
    return true;
  }

 private:
  static constexpr std::size_t absent = std::string_view::npos;
  static constexpr std::string_view first_word = "Allocator";
  static constexpr std::size_t longest_sentence = 256;
  static constexpr std::size_t most_pieces = 16;

  struct HeldLine {
    /// `line.text` dangles once another line is read, so `text` is a copy of it.
    LogLine line;
    std::string text;
  };

  static std::string_view without_return(std::string_view text) {
    return text.substr(0, text.size() - (text.ends_with('\r') ? 1 : 0));
  }

  /// Whether `text` could be the sentence, as far as its first word and the bracket after it go.
  static bool may_be_sentence(std::string_view text) {
    Words words(text);
    return first_word.starts_with(text) ||
           (words.accept("Allocator ") && (words.rest().empty() || words.accept("(")));
  }

  /// Where the sentence may begin in the last part of `line`.
  static std::size_t find_sentence(const LogLine& line) {
    const std::string_view text = without_return(line.text);
    // A memory record ends in a brace. Most lines are such records, and need no search.
    if (!line.is_whole || text.ends_with('}')) return absent;
    std::size_t at = text.size() - (std::min)(text.size(), longest_sentence);
    while ((at = text.find('A', at)) != absent && !may_be_sentence(text.substr(at))) ++at;
    return at;
  }

  /// `piece` without any prefix, such as `[rank0]: ` or `> `, that the `first` line has too.
  static std::string_view continuation(std::string_view piece, std::string_view first) {
    const std::string_view shared(piece.begin(), std::ranges::mismatch(piece, first).in1);
    const std::size_t tag_end = shared.find_last_of(" :");
    return without_return(piece.substr(tag_end == absent ? 0 : tag_end + 1));
  }

  /// Reads ahead, and appends the lines that continue the sentence which begins at `start`. The
  /// other lines stay in `ahead_`.
  void rejoin(InputFile& file, std::size_t start) {
    const std::size_t width = without_return(line_.text).size();
    std::string sentence(line_.text.substr(start, width - start));
    SentenceProgress best = SentenceProgress::of(sentence);
    // A record must not wait for later lines, since the log may be a pipe.
    if (best.is_finished || find_log_marker(line_.text) != absent) return;
    // Copy the line, since reading ahead invalidates its text.
    line_.text = text_ = std::string(line_.text);
    std::size_t pieces = 0;
    std::size_t best_size = 0;
    for (std::size_t i = 0; i < most_pieces && !best.is_finished; ++i) {
      if (sentence.size() > longest_sentence || !may_be_sentence(sentence)) break;
      if (i == ahead_.size() && !read_ahead(file)) break;
      if (find_log_marker(ahead_[i].text) != absent) break;
      sentence += continuation(ahead_[i].text, text_);
      if (const auto progress = SentenceProgress::of(sentence); progress > best) {
        best = progress;
        best_size = sentence.size();
        pieces = i + 1;
      }
    }
    if (pieces == 0) return;
    const HeldLine& last = ahead_[pieces - 1];
    sentence.resize(best_size);
    if (without_return(last.text).size() >= width) drop_final_name(sentence);
    line_.text = text_.replace(start, absent, sentence);
    line_.is_whole = last.line.is_whole;
    ahead_.erase(ahead_.begin(), ahead_.begin() + static_cast<std::ptrdiff_t>(pieces));
  }

  /// Removes the operation's name if it ends `sentence`, since wrapping may have cut it short.
  static void drop_final_name(std::string& sentence) {
    Statement statement;
    std::string_view rest = sentence;
    if (next_statement(rest, statement) && rest.empty()) {
      sentence.resize(sentence.size() - statement.operation.size());
    }
  }

  bool read_ahead(InputFile& file) {
    if (!lines_.next(file)) return false;
    ahead_.push_back({lines_.line(), std::string(lines_.line().text)});
    return true;
  }

  LogLines lines_;
  LogLine line_;
  /// The text of `line_`, if `lines_` has gone past it.
  std::string text_;
  std::deque<HeldLine> ahead_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
