#include "tfmem/well_known/pack.hpp"

#include <gtest/gtest.h>

#include <string>

#include "support/results.hpp"
#include "tfmem/json.hpp"
#include "tfmem/messages/memory_stats.hpp"
#include "tfmem/text.hpp"
#include "tfmem/well_known/duration.hpp"

namespace pack_test {
namespace {

using support::code_of, support::outcome_of;
using tfmem::Any, tfmem::Duration, tfmem::ErrorCode, tfmem::MemoryStats;

constexpr tfmem::AnyTypes listed = tfmem::any_types<MemoryStats, Duration, Any>;
constexpr tfmem::ParseOptions reading{.any_types = listed};

Any stats() { return tfmem::pack(MemoryStats{.temp_memory_size = 5}).value(); }

TEST(Any, UnpacksAsItsOwnTypeOnly) {
  EXPECT_EQ(stats().type_url, "type.googleapis.com/tensorflow.MemoryStats");
  EXPECT_EQ(tfmem::unpack<MemoryStats>(stats()).value().temp_memory_size, 5);
  EXPECT_EQ(code_of(tfmem::unpack<Duration>(stats())), ErrorCode::wrong_type);
}

TEST(Any, InJsonHasItsMessagesMembersOrOneValue) {
  const std::string json =
      R"({"@type":"type.googleapis.com/tensorflow.MemoryStats","tempMemorySize":"5"})";
  EXPECT_EQ(tfmem::to_json(stats(), {.any_types = listed}).value(), json);
  EXPECT_EQ(tfmem::from_json<Any>(json, reading).value(), stats());

  const Any second = tfmem::pack(Duration{1}).value();
  EXPECT_EQ(
      tfmem::to_json(second, {.indent = 1, .any_types = listed}).value(),
      "{\n \"@type\": \"type.googleapis.com/google.protobuf.Duration\",\n \"value\": \"1s\"\n}\n");
  EXPECT_EQ(tfmem::from_json<Any>(
                R"({"value":"1s","@type":"type.googleapis.com/google.protobuf.Duration"})", reading)
                .value(),
            second);
  EXPECT_EQ(tfmem::to_json(Any{}).value(), "{}");
  EXPECT_EQ(tfmem::from_json<Any>("{}").value(), Any{});
}

TEST(Any, InJsonNeedsOneListedTypeAndSoundBytes) {
  EXPECT_EQ(outcome_of(tfmem::to_json(stats())),
            R"("tensorflow.MemoryStats" is not listed in the option any_types)");
  EXPECT_EQ(code_of(tfmem::to_json(Any{stats().type_url, "\x08"}, {.any_types = listed})),
            ErrorCode::truncated);
  const auto read = [](const std::string& json) {
    return code_of(tfmem::from_json<Any>(json, reading));
  };
  const std::string type = R"("@type":"a/google.protobuf.Duration")";
  EXPECT_EQ(read(R"({"@type":"a/b.C"})"), ErrorCode::unknown_name);
  EXPECT_EQ(read(R"({"value":"1s"})"), ErrorCode::bad_value);
  EXPECT_EQ(read("{" + type + "}"), ErrorCode::bad_value);
  EXPECT_EQ(read("{" + type + "," + type + "}"), ErrorCode::duplicate);
  EXPECT_EQ(read("{" + type + R"(,"value":"1s","value":"1s"})"), ErrorCode::duplicate);
  EXPECT_EQ(read("{" + type + R"(,"seconds":1})"), ErrorCode::unknown_name);
}

TEST(Any, InTextIsExpandedOnlyIfListed) {
  const std::string expanded =
      "[type.googleapis.com/tensorflow.MemoryStats] {\n  temp_memory_size: 5\n}\n";
  const std::string plain =
      "type_url: \"type.googleapis.com/tensorflow.MemoryStats\"\nvalue: \"\\010\\005\"\n";
  EXPECT_EQ(tfmem::to_text(stats(), {.any_types = listed}), expanded);
  EXPECT_EQ(tfmem::to_text(stats()), plain);
  EXPECT_EQ(tfmem::from_text<Any>(expanded, reading).value(), stats());
  EXPECT_EQ(tfmem::from_text<Any>(plain).value(), stats());
  EXPECT_EQ(code_of(tfmem::from_text<Any>(expanded)), ErrorCode::unknown_name);
  EXPECT_EQ(tfmem::from_text<Any>(expanded, {.ignore_unknown_fields = true}).value(), Any{});
  EXPECT_EQ(code_of(tfmem::from_text<Any>(expanded + expanded, reading)), ErrorCode::duplicate);
}

TEST(Any, InTextHasOnlySoundPercentEscapesInItsBrackets) {
  const std::string type = "/tensorflow.MemoryStats";
  const Any sound{"a%2Fb%c3" + type, stats().value};
  EXPECT_EQ(
      tfmem::from_text<Any>("[a%2Fb%c3" + type + "] { temp_memory_size: 5 }", reading).value(),
      sound);
  EXPECT_TRUE(tfmem::to_text(sound, {.any_types = listed}).starts_with("[a%2Fb%c3/"));
  for (const std::string& url :
       {"a%ZZ" + type, "a%2" + type, "a%%20" + type, "a%" + type, type + "%", type + "%2"}) {
    for (const bool lenient : {false, true}) {
      EXPECT_EQ(outcome_of(tfmem::from_text<Any>(
                    "[" + url + "] {}", {.ignore_unknown_fields = lenient, .any_types = listed})),
                "a % in a type URL needs two hexadecimal digits at line 1, column 1");
    }
    const Any any{url, stats().value};
    EXPECT_EQ(tfmem::from_text<Any>(tfmem::to_text(any, {.any_types = listed}), reading).value(),
              any);
  }
}

TEST(Any, NestedWithoutEndStopsAtTheDepthLimit) {
  Any chain = stats();
  for (int level = 0; level < 300; ++level) chain = tfmem::pack(chain).value();
  EXPECT_EQ(code_of(tfmem::to_json(chain, {.any_types = listed})), ErrorCode::depth_limit);
  const std::string text = tfmem::to_text(chain, {.any_types = listed});
  EXPECT_TRUE(tfmem::from_text<Any>(text, reading) == chain);
}

}  // namespace
}  // namespace pack_test
