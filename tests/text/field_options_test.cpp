// The options that proto2 and editions need, in descriptors, reflection, JSON and text.

#include <gtest/gtest.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/results.hpp"
#include "tfmem/json.hpp"
#include "tfmem/reflection.hpp"
#include "tfmem/text.hpp"

namespace {

using support::code_of, support::outcome_of;
using tfmem::ErrorCode;

enum class Level : std::int32_t { low = 1, high = 2 };

constexpr auto tfmem_schema(tfmem::Type<Level>) {
  return tfmem::enumeration<Level>("test.Level", {{"LOW", Level::low}, {"HIGH", Level::high}});
}

struct Settings {
  std::optional<std::int32_t> retries{};
  std::optional<float> rate{};
  std::optional<std::string> label{};
  std::optional<Level> level{};
  std::vector<Level> levels{};
  std::map<std::string, Level> by_name{};
};

constexpr auto tfmem_schema(tfmem::Type<Settings>) {
  using T = Settings;
  using tfmem::field;
  return tfmem::message(
      "test.Settings", field(1, "retries", &T::retries, {.default_value = -3}),
      field(2, "rate", &T::rate, {.default_value = 0.1F}),
      field(3, "label", &T::label, {.default_value = "none", .check_utf8 = false}),
      field(4, "level", &T::level, {.closed_enum = true}),
      field(5, "levels", &T::levels, {.closed_enum = true}),
      field(6, "by_name", &T::by_name, {.closed_enum = true, .check_utf8 = false}));
}

TEST(DefaultValue, IsWhatAnAbsentFieldReadsAsButIsNeverWritten) {
  const Settings settings;
  const tfmem::MessageView fields = tfmem::reflect(settings);
  EXPECT_EQ(fields.descriptor().find("label")->default_value->text, "none");
  EXPECT_EQ(fields.descriptor().find("level")->default_value, nullptr);
  EXPECT_EQ(fields.get<std::int32_t>("retries").value(), -3);
  EXPECT_EQ(fields.get<float>("rate").value(), 0.1F);
  EXPECT_EQ(fields.get<std::string>("label").value(), "none");
  EXPECT_EQ(fields.get<Level>("level").value(), Level::low);
  EXPECT_FALSE(fields.has("retries").value());
  EXPECT_EQ(tfmem::to_json(settings, {.print_defaults = true}).value(),
            R"({"levels":[],"byName":{}})");
  EXPECT_EQ(tfmem::to_text(Settings{.retries = -3}), "retries: -3\n");
}

TEST(ClosedEnum, RefusesANumberThatItDoesNotName) {
  EXPECT_EQ(outcome_of(tfmem::from_json<Settings>(R"({"level":3})")),
            "level: test.Level is closed, and has no value 3 at line 1, column 10");
  EXPECT_EQ(code_of(tfmem::from_json<Settings>(R"({"byName":{"a":0}})")), ErrorCode::bad_value);
  EXPECT_EQ(code_of(tfmem::from_text<Settings>("levels: [1, 3]")), ErrorCode::bad_value);
  EXPECT_EQ(code_of(tfmem::from_text<Settings>("by_name { value: 3 }")), ErrorCode::bad_value);
  Settings settings;
  EXPECT_EQ(code_of(tfmem::reflect(settings).set("level", 3)), ErrorCode::bad_value);
  EXPECT_EQ(outcome_of(tfmem::reflect(settings).set("level", 2)), "ok");
}

TEST(ClosedEnum, DropsSuchANumberWhenUnknownFieldsAreIgnored) {
  const tfmem::ParseOptions ignoring{.ignore_unknown_fields = true};
  const std::vector<Level> kept{Level::high};
  EXPECT_EQ(tfmem::from_json<Settings>(R"({"levels":[3,2]})", ignoring).value().levels, kept);
  EXPECT_EQ(tfmem::from_text<Settings>("levels: [3, 2]", ignoring).value().levels, kept);
}

TEST(UncheckedString, TakesAnyBytesExceptInJson) {
  Settings settings =
      tfmem::from_text<Settings>(R"(label: "\377" by_name { key: "\376" value: LOW })").value();
  EXPECT_EQ(settings.label, "\xff");
  EXPECT_TRUE(tfmem::reflect(settings).has("by_name", "\xfe").value());
  EXPECT_EQ(outcome_of(tfmem::reflect(settings).set("label", "\xfd")), "ok");
  EXPECT_EQ(code_of(tfmem::to_json(settings)), ErrorCode::invalid_utf8);
}

}  // namespace
