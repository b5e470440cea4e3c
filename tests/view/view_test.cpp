#include "tfmem/view.hpp"

#include <gtest/gtest.h>

#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "support/bytes.hpp"
#include "support/results.hpp"
#include "support/time_limit.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/messages/xplane.hpp"

namespace views {
namespace {

using support::outcome_of, support::payload_field, support::varint_field;
using tfmem::View, tfmem::XPlane, tfmem::XStat;

struct Tree {
  std::int64_t weight = 0;
  std::optional<std::string> label{};
  std::vector<std::int64_t> numbers{};
  std::vector<Tree> children{};
  tfmem::Box<Tree> next{};
  std::variant<std::monostate, std::int32_t, tfmem::Box<Tree>> choice{};
  std::map<std::string, Tree> named{};
  tfmem::UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(tfmem::Type<Tree>) {
  using tfmem::alternative, tfmem::field;
  return tfmem::message(
      "Tree", field(1, "weight", &Tree::weight), field(2, "label", &Tree::label),
      field(3, "numbers", &Tree::numbers), field(4, "children", &Tree::children),
      field(5, "next", &Tree::next),
      tfmem::oneof("choice", &Tree::choice, alternative(6, "leaf"), alternative(7, "branch")),
      field(8, "named", &Tree::named));
}

using tfmem::operator==;

template <auto member>
using Got = decltype(get<member>(View<Tree>()));

static_assert(std::is_same_v<Got<&Tree::weight>, std::int64_t>);
static_assert(std::is_same_v<Got<&Tree::label>, std::optional<std::string_view>>);
static_assert(std::is_same_v<Got<&Tree::next>, std::optional<View<Tree>>>);
static_assert(
    std::is_same_v<Got<&Tree::choice>, std::variant<std::monostate, std::int32_t, View<Tree>>>);
static_assert(std::is_same_v<std::iter_value_t<Got<&Tree::named>::const_iterator>,
                             std::pair<std::string_view, View<Tree>>>);
static_assert(std::forward_iterator<Got<&Tree::numbers>::const_iterator>);
static_assert(std::ranges::borrowed_range<Got<&Tree::children>> &&
              std::ranges::sized_range<Got<&Tree::children>>);

std::vector<std::int64_t> numbers_of(const View<Tree>& tree) {
  const auto numbers = get<&Tree::numbers>(tree);
  return {numbers.begin(), numbers.end()};
}

std::vector<std::int64_t> weights_found(const std::string& bytes) {
  std::vector<std::int64_t> weights;
  tfmem::for_each<Tree, Tree>(bytes, [&](const Tree& tree) {
    weights.push_back(tree.weight);
  }).value();
  return weights;
}

std::string entry(std::string_view key, std::uint64_t weight) {
  return payload_field(8, payload_field(1, key) + payload_field(2, varint_field(1, weight)));
}

TEST(View, PointsIntoItsInput) {
  const std::string bytes = varint_field(1, 5) + payload_field(2, "root");
  const View<Tree> tree = tfmem::view<Tree>(bytes).value();
  EXPECT_EQ(get<&Tree::weight>(tree), 5);
  EXPECT_EQ(get<&Tree::label>(tree).value().data(), &bytes[4]);
  EXPECT_EQ(tree.bytes().data(), bytes.data());
  EXPECT_FALSE(get<&Tree::next>(tree));
  EXPECT_TRUE(get<&Tree::children>(tree).empty());
  EXPECT_TRUE(Tree(tree) == (Tree{.weight = 5, .label = "root"}));
}

TEST(View, JoinsPackedAndUnpackedNumbersWhereverTheyStand) {
  const std::string bytes = payload_field(3, "") + varint_field(3, 1) + varint_field(1, 9) +
                            payload_field(3, "\x02\x83\x01") + payload_field(3, "") +
                            varint_field(3, 4);
  EXPECT_EQ(numbers_of(tfmem::view<Tree>(bytes).value()),
            (std::vector<std::int64_t>{1, 2, 131, 4}));
  const std::string empty_run = payload_field(3, "");
  EXPECT_FALSE(has<"numbers">(tfmem::view<Tree>(empty_run).value()));
}

TEST(View, MergesThePiecesOfASubmessageAndTakesNothingFromBetweenThem) {
  const std::string first =
      varint_field(1, 1) + payload_field(5, varint_field(3, 7)) + varint_field(3, 1);
  const std::string second =
      varint_field(3, 2) + payload_field(5, varint_field(3, 8)) + varint_field(99, 1);
  const std::string bytes =
      payload_field(5, first) + payload_field(3, "\x09") + payload_field(5, second);
  const View<Tree> next = get<&Tree::next>(tfmem::view<Tree>(bytes).value()).value();
  EXPECT_EQ(numbers_of(next), (std::vector<std::int64_t>{1, 2}));
  EXPECT_EQ(numbers_of(get<"next">(next)), (std::vector<std::int64_t>{7, 8}));
  EXPECT_EQ(next.bytes(), first + second);
  EXPECT_EQ(next.unknown_fields().bytes(), varint_field(99, 1));
  EXPECT_TRUE(next.to_message() == *tfmem::decode<Tree>(bytes).value().next);
}

TEST(View, ForgetsTheAlternativeThatALaterOneReplaced) {
  const std::string bytes = payload_field(7, varint_field(1, 1)) + varint_field(6, 2) +
                            payload_field(7, varint_field(3, 3));
  const View<Tree> branch = std::get<2>(get<&Tree::choice>(tfmem::view<Tree>(bytes).value()));
  EXPECT_EQ(get<&Tree::weight>(branch), 0);
  EXPECT_EQ(numbers_of(branch), std::vector<std::int64_t>{3});
}

/// Unoptimized, each of the next two tests takes under a second, and quadratic work many
/// minutes.
constexpr int seconds_for_linear_work = 30;

TEST(View, WalksManyPiecesInLinearTime) {
  const support::TimeLimit limit(seconds_for_linear_work);
  const std::string bytes =
      support::repeat(payload_field(5, payload_field(5, varint_field(3, 1))), 400'000);
  const View<Tree> tree = tfmem::view<Tree>(bytes).value();
  EXPECT_EQ(numbers_of(get<"next">(get<"next">(tree))).size(), 400'000U);
}

TEST(View, GetsASubmessageInPiecesWithoutScanningItsParent) {
  const support::TimeLimit limit(seconds_for_linear_work);
  const std::string bytes = payload_field(5, varint_field(1, 1)) +
                            support::repeat(payload_field(4, ""), 400'000) +
                            payload_field(5, varint_field(1, 2));
  const View<Tree> tree = tfmem::view<Tree>(bytes).value();
  std::int64_t sum = 0;
  for (const auto& child : get<&Tree::children>(tree))
    sum += get<"weight">(child) + get<"weight">(get<"next">(tree));
  EXPECT_EQ(sum, 800'000);
  EXPECT_EQ(tree.bytes().data(), bytes.data());
  EXPECT_EQ(support::code_of(tree.to_message({.max_memory = 1000})),
            tfmem::ErrorCode::memory_limit);
}

TEST(View, FindsTheEntryThatWins) {
  const std::string bytes = entry("a", 1) + entry("b", 2) + entry("a", 3);
  const tfmem::ViewOf<&Tree::named> named = get<&Tree::named>(tfmem::view<Tree>(bytes).value());
  EXPECT_EQ(get<"weight">(named.find("a").value()), 3);
  EXPECT_EQ(get<"weight">(named.front().second), 1);
  EXPECT_FALSE(named.find("c"));
}

TEST(View, HasRangesThatOutliveIt) {
  const std::string bytes =
      payload_field(4, varint_field(1, 1)) + payload_field(4, varint_field(1, 2));
  const auto first = std::ranges::begin(get<&Tree::children>(tfmem::view<Tree>(bytes).value()));
  const auto second = std::next(first);
  EXPECT_EQ(second->to_message().weight, 2);
}

TEST(View, FailsAsDecodeDoesButHasNoMemoryLimit) {
  const std::string bytes = payload_field(5, payload_field(4, "")) +
                            payload_field(5, payload_field(4, payload_field(2, "\xff")));
  EXPECT_EQ(outcome_of(tfmem::view<Tree>(bytes)),
            "next.children[0].label: invalid UTF-8 at byte 10");
  EXPECT_EQ(outcome_of(tfmem::view<Tree>(bytes)), outcome_of(tfmem::decode<Tree>(bytes)));
  const std::string wide = support::repeat(payload_field(4, "") + payload_field(3, "\x01"), 10);
  EXPECT_EQ(outcome_of(tfmem::view<Tree>(wide, {.max_memory = 0})), "ok");
}

TEST(ByName, TellsApartAlternativesOfOneType) {
  XStat stat;
  tfmem::set<"ref_value">(stat, 7);
  EXPECT_TRUE(has<"ref_value">(stat) && !has<"uint64_value">(stat));
  EXPECT_EQ(get<"uint64_value">(stat), 0U);
  tfmem::set<"str_value">(stat, "a string too long to be kept inside its object");
  tfmem::set<"bytes_value">(stat, get<"str_value">(stat).substr(2, 6));
  EXPECT_EQ(get<"bytes_value">(stat), "string");

  const std::string bytes = tfmem::encode(stat).value();
  const View<XStat> viewed = tfmem::view<XStat>(bytes).value();
  EXPECT_TRUE(has<"bytes_value">(viewed) && !has<"str_value">(viewed));
  EXPECT_EQ(get<"bytes_value">(viewed), "string");
  EXPECT_EQ(get<"str_value">(viewed), "");
}

TEST(ForEachOverAView, VisitsNothingThatALaterKeyOrAlternativeReplaces) {
  const std::string bytes =
      varint_field(1, 1) + entry("b", 2) + entry("a", 3) + entry("b", 4) +
      payload_field(7, varint_field(1, 5)) + varint_field(6, 0) +
      payload_field(5, payload_field(7, varint_field(1, 7)) + varint_field(1, 6));
  EXPECT_EQ(weights_found(bytes), (std::vector<std::int64_t>{1, 6, 7, 3, 4}));
}

/// Has 2^levels routes to its last level.
template <int levels>
struct Fork {
  std::vector<Fork<levels - 1>> left{};
  std::vector<Fork<levels - 1>> right{};
};
template <>
struct Fork<0> {};

template <int levels>
constexpr auto tfmem_schema(tfmem::Type<Fork<levels>>) {
  if constexpr (levels == 0) {
    return tfmem::message("Fork");
  } else {
    return tfmem::message("Fork", tfmem::field(1, "left", &Fork<levels>::left),
                          tfmem::field(2, "right", &Fork<levels>::right));
  }
}

TEST(ForEachOverAView, NeedsNoObjectForEachOfAMillionRoutes) {
  const std::string bytes = support::nested_fields(1, 20) + support::nested_fields(2, 20);
  int visits = 0;
  tfmem::for_each<Fork<0>, Fork<20>>(bytes, [&visits](const auto&) { ++visits; }).value();
  EXPECT_EQ(visits, 2);
}

TEST(ForEachOverAView, NamesTheTargetThatPassesTheMemoryLimit) {
  const XPlane plane{
      .stats = {{},
                {.value = decltype(XStat::value)(std::in_place_index<4>, std::string(100, 'x'))}}};
  const std::string bytes = tfmem::encode(plane).value();
  EXPECT_EQ(
      (tfmem::for_each<XStat, XPlane>(bytes, [](const XStat&) {}, {.max_memory = 99}).error().path),
      "stats[1].str_value");
}

TEST(ForEachOverAView, FindsStatsInListsAndInMapsAndStopsWhenAsked) {
  const XPlane plane{.event_metadata = {{1, {.stats = {{.metadata_id = 1}, {.metadata_id = 2}}}}},
                     .stats = {{.metadata_id = 3}, {.metadata_id = 4}}};
  const std::string bytes = tfmem::encode(plane).value();
  std::vector<std::int64_t> ids;
  tfmem::for_each<XStat, XPlane>(bytes, [&](const XStat& stat) {
    ids.push_back(stat.metadata_id);
    return stat.metadata_id < 3;
  }).value();
  EXPECT_EQ(ids, (std::vector<std::int64_t>{1, 2, 3}));
}

}  // namespace
}  // namespace views
