#include "tfmem/core/result.hpp"

#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include "support/results.hpp"

namespace {

using support::outcome_of;
using tfmem::Error, tfmem::ErrorCode, tfmem::Result;

Error bad_name() {
  return {.code = ErrorCode::invalid_utf8, .path = "dev_stats[0].device", .offset = 4711};
}
constexpr const char* bad_name_message = "dev_stats[0].device: invalid UTF-8 at byte 4711";

static_assert(!std::is_convertible_v<Result<int>, bool>);
static_assert(!std::is_copy_constructible_v<Result<std::unique_ptr<int>>>);
static_assert(std::is_nothrow_move_constructible_v<Result<std::string>>);
// A reference into a temporary would dangle in a range-for.
static_assert(std::is_same_v<decltype(Result<std::string>().value()), std::string>);
static_assert(std::is_same_v<decltype(*Result<std::string>()), std::string>);

TEST(Error, PrintsAsItsMessage) {
  EXPECT_EQ(
      testing::PrintToString(tfmem::Error{.code = tfmem::ErrorCode::invalid_utf8, .offset = 7}),
      "invalid UTF-8 at byte 7");
}

TEST(Error, MessageHasTheFileThePathTheCauseAndThePlace) {
  EXPECT_EQ(Error{.code = ErrorCode::truncated}.message(), "the data is cut short");
  Error error = bad_name();
  EXPECT_EQ(error.message(), bad_name_message);
  error.file = "trace.json";
  error.cause = "no such thing";
  error.line = 3;
  EXPECT_EQ(error.message(), "trace.json: dev_stats[0].device: no such thing at line 3");
  error.column = 14;
  EXPECT_EQ(error.message(), "trace.json: dev_stats[0].device: no such thing at line 3, column 14");
}

TEST(Result, GivesItsValueInEveryWay) {
  Result<std::string> result = "held";
  EXPECT_TRUE(result.has_value());
  EXPECT_EQ(result.value(), "held");
  EXPECT_EQ(result.value_or("other"), "held");
  result->append("!");
  EXPECT_EQ(*std::as_const(result), "held!");
  EXPECT_TRUE(result == "held!");
  EXPECT_FALSE(result == "held");
  EXPECT_EQ(*Result<std::string>(std::in_place, 2U, 'x'), "xx");
}

TEST(Result, HoldingFalseIsStillASuccess) {
  const Result<bool> result = false;
  EXPECT_TRUE(result);
  EXPECT_FALSE(*result);
}

TEST(Result, WithAnErrorEqualsNoValueAndGivesTheFallback) {
  const Result<int> result = bad_name();
  EXPECT_FALSE(result);
  EXPECT_FALSE(result == 0);
  EXPECT_EQ(result.value_or(7), 7);
  EXPECT_EQ(Result<int>(bad_name()).value_or(8), 8);
  EXPECT_EQ(result.error().code, ErrorCode::invalid_utf8);
}

TEST(Result, AssignmentGoesBetweenValueAndError) {
  const std::string text(100, 'x');
  const Result<std::string> good = text;
  const Result<std::string> bad = bad_name();
  Result<std::string> result = good;
  result = bad;
  EXPECT_EQ(outcome_of(result), bad_name_message);
  result = good;
  const Result<std::string>& same = result;
  result = same;
  EXPECT_EQ(result.value(), text);
}

TEST(Result, CarriesAValueThatCanOnlyBeMoved) {
  Result<std::unique_ptr<int>> result = std::make_unique<int>(5);
  Result<std::unique_ptr<int>> moved = std::move(result);
  EXPECT_EQ(*std::move(moved).value(), 5);
}

TEST(Result, ValueThrowsTheError) {
  EXPECT_NO_THROW(Result<void>().value());
  EXPECT_THROW(Result<void>(bad_name()).value(), tfmem::BadResultAccess);
  try {
    Result<int>(bad_name()).value();
    ADD_FAILURE() << "nothing was thrown";
  } catch (const tfmem::BadResultAccess& thrown) {
    EXPECT_STREQ(thrown.what(), bad_name_message);
    EXPECT_EQ(thrown.error().offset, 4711U);
  }
}

TEST(ResultDeathTest, DereferencingAnErrorAbortsWithItsMessage) {
  EXPECT_DEATH(*Result<int>(bad_name()), "invalid UTF-8 at byte 4711");
}

TEST(Error, HasWordsForACodeWithNoCause) {
  const auto words = [](tfmem::ErrorCode code) { return tfmem::Error{.code = code}.message(); };
  EXPECT_EQ(words(tfmem::ErrorCode::buffer_too_small), "the buffer is too small for the message");
  EXPECT_EQ(words(tfmem::ErrorCode::aliased), "the input and the output share memory");
  EXPECT_EQ(words(tfmem::ErrorCode::io), "the stream failed");
  EXPECT_EQ(words(tfmem::ErrorCode::syntax), "invalid input");
}

}  // namespace
