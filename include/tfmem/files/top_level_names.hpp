#pragma once

// Telling JSON and text messages apart by the names of their outermost fields.

#include <cstddef>
#include <string>
#include <string_view>

#include "tfmem/files/file_type.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Reads the start of a file for as long as it looks like a message in JSON or text. It checks far
/// less than the parsers, and may be cut anywhere.
class TopLevelNames {
 public:
  explicit TopLevelNames(std::string_view start) : rest_(start) {
    if (rest_.starts_with("\xef\xbb\xbf")) rest_.remove_prefix(3);
    if (accept("{")) format_ = FileFormat::json;
    // A debug string begins with a marker.
    if (rest_.starts_with("goo.gle/")) skip_word();
  }

  [[nodiscard]] FileFormat format() const { return format_; }

  /// Goes to the next outermost field, if there is one.
  bool next() {
    if (!name_.empty() && !(is_section_ ? skip_section() : !read_scalar().empty())) return false;
    accept(",;");
    name_ = folded(read_scalar());
    const bool colon = accept(":");
    is_section_ = accept("{[<");
    return !name_.empty() && (colon || is_section_);
  }

  /// In lower case, without underscores.
  [[nodiscard]] std::string_view name() const { return name_; }

  /// Whether the field holds a message or a list.
  [[nodiscard]] bool is_section() const { return is_section_; }

 private:
  bool skip_section() {
    for (std::size_t depth = 1; depth != 0;) {
      if (accept("{[<")) {
        ++depth;
      } else if (accept("}]>")) {
        --depth;
      } else if (!accept(":,;") && read_scalar().empty()) {
        return false;
      }
    }
    return true;
  }

  /// A word, a number or a string with its quotes.
  std::string_view read_scalar() {
    skip_space();
    const std::string_view start = rest_;
    if (accept("\"'")) {
      while (!rest_.empty() && rest_.front() != start.front()) {
        skip(rest_.front() == '\\' ? 2 : 1);
      }
      skip(1);
    } else {
      skip_word();
    }
    return start.substr(0, start.size() - rest_.size());
  }

  /// Makes `dev_stats` and `"devStats"` the same.
  static std::string folded(std::string_view name) {
    std::string letters;
    for (const char letter : name) {
      if (letter == '_' || letter == '"') continue;
      letters += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
    return letters;
  }

  bool accept(std::string_view any_of) {
    skip_space();
    if (rest_.empty() || any_of.find(rest_.front()) == std::string_view::npos) return false;
    skip(1);
    return true;
  }

  void skip_space() {
    for (;;) {
      skip(rest_.find_first_not_of(" \t\r\n\v\f"));
      if (!rest_.starts_with('#')) return;
      skip(rest_.find('\n'));
    }
  }

  void skip_word() { skip(rest_.find_first_of(" \t\r\n\v\f{}[]<>:,;#\"'")); }
  void skip(std::size_t size) { rest_.remove_prefix(size < rest_.size() ? size : rest_.size()); }

  std::string_view rest_;
  FileFormat format_ = FileFormat::text;
  std::string name_;
  bool is_section_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
