#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "tfmem/detail/core/endian.hpp"
#include "tfmem/detail/textual/characters.hpp"
#include "tfmem/detail/textual/printer.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Writes the standard alphabet, with padding.
inline void write_base64(Printer& out, std::string_view bytes) {
  constexpr std::string_view alphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  char* at = out.room((bytes.size() / 3 + 1) * 4);
  for (std::size_t done = 0; done < bytes.size(); done += 3) {
    const std::size_t left = bytes.size() - done;
    std::uint32_t group = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      group = group << 8 | (i < left ? byte_at(&bytes[done + i]) : 0);
    }
    for (std::size_t i = 0; i < 4; ++i) {
      *at++ = i <= left ? alphabet[group >> (18 - 6 * i) & 63] : '=';
    }
  }
  out.stop_at(at);
}

/// Negative for a character of neither alphabet.
constexpr int base64_value(char character) {
  if (is_letter(character)) return character >= 'a' ? character - 'a' + 26 : character - 'A';
  if (is_digit(character)) return character - '0' + 52;
  if (character == '+' || character == '-') return 62;
  return character == '/' || character == '_' ? 63 : -1;
}

/// Takes the standard and the URL-safe alphabet, with full padding or none.
[[nodiscard]] inline bool read_base64(std::string_view text, std::string& bytes) {
  if (text.size() % 4 == 0 && text.ends_with('=')) text.remove_suffix(text.ends_with("==") ? 2 : 1);
  if (text.size() % 4 == 1) return false;
  bytes.clear();
  std::uint32_t pending = 0;
  int pending_bits = 0;
  for (const char character : text) {
    const int value = base64_value(character);
    if (value < 0) return false;
    pending = (pending & 0xff) << 6 | static_cast<std::uint32_t>(value);
    pending_bits += 6;
    if (pending_bits >= 8) bytes += static_cast<char>(pending >> (pending_bits -= 8));
  }
  return true;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
