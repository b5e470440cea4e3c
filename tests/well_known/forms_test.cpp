#include <gtest/gtest.h>

#include <chrono>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "support/random.hpp"
#include "support/results.hpp"
#include "tfmem/json.hpp"
#include "tfmem/well_known.hpp"

namespace forms_test {
namespace {

using support::code_of, support::outcome_of;
using tfmem::Duration, tfmem::ErrorCode, tfmem::from_json, tfmem::Timestamp, tfmem::to_json;

template <class T>
void expect_form(const T& message, const std::string& json) {
  EXPECT_EQ(to_json(message).value(), json);
  EXPECT_TRUE(from_json<T>(json) == message) << json;
}

template <class T>
void expect_refused(const std::vector<std::string>& strings) {
  for (const std::string& text : strings) {
    EXPECT_EQ(code_of(from_json<T>('"' + text + '"')), ErrorCode::bad_value) << text;
  }
}

TEST(Duration, IsSecondsWithThreeSixOrNineDecimals) {
  expect_form(Duration{}, R"("0s")");
  expect_form(Duration{1, 500'000'000}, R"("1.500s")");
  expect_form(Duration{0, -1'000}, R"("-0.000001s")");
  expect_form(Duration{-315'576'000'000, -999'999'999}, R"("-315576000000.999999999s")");
  EXPECT_TRUE(from_json<Duration>(R"("1.5s")") == (Duration{1, 500'000'000}));
  expect_refused<Duration>({"", "1", "s", "+1s", "1.s", ".5s", "1.0000000001s", "315576000001s",
                            "1e3s", "1s ", "18446744073709551617s"});
  EXPECT_EQ(code_of(to_json(Duration{1, -1})), ErrorCode::bad_value);
  EXPECT_EQ(code_of(to_json(Duration{0, 1'000'000'000})), ErrorCode::bad_value);
}

TEST(Timestamp, IsWrittenInUtcAndReadInAnyZone) {
  expect_form(Timestamp{}, R"("1970-01-01T00:00:00Z")");
  expect_form(Timestamp{-1, 250'000'000}, R"("1969-12-31T23:59:59.250Z")");
  expect_form(Timestamp{-62'135'596'800}, R"("0001-01-01T00:00:00Z")");
  expect_form(Timestamp{253'402'300'799, 1}, R"("9999-12-31T23:59:59.000000001Z")");
  EXPECT_TRUE(from_json<Timestamp>(R"("1970-01-01T05:30:01+05:30")") == Timestamp{1});
  expect_refused<Timestamp>({"2023-02-29T00:00:00Z", "1900-02-29T00:00:00Z", "2024-13-01T00:00:00Z",
                             "2024-01-01T24:00:00Z", "2024-01-01T00:00:60Z", "2024-01-01t00:00:00z",
                             "2024-1-01T00:00:00Z", "2024-01-01T00:00:00", "0000-12-31T00:00:00Z",
                             "0001-01-01T00:00:00+00:01", "2024-01-01T00:00:0001:00"});
  EXPECT_EQ(code_of(to_json(Timestamp{253'402'300'800})), ErrorCode::bad_value);
  EXPECT_EQ(code_of(to_json(Timestamp{0, -1})), ErrorCode::bad_value);
}

TEST(Timestamp, AgreesWithTheStandardCalendar) {
  const auto padded = [](auto number, std::size_t width) {
    const std::string digits = std::to_string(number);
    return std::string(width - digits.size(), '0') + digits;
  };
  support::Random random(1);
  for (int round = 0; round < 2000; ++round) {
    const int day = static_cast<int>(random.below(3'652'059)) - 719'162;
    const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day))};
    expect_form(Timestamp{std::int64_t{day} * 86'400 + 3723},
                '"' + padded(static_cast<int>(date.year()), 4) + '-' +
                    padded(static_cast<unsigned>(date.month()), 2) + '-' +
                    padded(static_cast<unsigned>(date.day()), 2) + "T01:02:03Z\"");
  }
}

TEST(FieldMask, IsOneStringInLowerCamelCase) {
  expect_form(tfmem::FieldMask{}, R"("")");
  expect_form(tfmem::FieldMask{{"a.node_name", "b2"}}, R"("a.nodeName,b2")");
  expect_refused<tfmem::FieldMask>({"node_name", "a b"});
  for (const std::string path : {"nodeName", "a__b", "a_3", "a_", "a,b"}) {
    EXPECT_EQ(code_of(to_json(tfmem::FieldMask{{path}})), ErrorCode::bad_value) << path;
  }
}

TEST(Wrappers, AreTheirBareValues) {
  expect_form(tfmem::Int64Value{-3}, R"("-3")");
  expect_form(tfmem::BoolValue{}, "false");
  expect_form(tfmem::BytesValue{"hi"}, R"("aGk=")");
  EXPECT_EQ(code_of(from_json<tfmem::BoolValue>(R"({"value":true})")), ErrorCode::bad_value);
}

TEST(Struct, IsAnyJson) {
  const std::string json = R"({"a":[1.5,null,"x",true,{},[]],"b":{"c":false}})";
  const tfmem::Struct object = from_json<tfmem::Struct>(json).value();
  EXPECT_EQ(to_json(object).value(), json);
  expect_form(tfmem::Value{object}, json);
  expect_form(tfmem::Value{tfmem::NullValue{}}, "null");
  EXPECT_EQ(code_of(from_json<tfmem::Value>(std::string(100'000, '['))), ErrorCode::depth_limit);
}

TEST(Value, IsLeftOutWhenEmptyAndRefusedWhenNotFinite) {
  EXPECT_EQ(to_json(tfmem::ListValue{{{}, {true}}}).value(), "[true]");
  EXPECT_EQ(outcome_of(to_json(tfmem::Value{})), "google.protobuf.Value holds nothing");
  EXPECT_EQ(code_of(to_json(tfmem::Value{std::numeric_limits<double>::infinity()})),
            ErrorCode::bad_value);
}

struct Job {
  std::optional<Duration> timeout{};
  std::optional<tfmem::Value> note{};
  std::vector<Job> steps{};
};

constexpr auto tfmem_schema(tfmem::Type<Job>) {
  return tfmem::message("test.Job", tfmem::field(1, "timeout", &Job::timeout),
                        tfmem::field(2, "note", &Job::note), tfmem::field(3, "steps", &Job::steps));
}

TEST(WellKnown, NullIsAnAbsentFieldUnlessItIsAValue) {
  const Job job = from_json<Job>(R"({"timeout":null,"note":null})").value();
  EXPECT_EQ(to_json(job).value(), R"({"note":null})");
}

TEST(WellKnown, AnErrorNamesTheField) {
  EXPECT_EQ(from_json<Job>(R"({"steps":[{"timeout":"1m"}]})").error().path, "steps[0].timeout");
  EXPECT_EQ(outcome_of(to_json(Job{.timeout = Duration{1, -1}})),
            "timeout: google.protobuf.Duration has seconds or nanos out of range");
}

struct Lookalike {
  std::string seconds{};
};

constexpr auto tfmem_schema(tfmem::Type<Lookalike>) {
  return tfmem::message("google.protobuf.Duration",
                        tfmem::field(1, "seconds", &Lookalike::seconds));
}

TEST(WellKnown, ANameAloneGivesNoSpecialForm) {
  EXPECT_EQ(to_json(Lookalike{"x"}).value(), R"({"seconds":"x"})");
}

}  // namespace
}  // namespace forms_test
