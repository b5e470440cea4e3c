#pragma once

// A schema's strings, numbers and comments as C++ source.

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <tfmem/detail/core/utf8.hpp>

#include "model.hpp"
#include "strings.hpp"

namespace generator {

inline std::string quoted(std::string_view text) {
  std::string literal = "\"";
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < ' ' || byte > '~') {
      literal += '\\';
      for (const int shift : {6, 3, 0}) literal += static_cast<char>('0' + (byte >> shift & 7));
      continue;
    }
    // Two question marks could start a trigraph.
    if (letter == '"' || letter == '\\' || (letter == '?' && literal.back() == '?'))
      literal += '\\';
    literal += letter;
  }
  return literal + '"';
}

/// An expression that converts to a `std::string_view` of all of `text`.
inline std::string string_literal(std::string_view text) {
  if (text.find('\0') == std::string_view::npos) return quoted(text);
  return "std::string_view(" + quoted(text) + ", " + std::to_string(text.size()) + ")";
}

/// Undoes the escapes with which protoc writes the default of a `bytes` field.
inline std::string unescaped(std::string_view text) {
  std::string bytes;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\') {
      bytes += text[i];
    } else if (const char code = text.at(++i); is_digit(code)) {
      bytes += static_cast<char>(std::stoi(std::string(text.substr(i, 3)), nullptr, 8));
      i += 2;
    } else {
      bytes += code == 'n' ? '\n' : code == 'r' ? '\r' : code == 't' ? '\t' : code;
    }
  }
  return bytes;
}

inline std::string real_literal(const std::string& text, bool is_float) {
  const std::string limits = "std::numeric_limits<double>::";
  if (text == "nan") return limits + "quiet_NaN()";
  if (text == "inf") return limits + "infinity()";
  if (text == "-inf") return "-" + limits + "infinity()";
  const bool is_whole = text.find_first_of(".e") == std::string::npos;
  return text + (is_whole ? ".0" : "") + (is_float ? "F" : "");
}

/// The default of a field that is no enum, from protoc's text for it.
inline std::string default_literal(FieldType type, const std::string& text) {
  switch (type) {
    case FieldType::string:
      return string_literal(text);
    case FieldType::bytes:
      return string_literal(unescaped(text));
    case FieldType::float32:
    case FieldType::float64:
      return real_literal(text, type == FieldType::float32);
    case FieldType::uint64:
    case FieldType::fixed64:
      return text + "U";
    default:
      return text == "-9223372036854775808" ? "-9223372036854775807 - 1" : text;
  }
}

/// `line` without what would end a `//` comment, extend it, or draw a warning.
inline std::string comment_text(std::string line) {
  const bool is_utf8 = tfmem::detail::is_utf8(line);
  for (char& letter : line) {
    const auto byte = static_cast<unsigned char>(letter);
    if (byte < ' ' || byte == 0x7f) letter = ' ';
    if (byte > 0x7f && !is_utf8) letter = '?';
  }
  // U+202A to U+202E and U+2066 to U+2069 change the direction of the text.
  for (std::size_t at = 0; (at = line.find('\xe2', at)) != std::string::npos; ++at) {
    const std::string_view rest = std::string_view(line).substr(at + 1, 2);
    if ((rest >= "\x80\xaa" && rest <= "\x80\xae") || (rest >= "\x81\xa6" && rest <= "\x81\xa9")) {
      line.replace(at, 3, " ");
    }
  }
  line.erase(line.find_last_not_of(' ') + 1);
  return line.ends_with('\\') || line.ends_with("?\?/") ? line + " ." : line;
}

/// Each line of `text` after `marker`, less blank lines at either end.
inline std::string comment(std::string_view text, const std::string& marker) {
  std::string lines;
  std::string blanks;
  for (const std::string& raw : split(text, "\n")) {
    std::string line = comment_text(raw);
    // What `///` and `/**` leave behind.
    if (line == "*" || line == "/" || line.starts_with("/ ")) line.erase(0, 1);
    if (line.empty()) {
      if (!lines.empty()) blanks += marker + "\n";
    } else {
      lines.append(blanks).append(marker).append(line[0] == ' ' ? "" : " ").append(line) += '\n';
      blanks.clear();
    }
  }
  return lines;
}

/// The comments of one file, by the declaration that they belong to.
class Comments {
 public:
  explicit Comments(const FileProto& file) {
    if (!file.source_code_info) return;
    for (const Location& location : file.source_code_info->location) {
      locations_.emplace(location.path, &location);
    }
  }

  /// Whole lines: the comments before and after the declaration.
  [[nodiscard]] std::string about(const Path& path, const std::string& indent) const {
    const Location& location = at(path);
    return comment(location.leading_comments, indent + "///") +
           comment(location.trailing_comments, indent + "///");
  }

  /// Whole paragraphs: what stands above `syntax` and `package`, such as a licence.
  [[nodiscard]] std::string preamble() const {
    std::string text;
    const auto add = [&](const std::string& paragraph) {
      if (const std::string lines = comment(paragraph, "//"); !lines.empty()) text += lines + "\n";
    };
    for (const auto number : {tfmem::field_number<&FileProto::syntax>,
                              tfmem::field_number<&FileProto::edition>,
                              tfmem::field_number<&FileProto::package>}) {
      const Location& location = at({static_cast<std::int32_t>(number)});
      for (const std::string& paragraph : location.leading_detached_comments) add(paragraph);
      add(location.leading_comments);
    }
    return text;
  }

 private:
  [[nodiscard]] const Location& at(const Path& path) const {
    const auto found = locations_.find(path);
    return found != locations_.end() ? *found->second : tfmem::default_instance<Location>();
  }

  std::map<Path, const Location*> locations_;
};

}  // namespace generator
