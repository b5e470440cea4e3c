// An `Any` inside an `Any` must not multiply a call's memory or its reading by the depth.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <string>
#include <vector>

#include "robustness/heap.hpp"
#include "support/bytes.hpp"
#include "support/results.hpp"
#include "tfmem/json.hpp"
#include "tfmem/text.hpp"
#include "tfmem/well_known/pack.hpp"

namespace nested_any {
namespace {

using heap::within;
using support::outcome_of, support::repeat;
using testing::HasSubstr;
using tfmem::Any;

struct Parcel {
  std::string text{};
  std::vector<std::int64_t> numbers{};
  std::vector<Any> inner{};
};

constexpr auto tfmem_schema(tfmem::Type<Parcel>) {
  using tfmem::field;
  return tfmem::message("Parcel", field(1, "text", &Parcel::text),
                        field(2, "numbers", &Parcel::numbers), field(3, "inner", &Parcel::inner));
}

constexpr tfmem::AnyTypes types = tfmem::any_types<Any, Parcel>;
constexpr std::size_t size = 200'000;

Any packed(const Parcel& parcel) { return tfmem::pack(parcel).value(); }

/// A long text under 60 levels, which are in turn an `Any` and a message that holds one.
Any deep_text() {
  Any any = packed({.text = std::string(size, 'x')});
  for (int level = 0; level < 30; ++level) any = packed({.inner = {tfmem::pack(any).value()}});
  return any;
}

TEST(NestedAny, TakesAFewTimesItsSizeInEachFormatAndDirection) {
  const Any any = deep_text();
  const tfmem::Limits limits{.max_memory = 3 * size};
  const std::string json = within(6 * size, [&] {
    return tfmem::to_json(any, {.limits = limits, .any_types = types}).value();
  });
  const std::string text =
      within(6 * size, [&] { return tfmem::to_text(any, {.any_types = types}); });
  EXPECT_THAT(text, HasSubstr("text: \"xxx"));
  const tfmem::ParseOptions options{.limits = limits, .any_types = types};
  EXPECT_TRUE(within(6 * size, [&] { return tfmem::from_json<Any>(json, options); }) == any);
  EXPECT_TRUE(within(6 * size, [&] { return tfmem::from_text<Any>(text, options); }) == any);
}

TEST(NestedAny, SharesOneMemoryLimitBetweenItsLevels) {
  // Each level alone is well within the limit.
  const std::vector<std::int64_t> zeros(size / 8 / 4);
  Any any;
  for (int level = 0; level < 20; ++level) any = packed({.numbers = zeros, .inner = {any}});
  const auto json = within(4 * size, [&] {
    return tfmem::to_json(any, {.limits = {.max_memory = 2 * size}, .any_types = types});
  });
  EXPECT_THAT(outcome_of(json), HasSubstr("limit of 400000 bytes (Limits::max_memory)"));
  EXPECT_EQ(outcome_of(tfmem::to_json(any, {.any_types = types})), "ok");
}

TEST(NestedAny, GivesItsMemoryBackBeforeTheNextOneIsOpened) {
  const Any large = packed({.numbers = std::vector<std::int64_t>(size / 8)});
  const Any any = packed({.inner = std::vector(10, large)});
  EXPECT_EQ(
      outcome_of(tfmem::to_json(any, {.limits = {.max_memory = 3 * size}, .any_types = types})),
      "ok");
}

TEST(NestedAny, InJsonReadsTheSameWhereverItsTypeStands) {
  const auto read = [](const std::string& inner) {
    return tfmem::from_json<Any>(
        R"({"inner":[)" + inner + R"(],"@type":"type.googleapis.com/Parcel"})",
        {.any_types = types});
  };
  const std::string type = R"("\u0040type":"type.googleapis.com/Parcel")";
  EXPECT_TRUE(read(R"({"text":"a",)" + type + "},{},{" + type + R"(,"text":"b"})") ==
              packed({.inner = {packed({.text = "a"}), {}, packed({.text = "b"})}}));
  EXPECT_THAT(outcome_of(read("{" + type + R"(,"@type":"a/b"})")), HasSubstr("given twice"));
  EXPECT_THAT(outcome_of(read(R"({"text":"a"})")), HasSubstr(R"(needs a "@type")"));
  EXPECT_THAT(outcome_of(read(R"({"text":"a","@type":1})")), HasSubstr("a string"));
}

TEST(NestedAny, InJsonIsNotReadAheadAgainAtEachLevel) {
  const std::string core = R"({"skipped":[)" + repeat("0,", size) + R"(0],"@type":"a/Parcel"})";
  const auto processor_time = [&](std::size_t levels) {
    const std::string json = repeat(R"({"value":)", levels) + core +
                             repeat(R"(,"@type":"a/google.protobuf.Any"})", levels);
    const std::clock_t start = std::clock();
    EXPECT_EQ(outcome_of(tfmem::from_json<Any>(json, {.ignore_unknown_fields = true,
                                                      .limits = {.max_depth = 1000},
                                                      .any_types = types})),
              "ok");
    return std::clock() - start + CLOCKS_PER_SEC / 100;
  };
  // The two take about as long. Reading ahead at each level would take 200 times as long.
  EXPECT_LT(processor_time(400), 15 * processor_time(0));
}

}  // namespace
}  // namespace nested_any
