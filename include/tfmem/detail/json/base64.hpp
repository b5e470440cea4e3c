#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/endian.hpp"
#include "tfmem/detail/print/printer.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline constexpr std::string_view base64_alphabet =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// Each character's six bits in the standard or the URL-safe alphabet, or -1.
inline constexpr auto base64_values = [] {
  std::array<signed char, 256> values{};
  values.fill(-1);
  signed char next = 0;
  for (const char& character : base64_alphabet) values[byte_at(&character)] = next++;
  values['-'] = values['+'];
  values['_'] = values['/'];
  return values;
}();

/// Writes three bytes as four characters.
TFMEM_INLINE char* put_base64_group(char* at, const char* bytes) {
  const std::uint32_t group = byte_at(bytes) << 16 | byte_at(bytes + 1) << 8 | byte_at(bytes + 2);
  for (int shift = 18; shift >= 0; shift -= 6) *at++ = base64_alphabet[group >> shift & 63];
  return at;
}

/// Reads four characters as three bytes. Negative if one is of neither alphabet.
TFMEM_INLINE std::int32_t read_base64_group(const char* text, char* bytes) {
  std::int32_t group = 0;
  for (int i = 0; i < 4; ++i) group |= base64_values[byte_at(text + i)] * (1 << (18 - 6 * i));
  for (int i = 0; i < 3; ++i) bytes[i] = static_cast<char>(group >> (16 - 8 * i));
  return group;
}

/// Writes the standard alphabet, with padding.
inline void write_base64(Printer& out, std::string_view bytes) {
  char* at = out.room((bytes.size() / 3 + 1) * 4);
  for (; bytes.size() >= 3; bytes.remove_prefix(3)) at = put_base64_group(at, bytes.data());
  if (!bytes.empty()) {
    char last[3]{};
    bytes.copy(last, sizeof last);
    at = put_base64_group(at, last);
    at[-1] = '=';
    if (bytes.size() == 1) at[-2] = '=';
  }
  out.stop_at(at);
}

/// Takes the standard and the URL-safe alphabet, with full padding or none. `bytes` points into
/// `storage`.
[[nodiscard]] inline bool read_base64(std::string_view text, std::string_view& bytes,
                                      std::string& storage) {
  if (text.size() % 4 == 0 && text.ends_with('=')) text.remove_suffix(text.ends_with("==") ? 2 : 1);
  if (text.size() % 4 == 1) return false;
  const std::size_t size = text.size() / 4 * 3 + text.size() % 4 * 3 / 4;
  if (storage.size() < size + 3) storage.resize(size + 3);
  char* at = storage.data();
  bytes = {at, size};
  std::int32_t seen = 0;
  for (; text.size() >= 4; text.remove_prefix(4), at += 3)
    seen |= read_base64_group(text.data(), at);
  char last[] = "AAAA";
  put_string(last, text);
  seen |= read_base64_group(last, at);
  return seen >= 0;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
