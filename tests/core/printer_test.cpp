#include "tfmem/detail/print/printer.hpp"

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

TEST(Printer, GrowsGeometricallyThroughManyLongLists) {
  tfmem::detail::Printer printer;
  const char* place = nullptr;
  int moves = 0;
  for (int list = 0; list < 300; ++list) {
    const std::size_t start = printer.size();
    for (std::size_t done = 1; done <= 1000; ++done) {
      printer.put("0123456789");
      printer.note_progress(start, done, 1000);
      const char* const now = printer.room(0) - printer.size();
      moves += std::exchange(place, now) != now ? 1 : 0;
    }
  }
  EXPECT_LT(moves, 20);
}

}  // namespace
