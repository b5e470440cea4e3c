// JSON and text of a message with hundreds of fields.

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <utility>

#include "tfmem/json.hpp"
#include "tfmem/text.hpp"

namespace {

template <std::uint32_t index>
struct Column {
  static constexpr char name[] = {'f', '0' + index / 100, '0' + index / 10 % 10, '0' + index % 10};
  std::int32_t value = 0;
};

/// Has the fields `f000`, `f001` and so on: more than Clang allows in one fold expression.
template <std::uint32_t... indices>
struct Columns : Column<indices>... {};

template <std::uint32_t... indices>
constexpr auto tfmem_schema(tfmem::Type<Columns<indices...>>) {
  return tfmem::message(
      "Wide", tfmem::field(indices + 1, {Column<indices>::name, 4}, &Column<indices>::value)...);
}

template <std::uint32_t... indices>
Columns<indices...> make_columns(std::integer_sequence<std::uint32_t, indices...>) {
  return {};
}

using Wide = decltype(make_columns(std::make_integer_sequence<std::uint32_t, 260>{}));

TEST(Formats, TellADuplicateFromAnotherFieldPastTheSixtyFourth) {
  const std::string last = "f069: 1 ";
  EXPECT_TRUE(tfmem::from_text<Wide>(last + "f005: 2"));
  EXPECT_EQ(tfmem::from_text<Wide>(last + last).error().code, tfmem::ErrorCode::duplicate);
}

TEST(Formats, ReachEachFieldOfAWideMessageWithBaseClasses) {
  const Wide wide = tfmem::from_json<Wide>(R"({"f259":3,"f063":1,"f064":2})").value();
  EXPECT_EQ(wide.Column<259>::value, 3);
  EXPECT_EQ(tfmem::to_text(wide, {.single_line = true}), "f063: 1 f064: 2 f259: 3");
}

}  // namespace
