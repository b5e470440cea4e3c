#include "tfmem/core/printer.hpp"

#include <gtest/gtest.h>

#include <cstddef>
#include <string>
#include <utility>

namespace {

/// Prints a list whose first 1,024 elements have `first_size` bytes, and the rest `later_size`.
void expect_list_is_whole_and_snug(std::size_t first_size, std::size_t later_size) {
  constexpr std::size_t count = 50'000;
  tfmem::detail::Printer printer;
  std::string expected;
  for (std::size_t index = 0; index < count; ++index) {
    const std::string element(index < 1024 ? first_size : later_size,
                              static_cast<char>('a' + index % 26));
    printer.put(element);
    printer.note_progress(0, index + 1, count);
    expected += element;
  }
  const std::string text = std::move(printer).take();
  EXPECT_TRUE(text == expected);
  EXPECT_LE(text.capacity(), 4 * text.size() + 4);
}

TEST(Printer, KeepsLittleSpareRoomHoweverWrongAListsStartIsAboutItsEnd) {
  expect_list_is_whole_and_snug(20, 20);
  expect_list_is_whole_and_snug(1, 40);
  for (std::size_t first_size = 500; first_size < 2000; first_size += 100) {
    expect_list_is_whole_and_snug(first_size, 1);
  }
}

}  // namespace
