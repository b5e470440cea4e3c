// Required fields of a message in memory: checking it, and writing it.

#include <gtest/gtest.h>

#include <array>
#include <optional>
#include <sstream>
#include <string>
#include <type_traits>
#include <utility>

#include "required/messages.hpp"
#include "support/bytes.hpp"
#include "support/results.hpp"
#include "tfmem/any/any_message.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/json.hpp"
#include "tfmem/reflection.hpp"
#include "tfmem/text.hpp"
#include "tfmem/well_known/pack.hpp"

namespace required {
namespace {

/// Expects the same of every call that can fail to write `message`.
template <class T>
void expect_written(const T& message, const std::string& missing) {
  EXPECT_EQ(missing_in(tfmem::check_required(message)), missing);
  EXPECT_EQ(missing_in(tfmem::encode(message)), missing);
  EXPECT_EQ(missing_in(tfmem::to_json(message)), missing);
  EXPECT_EQ(missing_in(tfmem::pack(message)), missing);

  std::array<char, 4096> buffer{};
  EXPECT_EQ(missing_in(tfmem::encode_to(message, buffer)), missing);
  EXPECT_EQ(missing_in(tfmem::write_delimited(message, buffer)), missing);
  std::string container;
  EXPECT_EQ(missing_in(tfmem::append(message, container)), missing);
  EXPECT_EQ(missing_in(tfmem::write_delimited(message, container)), missing);
  EXPECT_EQ(container.empty(), missing != "ok");
  std::ostringstream stream;
  EXPECT_EQ(missing_in(tfmem::encode_to(message, stream)), missing);
  EXPECT_EQ(missing_in(tfmem::write_delimited(message, stream)), missing);
  EXPECT_EQ(stream.str(), container);

  const tfmem::AnyMessage any(message);
  EXPECT_EQ(missing_in(tfmem::check_required(any)), missing);
  EXPECT_EQ(missing_in(tfmem::encode(any)), missing);
  EXPECT_EQ(missing_in(tfmem::to_json(any)), missing);
}

TEST(RequiredOutput, NamesTheFirstMissingField) {
  const Point complete{.x = 0, .y = 0};
  expect_written(complete, "ok");
  expect_written(Point{}, "x");
  expect_written(Point{.x = 1, .label = std::string(1000, 'a')}, "y");
  expect_written(Drawing{}, "ok");
  expect_written(Drawing{.origin = complete, .points = {complete, {.x = 1}}}, "points[1].y");
  expect_written(Drawing{.named = {{"a", complete}, {"b\n", {}}}}, R"(named["b\x0a"].x)");
  expect_written(Drawing{.anchor = tfmem::Box<Point>()}, "at.x");
}

/// A `Point` inside `depth` messages of different types.
template <int depth>
struct Wrapped {
  std::optional<std::conditional_t<depth == 1, Point, Wrapped<depth - 1>>> a{std::in_place};
};

template <int depth>
constexpr auto tfmem_schema(tfmem::Type<Wrapped<depth>>) {
  return tfmem::message("Wrapped", tfmem::field(1, "a", &Wrapped<depth>::a));
}

TEST(RequiredOutput, FindsAFieldFarBelow) {
  EXPECT_EQ(missing_in(tfmem::check_required(Wrapped<12>{})), support::repeat("a.", 12) + "x");
}

TEST(RequiredOutput, TextAndTheSizeTakeAnIncompleteMessage) {
  EXPECT_EQ(tfmem::to_text(Point{.y = 2}), "y: 2\n");
  EXPECT_EQ(tfmem::encoded_size(Point{.y = 2}), 2U);
}

TEST(RequiredOutput, TheCheckCountsLevelsAsTheWriterDoes) {
  const Drawing drawing{.named = {{"k", {.x = 1, .y = 2}}}};
  EXPECT_TRUE(tfmem::check_required(drawing, {.max_depth = 2}));
  EXPECT_TRUE(tfmem::encode(drawing, {.max_depth = 2}));
  EXPECT_EQ(support::code_of(tfmem::check_required(drawing, {.max_depth = 1})),
            tfmem::ErrorCode::depth_limit);
}

TEST(RequiredOutput, AVeryDeepMessageDoesNotOverflowTheStack) {
  Drawing root;
  Drawing* last = &root;
  for (int level = 0; level < 200'000; ++level) last = &last->inner.emplace();
  EXPECT_EQ(support::code_of(tfmem::check_required(root)), tfmem::ErrorCode::depth_limit);
  EXPECT_EQ(support::code_of(tfmem::encode(root)), tfmem::ErrorCode::depth_limit);
  EXPECT_EQ(support::code_of(tfmem::to_json(root)), tfmem::ErrorCode::depth_limit);
  EXPECT_EQ(support::code_of(tfmem::merge_from(std::string(), root)),
            tfmem::ErrorCode::depth_limit);
  // One level at a time, since the destructor would recurse.
  while (root.inner.has_value()) {
    tfmem::Box<Drawing> rest = std::move(root.inner->inner);
    root.inner = std::move(rest);
  }
}

TEST(RequiredOutput, TheDescriptorTellsARequiredField) {
  EXPECT_TRUE(tfmem::descriptor<Point>().find("x")->required);
  EXPECT_FALSE(tfmem::descriptor<Point>().find("label")->required);
}

}  // namespace
}  // namespace required
