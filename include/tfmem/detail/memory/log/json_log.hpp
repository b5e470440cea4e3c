#pragma once

// Logs whose text sits in JSON strings: Docker's, a log service's export, a notebook's outputs.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "tfmem/core/limits.hpp"
#include "tfmem/detail/json/tokens.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Whether a line may be JSON, or one line of JSON that is laid out on many.
inline bool may_be_json(std::string_view line) {
  for (const char character : line) {
    if (character != ' ' && character != '\t' && character != '{' && character != '[' &&
        character != ',') {
      return character == '"';
    }
  }
  return false;
}

/// Makes lines of text from the strings in lines of JSON, whatever their keys.
class JsonLog {
 public:
  /// Gives false if `line` is not JSON after all.
  bool unwrap(std::string_view line, std::size_t max_size, std::string& text) {
    text.clear();
    JsonTokens tokens(line, default_limits);
    for (bool after_colon = false; tokens.next(), tokens.left() != 0;) {
      std::string_view content;
      if (std::string_view("{}[],").find(tokens.peek()) != std::string_view::npos) {
        tokens.advance();
        after_colon = false;
      } else if (tokens.peek() != '"') {
        if (!tokens.skip_value(storage_)) return false;
      } else if (!tokens.read_string(content, storage_) || tokens.next() == '"') {
        return false;
      } else if (tokens.accept(':')) {
        after_colon = true;
        set_key(content, text);
      } else {
        add(content, after_colon, max_size, text);
      }
    }
    return true;
  }

  /// Appends the line that was waiting for its next piece, if there is one.
  void flush(std::string& text) {
    if (!unfinished_.empty()) append_line(text, unfinished_);
    unfinished_.clear();
  }

 private:
  enum class Key : std::uint8_t { other, docker_log, notebook_output, notebook_source };

  static void append_line(std::string& text, std::string_view line) {
    text += line;
    if (!line.ends_with('\n')) text += "\n";
  }

  void set_key(std::string_view key, std::string& text) {
    key_ = key == "log"      ? Key::docker_log
           : key == "text"   ? Key::notebook_output
           : key == "source" ? Key::notebook_source
                             : Key::other;
    if (key == "cell_type") flush(text);
  }

  /// Docker cuts a line into pieces of 16 KiB, and a notebook wherever a read ended.
  void add(std::string_view content, bool after_colon, std::size_t max_size, std::string& text) {
    constexpr std::size_t docker_piece = 16'000;
    if (key_ == Key::notebook_source && !after_colon) return;
    if (key_ != Key::docker_log && (key_ != Key::notebook_output || after_colon)) {
      return append_line(text, content);
    }
    unfinished_ += content;
    const bool is_short = key_ == Key::docker_log && content.size() < docker_piece;
    if (content.ends_with('\n') || is_short || unfinished_.size() > max_size) flush(text);
  }

  Key key_ = Key::other;
  std::string unfinished_;
  std::string storage_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
