#include <gmock/gmock.h>

#include <cstdint>
#include <random>
#include <string>

#include "tfmem/detail/memory/trace/crc32c.hpp"

namespace {

std::uint32_t bitwise_crc32c(const std::string& bytes) {
  std::uint32_t crc = UINT32_MAX;
  for (const char byte : bytes) {
    crc ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = (crc & 1) != 0 ? crc >> 1 ^ 0x82f63b78 : crc >> 1;
  }
  return ~crc;
}

TEST(Crc32c, GivesTheStandardCheckValue) {
  EXPECT_EQ(tfmem::detail::crc32c("123456789"), 0xe3069283);
}

TEST(Crc32c, MatchesTheBitwiseDefinitionAtEveryLength) {
  std::mt19937 random(1);
  for (std::string bytes; bytes.size() < 200; bytes += static_cast<char>(random())) {
    ASSERT_EQ(tfmem::detail::crc32c(bytes), bitwise_crc32c(bytes)) << bytes.size();
  }
}

}  // namespace
