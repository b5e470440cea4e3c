// Required fields in JSON and text input, and inside an `Any`.

#include <gtest/gtest.h>

#include <string>

#include "required/messages.hpp"
#include "tfmem/any/any_message.hpp"
#include "tfmem/json.hpp"
#include "tfmem/text.hpp"
#include "tfmem/well_known/pack.hpp"

namespace required {
namespace {

/// Expects the same of every call that parses `json` or `text`.
void expect_parsed(const std::string& json, const std::string& text, const std::string& missing) {
  SCOPED_TRACE(json);
  const tfmem::ParseOptions options{.any_types = tfmem::any_types<Point>};
  EXPECT_EQ(missing_in(tfmem::from_json<Drawing>(json, options)), missing);
  EXPECT_EQ(missing_in(tfmem::from_text<Drawing>(text, options)), missing);
  const auto parse_into = [&](auto message) {
    const auto blank = message;
    EXPECT_EQ(missing_in(tfmem::from_json_into(json, message, options)), missing);
    EXPECT_EQ(message == blank, missing != "ok");
    EXPECT_EQ(missing_in(tfmem::from_text_into(text, message, options)), missing);
    EXPECT_EQ(message == blank, missing != "ok");
  };
  parse_into(Drawing{});
  parse_into(tfmem::AnyMessage(Drawing{}));
}

TEST(RequiredTextual, NamesTheFirstMissingField) {
  expect_parsed(R"({"origin":{"y":0,"x":0}})", "origin { y: 0 x: 0 }", "ok");
  expect_parsed(R"({"origin":{"x":null,"y":0}})", "origin { y: 0 }", "origin.x");
  expect_parsed(R"({"points":[{"x":1}]})", "points { x: 1 }", "points[0].y");
  expect_parsed(R"({"named":{"k":{}}})", "named { key: 'k' }", R"(named["k"].x)");
  EXPECT_EQ(missing_in(tfmem::from_text<Point>("")), "x");
  EXPECT_EQ(missing_in(tfmem::from_json<Point>("{}")), "x");
}

TEST(RequiredTextual, AReplacedEntryDoesNotCount) {
  const std::string text = "named { key: 'k' value {} } named { key: 'k' value { x: 1 y: 2 } }";
  EXPECT_EQ(missing_in(tfmem::from_text<Drawing>(text)), "ok");
}

TEST(RequiredInAny, IsCheckedAsItIsParsed) {
  expect_parsed(R"({"extra":{"@type":"a/Point","x":1,"y":2}})", "extra { [a/Point] { x: 1 y: 2 } }",
                "ok");
  expect_parsed(R"({"extra":{"@type":"a/Point","x":1}})", "extra { [a/Point] { x: 1 } }",
                "extra.y");
}

TEST(RequiredInAny, IsCheckedOnlyWhenItIsOpened) {
  const Drawing drawing{.extra = tfmem::Any{"a/Point", only_x}};
  EXPECT_EQ(missing_in(tfmem::encode(drawing)), "ok");
  EXPECT_EQ(missing_in(tfmem::unpack<Point>(*drawing.extra)), "y");
  EXPECT_EQ(missing_in(tfmem::to_json(drawing, {.any_types = tfmem::any_types<Point>})), "extra.y");
  EXPECT_EQ(tfmem::to_text(drawing, {.any_types = tfmem::any_types<Point>}),
            tfmem::to_text(drawing));
}

TEST(RequiredInAnyMessage, IsCheckedAsItIsDecoded) {
  tfmem::AnyMessage any(Point{.x = 1});
  EXPECT_EQ(missing_in(tfmem::merge_from(only_y, any)), "ok");
  EXPECT_EQ(missing_in(tfmem::decode_into(only_y, any)), "x");
}

}  // namespace
}  // namespace required
