#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/core/endian.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// `[n][byte]` is the remainder of `byte` followed by `n` zero bytes.
inline constexpr auto crc32c_tables = [] {
  constexpr std::uint32_t castagnoli = 0x82f6'3b78;
  std::array<std::array<std::uint32_t, 256>, 16> tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte) {
    std::uint32_t remainder = byte;
    for (int bit = 0; bit < 8; ++bit) remainder = remainder >> 1 ^ (remainder & 1) * castagnoli;
    tables[0][byte] = remainder;
  }
  for (std::size_t n = 1; n < tables.size(); ++n) {
    for (std::size_t byte = 0; byte < 256; ++byte) {
      tables[n][byte] = tables[n - 1][byte] >> 8 ^ tables[0][tables[n - 1][byte] & 0xff];
    }
  }
  return tables;
}();

/// The remainder of four bytes followed by `zeros` zero bytes.
TFMEM_INLINE std::uint32_t crc32c_of_word(std::uint32_t word, std::size_t zeros) {
  return crc32c_tables[zeros + 3][word & 0xff] ^ crc32c_tables[zeros + 2][word >> 8 & 0xff] ^
         crc32c_tables[zeros + 1][word >> 16 & 0xff] ^ crc32c_tables[zeros][word >> 24];
}

/// Takes sixteen bytes a step. Only the first four depend on the step before, so the processor can
/// look up the rest meanwhile.
inline std::uint32_t crc32c(std::string_view bytes) {
  std::uint32_t crc = UINT32_MAX;
  std::uint32_t later = 0;
  for (; bytes.size() >= 16; bytes.remove_prefix(16)) {
    const auto word = [&](std::size_t at) { return load<std::uint32_t>(bytes.data() + at); };
    // Carrying the two parts apart keeps compilers from chaining all sixteen look-ups.
    crc = crc32c_of_word(word(0) ^ later ^ crc, 12);
    later = crc32c_of_word(word(4), 8) ^ crc32c_of_word(word(8), 4) ^ crc32c_of_word(word(12), 0);
  }
  crc ^= later;
  for (const char& byte : bytes) crc = crc >> 8 ^ crc32c_tables[0][(crc ^ byte_at(&byte)) & 0xff];
  return ~crc;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
