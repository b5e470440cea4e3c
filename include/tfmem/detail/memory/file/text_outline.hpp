#pragma once

// Finding a JSON or text message by the names of its outermost fields, whatever was saved before
// it: a notebook's prompt, a Markdown fence, lines of a log.

#include <cstddef>
#include <optional>
#include <string_view>

#include "tfmem/detail/memory/file/foreign_file.hpp"
#include "tfmem/detail/text/tokens.hpp"
#include "tfmem/files/file_type.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Whether `name` is `letters` but for its case and underscores, as `devStats` is `devstats`.
inline bool is_spelling_of(std::string_view name, std::string_view letters) {
  for (const char character : name) {
    if (character == '_') continue;
    if (!letters.starts_with(to_lower(character))) return false;
    letters.remove_prefix(1);
  }
  return letters.empty();
}

/// What the start of a text tells. The text may be cut anywhere, and need not be a message.
class TextOutline {
 public:
  std::optional<FileKind> kind;
  FileFormat format = FileFormat::text;
  /// Where the message begins.
  std::size_t begin = 0;
  /// With no `kind`, what else the text is known to be; otherwise null.
  const char* foreign = nullptr;
  bool is_notebook = false;

  explicit TextOutline(std::string_view start) : start_(start) {
    TextTokens tokens(start, default_limits);
    if (tokens.start() && tokens.next() == '{') format = FileFormat::json;
    first_token_ = offset_of(tokens.at());
    first_object_ = tokens.accept_mark('[') ? offset_of(tokens.at()) : first_token_;
    // The text format's tokens cover JSON's. Prose can leave a quote open, so go on after its line.
    for (std::string_view rest = start; !rest.empty() && walk(rest);) {
      const std::size_t line_end = rest.find('\n');
      rest.remove_prefix(line_end == std::string_view::npos ? rest.size() : line_end + 1);
    }
  }

  /// Whether only white space and comments come before the message.
  [[nodiscard]] bool is_at_start() const { return begin <= first_token_; }

 private:
  [[nodiscard]] std::size_t offset_of(const char* at) const {
    return static_cast<std::size_t>(at - start_.data());
  }

  /// Reads tokens until the kind is known. At a string with no closing quote it returns true, and
  /// leaves the rest in `text`.
  bool walk(std::string_view& text) {
    TextTokens tokens(text, default_limits);
    while (!kind && depth_ >= 0 && (tokens.next(), tokens.left() != 0)) {
      const char* const at = tokens.at();
      std::string_view content;
      if (bool is_plain = false; TextTokens::is_quote(*at)) {
        if (!tokens.read_strings(content, is_plain)) {
          text = tokens.rest();
          return true;
        }
        meet_string(content, tokens);
      } else if (content = tokens.read_word(); !content.empty()) {
        meet_word(content, tokens, offset_of(at));
      } else {
        if (*at == '{' && depth_++ == 0) object_ = offset_of(at);
        if (*at == '}') --depth_;
        tokens.advance();
      }
    }
    return false;
  }

  /// A word outside all braces may name a field in the text format. `tokens` stands after it.
  void meet_word(std::string_view word, TextTokens& tokens, std::size_t at) {
    const bool has_colon = tokens.accept_mark(':');
    const bool is_section =
        TextTokens::opens_block(tokens.peek()) || (has_colon && tokens.peek() == '[');
    if (depth_ == 0 && (has_colon || is_section))
      meet_field(word, is_section, FileFormat::text, at);
  }

  /// A string may hold a whole message, or be a key of the outermost JSON object.
  void meet_string(std::string_view content, TextTokens& tokens) {
    for (const std::string_view sign :
         {"dev_stats {", "\"devStats\":", "bin_summary {", "\"binSummary\":"}) {
      if (foreign == nullptr && content.find(sign) != std::string_view::npos) {
        foreign = quoted_message;
      }
    }
    if (depth_ == 1 && tokens.accept_mark(':')) {
      meet_field(content, tokens.peek() == '{' || tokens.peek() == '[', FileFormat::json, object_);
    }
  }

  /// `at` is where the message begins if this field is its first.
  void meet_field(std::string_view name, bool is_section, FileFormat found, std::size_t at) {
    const auto is_any = [&](auto... letters) {
      return is_section && (is_spelling_of(name, letters) || ...);
    };
    if (found == FileFormat::json && at == first_object_) {
      if (name == "traceEvents" || name == "ph") foreign = chrome_timeline;
      is_notebook = is_notebook || name == "cells" || name == "nbformat";
    }
    // `allocator_name`, `chunk` and `stats` are common names, so a dump must have the first and
    // one of the others.
    const bool names_allocator = is_spelling_of(name, "allocatorname");
    const bool names_pool = is_any("chunk", "stats");
    if (found == FileFormat::json && at != dump_begin_) has_allocator_ = has_pool_ = false;
    if (!has_allocator_ && !has_pool_) dump_begin_ = at;
    has_allocator_ = has_allocator_ || names_allocator;
    has_pool_ = has_pool_ || names_pool;

    if (is_any("stepstats", "costgraph", "partitiongraphs", "functiongraphs", "sessionmetadata")) {
      kind = FileKind::run_metadata;
    } else if (is_any("devstats")) {
      kind = FileKind::step_stats;
    } else if (is_any("binsummary") || (has_allocator_ && has_pool_)) {
      kind = FileKind::memory_dump;
      at = dump_begin_;
    } else {
      return;
    }
    format = found;
    begin = at;
  }

  std::string_view start_;
  std::size_t first_token_ = 0;
  /// The first token, or the one after it if it opens a list.
  std::size_t first_object_ = 0;
  std::ptrdiff_t depth_ = 0;
  /// Where the last outermost brace opened.
  std::size_t object_ = 0;
  std::size_t dump_begin_ = 0;
  bool has_allocator_ = false;
  bool has_pool_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
