#pragma once

// A sentence about memory is long, so a terminal or an editor often wraps it. Its last words may
// hold its size, or tell a failure from a warning, so the pieces are put together before it is
// read.

#include <algorithm>
#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/detail/memory/failure/cut_numbers.hpp"
#include "tfmem/detail/memory/failure/partial_sentence.hpp"
#include "tfmem/detail/memory/log/line_prefix.hpp"
#include "tfmem/detail/memory/log/lines.hpp"
#include "tfmem/detail/memory/log/record.hpp"
#include "tfmem/detail/textual/characters.hpp"
#include "tfmem/files/input_file.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The same as `LogLines`, but lines are joined where that gives more of a known sentence. The
/// joined line has the number of its first piece.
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
    // A memory record ends in a brace. Most lines are such records, and need no search.
    if (!without_return(line_.text).ends_with('}')) rejoin_sentences(file);
    return true;
  }

 private:
  static constexpr std::size_t absent = std::string_view::npos;
  static constexpr std::size_t longest_line = 4096;
  static constexpr std::size_t longest_sentence = 256;
  static constexpr std::size_t most_pieces = 16;

  struct HeldLine {
    /// `line.text` dangles once another line is read, so `text` is a copy of it.
    LogLine line;
    std::string text;
  };

  /// A sentence with the first `pieces` of the lines ahead appended.
  struct Joining {
    std::string sentence;
    SentenceProgress progress;
    std::size_t pieces = 0;
  };

  static std::string_view without_return(std::string_view text) {
    return text.substr(0, text.size() - (text.ends_with('\r') ? 1 : 0));
  }

  /// Where a sentence that may be unfinished begins in the line, at `from` or later.
  [[nodiscard]] std::size_t find_sentence(std::size_t from) const {
    const std::string_view text = without_return(line_.text);
    if (!line_.is_whole || text.size() > longest_line) return absent;
    const std::size_t earliest =
        text.size() - (std::min)(after_logger_prefix(text).size(), longest_sentence);
    return find_sentence_start(text, (std::max)(from, earliest));
  }

  void rejoin_sentences(InputFile& file) {
    start_ = find_sentence(0);
    // A record must not wait for later lines, since the log may be a pipe.
    if (start_ == absent || find_log_marker(line_.text) != absent) return;
    // Copy the line, since reading ahead invalidates its text.
    line_.text = text_ = std::string(line_.text);
    width_ = without_return(text_).size();
    for (; start_ != absent; start_ = find_sentence(start_ + 1)) rejoin(file);
  }

  /// Appends the lines that continue the sentence at `start_`. Any other line that this reads stays
  /// in `ahead_`.
  void rejoin(InputFile& file) {
    const std::string_view begun = without_return(text_).substr(start_);
    Joining best{std::string(begun), SentenceProgress::of(begun)};
    // An editor breaks a line at a space, which it drops. A terminal breaks it anywhere.
    for (const bool restores_spaces : {true, false}) {
      std::string sentence(begun);
      for (std::size_t i = 0; may_go_on(sentence) && has_piece(file, i); ++i) {
        const std::string_view piece = continuation(i);
        if (restores_spaces && !sentence.ends_with(' ') && !piece.starts_with(' ')) sentence += ' ';
        sentence += piece;
        const auto progress = SentenceProgress::of(sentence);
        if (progress > best.progress) best = {sentence, progress, i + 1};
      }
    }
    mend_ending(file, best);
    if (best.sentence == begun) return;
    line_.text = text_.replace(start_, absent, best.sentence);
    for (; best.pieces != 0; --best.pieces, ahead_.pop_front()) {
      line_.is_whole = ahead_.front().line.is_whole;
      line_.is_rejoined = true;
    }
  }

  static bool may_go_on(std::string_view sentence) {
    return sentence.size() <= longest_sentence && may_begin_sentence(sentence);
  }

  /// A number or a name that ends both the sentence and its line may be cut. This completes it if
  /// the next lines show how, and otherwise removes a name that is in doubt.
  void mend_ending(InputFile& file, Joining& joining) {
    Statement statement;
    std::string& sentence = joining.sentence;
    if (!read_sentence(sentence, statement) || statement.text.size() != sentence.size()) return;
    if (!has_piece(file, joining.pieces)) return;
    const bool is_heading = statement.part == ReportPart::heading;
    if (is_heading && complete_operation(file, joining)) return;
    const std::string_view next = continuation(joining.pieces);
    const std::string_view name = is_heading ? statement.operation : statement.allocator;
    if (!statement.file.empty() && continues_number(next, 0)) {
      sentence += next;
      ++joining.pieces;
    } else if (fills_line(joining) && sentence.ends_with(name) && !is_whole_allocator(name)) {
      sentence.resize(sentence.size() - name.size());
    }
  }

  /// Whether the last piece is so long that it may have been wrapped too.
  [[nodiscard]] bool fills_line(const Joining& joining) const {
    return joining.pieces != 0 && without_return(ahead_[joining.pieces - 1].text).size() >= width_;
  }

  /// The allocator writes its next sentence along with its first, so any lines of one word between
  /// them are the rest of the operation's name. False if that sentence does not follow.
  bool complete_operation(InputFile& file, Joining& joining) {
    std::string rest;
    for (std::size_t i = joining.pieces; has_piece(file, i); ++i) {
      Words piece(continuation(i));
      if (piece.accept("If the cause") || piece.accept("Current allocation")) {
        joining.sentence += rest;
        joining.pieces = i;
        return true;
      }
      piece.accept(" ");
      rest.append(rest.empty() && joining.sentence.ends_with(" op") ? " " : "")
          .append(piece.name());
      if (!piece.rest().empty()) break;
    }
    return false;
  }

  /// Reads ahead if it must, and gives whether `ahead_[index]` may continue a sentence.
  bool has_piece(InputFile& file, std::size_t index) {
    if (index == most_pieces) return false;
    if (index == ahead_.size()) {
      if (!lines_.next(file)) return false;
      ahead_.push_back({lines_.line(), std::string(lines_.line().text)});
    }
    const std::string_view piece = ahead_[index].text;
    return piece.size() <= longest_line && find_log_marker(piece) == absent &&
           !is_another_message(piece);
  }

  /// Whether `piece` has a logger's prefix, or the tag of another process than the first line's.
  [[nodiscard]] bool is_another_message(std::string_view piece) const {
    if (after_logger_prefix(piece).size() != piece.size()) return true;
    const std::string_view process = process_of(prefix(), {});
    if (process.empty()) return false;
    const std::string_view other = process_of(piece, {});
    return !other.empty() && other != process;
  }

  /// What stands before the sentence in its line.
  [[nodiscard]] std::string_view prefix() const {
    return std::string_view(text_).substr(0, start_);
  }

  /// `ahead_[index]` without any prefix, such as `[rank0]: ` or `> `, that the first line has too.
  [[nodiscard]] std::string_view continuation(std::size_t index) const {
    const std::string_view piece = ahead_[index].text;
    const std::string_view shared(piece.begin(), std::ranges::mismatch(piece, prefix()).in1);
    const std::size_t last = shared.find_last_of(" :");
    const std::string_view tag = shared.substr(0, last == absent ? 0 : last + 1);
    // Two pieces may begin with the same words by chance.
    const bool is_prose = std::ranges::all_of(tag, [](char c) { return is_letter(c) || c == ' '; });
    return without_return(piece.substr(is_prose ? 0 : tag.size()));
  }

  LogLines lines_;
  LogLine line_;
  /// The text of `line_`, if `lines_` has gone past it.
  std::string text_;
  /// The length of its first piece.
  std::size_t width_ = 0;
  /// Where the sentence that is being joined begins in `text_`.
  std::size_t start_ = 0;
  std::deque<HeldLine> ahead_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
