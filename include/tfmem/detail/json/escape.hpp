#pragma once

// Writing a JSON string with libprotobuf's escapes, which make it safe inside HTML and JavaScript.

#include <cstddef>
#include <string_view>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/utf8.hpp"
#include "tfmem/detail/print/printer.hpp"
#include "tfmem/detail/textual/characters.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The characters that have a short escape, and the letter of each. The last is read, not written.
inline constexpr std::string_view json_escaped = "\"\\\b\f\n\r\t/";
inline constexpr std::string_view json_escape_letters = "\"\\bfnrt/";

/// Beyond ASCII, the characters that are invisible or that change the direction of text.
constexpr bool is_invisible(char32_t value) {
  constexpr struct {
    char32_t first;
    char32_t last;
  } ranges[] = {{0x80, 0x9f},       {0xad, 0xad},       {0x600, 0x603},    {0x6dd, 0x6dd},
                {0x70f, 0x70f},     {0x17b4, 0x17b5},   {0x200b, 0x200f},  {0x2028, 0x202e},
                {0x2060, 0x2064},   {0x206a, 0x206f},   {0xfeff, 0xfeff},  {0xfff9, 0xfffb},
                {0x1d173, 0x1d17a}, {0xe0001, 0xe0001}, {0xe0020, 0xe007f}};
  for (const auto& range : ranges) {
    if (value <= range.last) return value >= range.first;
  }
  return false;
}

inline char* put_utf16_escape(char* at, char32_t unit) {
  at = put_text(at, "\\u");
  for (int shift = 12; shift >= 0; shift -= 4) *at++ = hex_digits[unit >> shift & 15];
  return at;
}

/// Writes the first character of `text`, which ended a plain run. Returns its size, or 0 if it is
/// not UTF-8.
TFMEM_NOINLINE inline std::size_t write_json_character(Printer& out, std::string_view text) {
  const auto [value, size] = first_code_point(text);
  char* at = out.room(12);
  if (const char letter = translate(text[0], json_escaped, json_escape_letters)) {
    *at++ = '\\';
    *at++ = letter;
  } else if (value >= 0x80 && !is_invisible(value)) {
    at = put_text(at, text.substr(0, size));
  } else if (value >= 0x10000) {
    at = put_utf16_escape(at, 0xd800 + ((value - 0x10000) >> 10));
    at = put_utf16_escape(at, 0xdc00 + (value & 0x3ff));
  } else {
    at = put_utf16_escape(at, value);
  }
  out.stop_at(at);
  return size;
}

/// Writes what stands between the quotes. Fails if `text` is not UTF-8.
[[nodiscard]] inline bool write_json_escaped(Printer& out, std::string_view text) {
  for (std::string_view rest = text;;) {
    const char* const stop = end_of_plain_run<'"', '\\', '<', '>', '\x7f'>(text, rest.data());
    const auto plain = static_cast<std::size_t>(stop - rest.data());
    out.stop_at(put_string(out.room(plain), {rest.data(), plain}));
    if (plain == rest.size()) return true;
    const std::size_t size = write_json_character(out, rest.substr(plain));
    if (size == 0) return false;
    rest.remove_prefix(plain + size);
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
