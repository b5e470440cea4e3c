#pragma once

// Numbers and names, made fit for a terminal.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>

namespace report {

/// No line of a report is longer.
inline constexpr std::size_t page_width = 100;

inline std::string decimal(double value, int places) {
  char text[64];
  std::snprintf(text, sizeof text, "%.*f", places, value);
  return text;
}

inline std::string mebibytes(std::int64_t bytes) {
  const double value = static_cast<double>(bytes) / (1 << 20);
  return value > 0 && value < 0.05 ? "<0.1" : decimal(value, 1);
}

/// Such as `340161496 bytes (324.4 MiB)`.
inline std::string amount(std::int64_t bytes) {
  return std::to_string(bytes) + " bytes (" + mebibytes(bytes) + " MiB)";
}

inline std::string percent(std::int64_t part, std::int64_t whole) {
  return decimal(whole == 0 ? 0 : 100 * static_cast<double>(part) / static_cast<double>(whole), 1) +
         "%";
}

/// Such as `1 chunk` or `2 chunks`.
inline std::string count(std::uint64_t number, std::string_view noun) {
  return std::to_string(number).append(" ").append(noun).append(number == 1 ? "" : "s");
}

/// The size of the control that begins `text`, or 0. Some beyond ASCII command a terminal too, or
/// change the direction of its text.
inline std::size_t control_size(std::string_view text) {
  const auto is_between = [text](std::string_view lead, unsigned char first, unsigned char last) {
    if (!text.starts_with(lead) || text.size() == lead.size()) return false;
    const auto next = static_cast<unsigned char>(text[lead.size()]);
    return next >= first && next <= last;
  };
  if (is_between("", 0, 0x1f) || text.front() == '\x7f') return 1;
  if (is_between("\xc2", 0x80, 0x9f)) return 2;
  return is_between("\xe2\x80", 0xa8, 0xae) || is_between("\xe2\x81", 0xa6, 0xa9) ? 3 : 0;
}

/// Writes each byte of a control character as `\xNN`.
inline std::string escaped(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const std::string_view control = text.substr(0, control_size(text));
    for (const char byte : control) {
      char code[8];
      std::snprintf(code, sizeof code, "\\x%02x", unsigned{static_cast<unsigned char>(byte)});
      safe += code;
    }
    if (control.empty()) safe += text.front();
    text.remove_prefix(control.empty() ? 1 : control.size());
  }
  return safe;
}

/// A name from a file: escaped, and with `...` for its middle if it has more than `width` bytes.
inline std::string shown(std::string_view name, std::size_t width) {
  std::string text = name.empty() ? "(no name)" : escaped(name);
  if (text.size() <= width) return text;
  const auto inside_character = [&text](std::size_t at) { return (text[at] & 0xc0) == 0x80; };
  std::size_t head = (width - 3) / 3;
  std::size_t tail = text.size() - (width - 3 - head);
  while (head > 0 && inside_character(head)) --head;
  while (inside_character(tail)) ++tail;
  return text.replace(head, tail - head, "...");
}

}  // namespace report
