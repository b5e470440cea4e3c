// A user's namespace may have functions with the names of tfmem's own, which must not call them.

#include <gtest/gtest.h>

#include <cstdint>
#include <sstream>
#include <string_view>

#include "tfmem/binary.hpp"

namespace own_names {

struct Point {
  std::int32_t x = 0;
};

constexpr auto tfmem_schema(tfmem::Type<Point>) {
  return tfmem::message("Point", tfmem::field(1, "x", &Point::x));
}

void clear(Point&) = delete;
void clear_message(Point&) = delete;
void release_memory(Point&) = delete;
bool is_blank(const Point&) = delete;

TEST(OwnNames, AFailedReadStillClearsTheMessage) {
  Point point{5};
  std::istringstream too_long(tfmem::encode(point).value());
  EXPECT_FALSE(tfmem::decode_into(too_long, point, {.max_bytes = 1}));
  EXPECT_EQ(point.x, 0);

  point.x = 5;
  std::string_view cut = "\x7f";
  EXPECT_FALSE(tfmem::read_delimited_into(cut, point));
  EXPECT_EQ(point.x, 0);
}

}  // namespace own_names
