#include "tfmem/detail/core/utf8.hpp"

#include <gtest/gtest.h>

#include <cstddef>
#include <string>

#include "support/bytes.hpp"
#include "tfmem/detail/core/ascii.hpp"

namespace {

using support::ExactBuffer;

/// The size of the character that `text` starts with, or 0, by the Unicode Standard's table of
/// well-formed byte sequences.
std::size_t well_formed_size(const std::string& text) {
  constexpr struct {
    int first_low, first_high, second_low, second_high;
    std::size_t size;
  } rows[] = {
      {0x00, 0x7f, 0, 0, 1},       {0xc2, 0xdf, 0x80, 0xbf, 2}, {0xe0, 0xe0, 0xa0, 0xbf, 3},
      {0xe1, 0xec, 0x80, 0xbf, 3}, {0xed, 0xed, 0x80, 0x9f, 3}, {0xee, 0xef, 0x80, 0xbf, 3},
      {0xf0, 0xf0, 0x90, 0xbf, 4}, {0xf1, 0xf3, 0x80, 0xbf, 4}, {0xf4, 0xf4, 0x80, 0x8f, 4}};
  const auto within = [&text](std::size_t at, int low, int high) {
    return at < text.size() && (text[at] & 0xff) >= low && (text[at] & 0xff) <= high;
  };
  for (const auto& row : rows) {
    if (within(0, row.first_low, row.first_high) &&
        (row.size < 2 || within(1, row.second_low, row.second_high)) &&
        (row.size < 3 || within(2, 0x80, 0xbf)) && (row.size < 4 || within(3, 0x80, 0xbf))) {
      return row.size;
    }
  }
  return 0;
}

TEST(Utf8, FollowsTheUnicodeStandardForEveryFirstTwoBytes) {
  for (int pair = 0; pair < 0x10000; ++pair) {
    for (const char* rest : {"", "\x80", "\xbf\xbf", "\x7f\x80", "\x80\xc0"}) {
      const std::string text =
          std::string{static_cast<char>(pair >> 8), static_cast<char>(pair)} + rest;
      std::size_t expected = 0;
      while (const std::size_t size = well_formed_size(text.substr(expected))) expected += size;
      ASSERT_EQ(tfmem::detail::valid_utf8_prefix(text), expected) << support::to_hex(text);
    }
  }
}

TEST(Utf8, FindsABadByteAtAnyPlaceInAnyLength) {
  for (std::size_t size = 1; size <= 70; ++size) {
    for (std::size_t at = 0; at < size; ++at) {
      ExactBuffer text(std::string(size, 'a'));
      text.data()[at] = '\xe2';
      ASSERT_EQ(tfmem::detail::valid_utf8_prefix(text.view()), at) << size;
      ASSERT_FALSE(tfmem::detail::is_ascii(text.view())) << at << " of " << size;
    }
  }
}

TEST(Ascii, CopiesEveryLengthExactly) {
  for (std::string text; text.size() < 128; text += static_cast<char>(127 - text.size())) {
    ExactBuffer copy(text.size());
    ASSERT_TRUE(tfmem::detail::copy_is_ascii(ExactBuffer(text).view(), copy.data()));
    ASSERT_EQ(copy.view(), text);
  }
}

}  // namespace
