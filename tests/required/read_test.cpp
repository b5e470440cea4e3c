// Required fields in binary input. The verdicts are those of libprotobuf's generated classes.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "required/messages.hpp"
#include "support/bytes.hpp"
#include "support/results.hpp"
#include "support/time_limit.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/view.hpp"

namespace required {
namespace {

using support::payload_field, support::varint_field;

/// Expects the same of every call that reads `bytes` as a new `T`.
template <class T>
void expect_read(const std::string& bytes, const std::string& missing,
                 const tfmem::Limits& limits = {}) {
  SCOPED_TRACE(support::to_hex(bytes));
  EXPECT_EQ(missing_in(tfmem::decode<T>(bytes, limits)), missing);
  EXPECT_EQ(missing_in(tfmem::decode<T>(std::istringstream(bytes), limits)), missing);
  EXPECT_EQ(missing_in(tfmem::view<T>(bytes, limits)), missing);
  EXPECT_EQ(missing_in(tfmem::for_each<T, T>(bytes, [](const T&) {}, limits)), missing);
  T merged;
  EXPECT_EQ(missing_in(tfmem::merge_from(bytes, merged, limits)), missing);
  T used;
  EXPECT_EQ(missing_in(tfmem::decode_into(bytes, used, limits)), missing);
  EXPECT_TRUE(missing == "ok" ? used == merged : used == T{} && merged == T{});

  const std::string frame = support::varint(bytes.size()) + bytes;
  std::string_view source = frame;
  EXPECT_EQ(missing_in(tfmem::read_delimited<T>(source, limits)), missing);
  EXPECT_EQ(missing_in(*tfmem::delimited<T>(frame, limits).begin()), missing);
  std::istringstream stream(frame);
  EXPECT_EQ(missing_in(tfmem::merge_delimited_from(stream, merged, limits)), missing);
}

TEST(RequiredInput, NamesTheFirstMissingField) {
  expect_read<Point>(both, "ok");
  expect_read<Point>(only_y + only_x, "ok");
  expect_read<Point>("", "x");
  expect_read<Point>(only_x, "y");
  expect_read<Point>(payload_field(1, "") + only_y, "x");
  expect_read<Drawing>("", "ok");
  expect_read<Drawing>(payload_field(1, ""), "origin.x");
  expect_read<Drawing>(payload_field(2, both) + payload_field(2, only_x), "points[1].y");
  expect_read<Drawing>(payload_field(6, payload_field(4, only_y)), "inner.at.x");
  expect_read<Drawing>(layer(UINT64_MAX, named("b", "") + named("a", only_x)),
                       R"(layers[-1].named["a"].y)");
  EXPECT_EQ(support::outcome_of(tfmem::decode<Point>(only_x)), "y: a required field is missing");
}

TEST(RequiredInput, AnotherErrorComesFirst) {
  expect_read<Point>(payload_field(3, "abc"), "x");
  EXPECT_EQ(support::code_of(tfmem::decode<Point>(payload_field(3, "\xff"))),
            tfmem::ErrorCode::invalid_utf8);
  Point point;
  EXPECT_EQ(support::code_of(tfmem::merge_from(payload_field(3, "\xff"), point)),
            tfmem::ErrorCode::invalid_utf8);
}

TEST(RequiredInput, PiecesCompleteOneAnother) {
  expect_read<Drawing>(payload_field(1, only_x) + payload_field(1, only_y), "ok");
  expect_read<Drawing>(payload_field(4, only_x) + payload_field(4, only_y), "ok");
  expect_read<Drawing>(payload_field(3, payload_field(2, only_x) + payload_field(2, only_y)), "ok");
  expect_read<Drawing>(payload_field(2, only_x) + payload_field(2, only_y), "points[0].y");
}

TEST(RequiredInput, WhatIsReplacedDoesNotCount) {
  expect_read<Drawing>(payload_field(4, "") + varint_field(5, 1), "ok");
  expect_read<Drawing>(payload_field(4, only_x) + varint_field(5, 1) + payload_field(4, only_y),
                       "at.x");
  expect_read<Drawing>(named("k", "") + named("k", both), "ok");
  expect_read<Drawing>(named("k", both) + named("k", only_x), R"(named["k"].y)");
}

TEST(RequiredInput, AnEntryWithNoValueHoldsABlankOne) {
  expect_read<Drawing>(payload_field(3, payload_field(1, "k")), R"(named["k"].x)");
  // The value that is not there takes no level.
  expect_read<Drawing>(payload_field(7, ""), "ok", {.max_depth = 1});
}

enum class Side : std::int32_t { left = 1 };

constexpr auto tfmem_schema(tfmem::Type<Side>) {
  return tfmem::enumeration<Side>("Side", {{"LEFT", Side::left}});
}

struct Caption {
  std::optional<Side> side = Side::left;
  std::optional<std::string_view> text{};
  tfmem::Box<Point> at{};
};

constexpr auto tfmem_schema(tfmem::Type<Caption>) {
  using tfmem::field;
  return tfmem::message("Caption",
                        field(1, "side", &Caption::side, {.closed_enum = true, .required = true}),
                        field(2, "text", &Caption::text, {.default_value = "a", .required = true}),
                        field(3, "at", &Caption::at, {.required = true}));
}

TEST(RequiredInput, NoInitializerDefaultOrUnnamedValueStandsForAField) {
  const std::string side = varint_field(1, 1);
  const std::string text = payload_field(2, "");
  const std::string at = payload_field(3, both);
  const std::pair<std::string, std::string> cases[] = {
      {side + text + at, "ok"},
      {text + at, "side"},
      {varint_field(1, 2) + text + at, "side"},
      {side + at, "text"},
      {side + text, "at"},
      {side + text + payload_field(3, only_x), "at.y"}};
  for (const auto& [bytes, missing] : cases) {
    EXPECT_EQ(missing_in(tfmem::decode<Caption>(bytes)), missing);
    EXPECT_EQ(missing_in(tfmem::view<Caption>(bytes)), missing);
    Caption blank{.side = std::nullopt};
    EXPECT_EQ(missing_in(tfmem::merge_from(bytes, blank)), missing);
  }
}

TEST(RequiredInput, OldContentDoesNotCompleteADecode) {
  Point point{.x = 1, .y = 2};
  EXPECT_EQ(missing_in(tfmem::decode_into(only_x, point)), "y");
  point = {.x = 1, .y = 2, .label = only_x};
  EXPECT_EQ(missing_in(tfmem::decode_into(point.label, point)), "y");
  EXPECT_EQ(point, Point{});
}

TEST(RequiredInput, ForEachVisitsNothingOfAnIncompleteRoot) {
  std::size_t visits = 0;
  const auto count = [&](const std::string& bytes) {
    return missing_in(tfmem::for_each<Point, Drawing>(bytes, [&](const Point&) { ++visits; }));
  };
  EXPECT_EQ(count(payload_field(2, both) + payload_field(2, only_x)), "points[1].y");
  EXPECT_EQ(visits, 0U);
  EXPECT_EQ(count(payload_field(1, only_x) + payload_field(2, both) + payload_field(1, only_y)),
            "ok");
  EXPECT_EQ(visits, 2U);
}

TEST(RequiredMerge, TheMergedMessageCounts) {
  Point point{.x = 1, .label = only_y};
  EXPECT_EQ(missing_in(tfmem::merge_from(std::string(), point)), "y");
  EXPECT_EQ(missing_in(tfmem::merge_from(only_x, point)), "y");
  EXPECT_EQ(point.x, 1);
  EXPECT_EQ(missing_in(tfmem::merge_from(point.label, point)), "ok");
  EXPECT_EQ(point, (Point{.x = 1, .y = 0, .label = only_y}));

  Drawing drawing{.origin = Point{.x = 1}};
  EXPECT_EQ(missing_in(tfmem::merge_from(varint_field(5, 1), drawing)), "origin.y");
  EXPECT_EQ(missing_in(tfmem::merge_from(payload_field(1, only_y), drawing)), "ok");
}

// Here libprotobuf differs: it walks the whole message after each merge.
TEST(RequiredMerge, DoesNotLookAtOldElements) {
  Drawing drawing{.points = {Point{}}};
  EXPECT_EQ(missing_in(tfmem::merge_from(payload_field(2, both), drawing)), "ok");
  EXPECT_EQ(missing_in(tfmem::check_required(drawing)), "points[0].x");
}

TEST(RequiredMerge, TakesNoLongerAsTheMessageGrows) {
  const support::TimeLimit limit(30);
  constexpr std::size_t count = 200'000;
  Drawing drawing{.points = std::vector<Point>(count, {.x = 1, .y = 2})};
  const std::string bytes = payload_field(2, both);
  for (std::size_t i = 0; i < count / 10; ++i) tfmem::merge_from(bytes, drawing).value();
  EXPECT_EQ(drawing.points.size(), count + count / 10);
}

/// Few fields and keys, so that they often complete or replace one another.
std::string random_drawing(std::mt19937& engine, int levels) {
  const std::string points[] = {both, both, both, both, only_x, only_y, ""};
  std::string bytes;
  for (auto count = engine() % 5; count != 0; --count) {
    const std::string& point = points[engine() % std::size(points)];
    const auto number = static_cast<std::uint32_t>(1 + engine() % (levels > 0 ? 7 : 5));
    const bool is_first_key = engine() % 2 == 0;
    switch (number) {
      case 3:
        bytes += named(is_first_key ? "a" : "b", point);
        break;
      case 5:
        bytes += varint_field(5, 1);
        break;
      case 6:
        bytes += payload_field(6, random_drawing(engine, levels - 1));
        break;
      case 7:
        bytes += layer(is_first_key ? 1 : 2, random_drawing(engine, levels - 1));
        break;
      default:
        bytes += payload_field(number, point);
    }
  }
  return bytes;
}

TEST(RequiredInput, EveryCallAgreesOnRandomInput) {
  std::mt19937 engine(1);
  int accepted = 0;
  int refused = 0;
  for (int round = 0; round < 3000; ++round) {
    const std::string first = random_drawing(engine, 2);
    const std::string second = random_drawing(engine, 2);
    const auto joined = tfmem::decode<Drawing>(first + second);
    expect_read<Drawing>(first + second, missing_in(joined));

    const auto before = tfmem::decode<Drawing>(first);
    if (!before) continue;
    Drawing merged = *before;
    ASSERT_EQ(support::code_of(tfmem::merge_from(second, merged)), support::code_of(joined));
    ASSERT_EQ(merged, joined ? *joined : *before);
    ++(joined ? accepted : refused);
  }
  EXPECT_GT(accepted, 500);
  EXPECT_GT(refused, 500);
}

}  // namespace
}  // namespace required
