#include <gtest/gtest.h>

#include <cstdint>
#include <optional>
#include <sstream>
#include <string>
#include <variant>
#include <vector>

#include "tfmem/binary.hpp"
#include "tfmem/messages/data_type.hpp"
#include "tfmem/schema.hpp"
#include "tfmem/view.hpp"

namespace access_test {
namespace {

enum class Color : std::int32_t { red = 0, green = 1 };

constexpr auto tfmem_schema(tfmem::Type<Color>) {
  return tfmem::enumeration<Color>(
      "test.Color", {{"RED", Color::red}, {"GREEN", Color::green}, {"VERT", Color::green}});
}

struct Leaf {
  std::int32_t weight = 1;
  std::int32_t size = 0;
};

constexpr auto tfmem_schema(tfmem::Type<Leaf>) {
  return tfmem::message("test.Leaf", tfmem::field(1, "weight", &Leaf::weight),
                        tfmem::field(2, "size", &Leaf::size));
}

struct Tree {
  std::optional<Leaf> leaf{};
  tfmem::Box<Tree> parent{};
  std::variant<std::monostate, std::string, tfmem::Box<Tree>, std::string> content{};
  std::variant<std::monostate, Leaf> other{};
};

constexpr auto tfmem_schema(tfmem::Type<Tree>) {
  return tfmem::message(
      "test.Tree", tfmem::field(1, "leaf", &Tree::leaf), tfmem::field(2, "parent", &Tree::parent),
      tfmem::oneof("content", &Tree::content, tfmem::alternative(9, "text"),
                   tfmem::alternative(4, "child"), tfmem::alternative(7, "label")),
      tfmem::oneof("other", &Tree::other, tfmem::alternative(5, "spare")));
}

using tfmem::operator<<;

std::string printed(const auto& value) {
  std::ostringstream stream;
  stream << value;
  return stream.str();
}

TEST(Ensure, MakesAnEmptySubmessageOnceWhateverHoldsIt) {
  Tree tree{.content = decltype(Tree::content)(std::in_place_index<1>, "gone")};
  tfmem::ensure<"leaf">(tree).size = 2;
  tfmem::ensure<"leaf">(tree).size += 3;
  tfmem::ensure<"parent">(tree);
  tfmem::ensure<"spare">(tfmem::ensure<"child">(tree)).size = 4;
  tfmem::ensure<"child">(tree);
  EXPECT_EQ(printed(tree), "leaf { size: 5 } parent { } child { spare { size: 4 } }");
}

std::string case_in(const auto& tree) {
  switch (tfmem::which<"content">(tree)) {
    case tfmem::case_of<Tree, "text">:
      return "text";
    case tfmem::case_of<Tree, "child">:
      return "child";
    case tfmem::case_of<Tree, "label">:
      return "label";
    case tfmem::no_case:
      return "none";
    default:
      return "?";
  }
}

TEST(Which, NamesTheAlternativeOfAMessageAndOfItsView) {
  Tree tree;
  const auto expect_case = [&](const char* name) {
    const std::string bytes = tfmem::encode(tree).value();
    EXPECT_EQ(case_in(tree), name);
    EXPECT_EQ(case_in(tfmem::view<Tree>(bytes).value()), name);
  };
  tfmem::ensure<"spare">(tree);
  expect_case("none");
  tfmem::set<"text">(tree, "");
  expect_case("text");
  tfmem::set<"label">(tree, "");
  expect_case("label");
  tfmem::ensure<"child">(tree);
  expect_case("child");
  EXPECT_EQ(tfmem::which<"other">(tree), 5U);
}

TEST(EnumNames, GoBothWays) {
  static_assert(name_of(tfmem::DT_FLOAT) == "DT_FLOAT");
  static_assert(tfmem::enum_named<Color>("VERT") == Color::green);
  EXPECT_EQ(tfmem::name_of(Color::green), "GREEN");
  EXPECT_EQ(tfmem::name_of(static_cast<Color>(9)), "");
  EXPECT_EQ(tfmem::enum_named<Color>("green"), std::nullopt);
}

TEST(Printing, ShowsEnumsBoxesAndResults) {
  const tfmem::Error error{.code = tfmem::ErrorCode::io, .cause = "no disk"};
  EXPECT_EQ(printed(Color::red), "RED");
  EXPECT_EQ(printed(static_cast<Color>(-9)), "-9");
  EXPECT_EQ(testing::PrintToString(tfmem::DT_HALF), "DT_HALF");
  EXPECT_EQ(testing::PrintToString(tfmem::Box<Leaf>()), "(empty)");
  EXPECT_EQ(testing::PrintToString(tfmem::Box<Leaf>(Leaf{})), "weight: 1");
  EXPECT_EQ(testing::PrintToString(tfmem::Result<Leaf>(Leaf{})), "weight: 1");
  EXPECT_EQ(testing::PrintToString(tfmem::Result<Leaf>(error)), "error: no disk");
  EXPECT_EQ(testing::PrintToString(tfmem::Result<void>()), "ok");
  EXPECT_EQ(printed(tfmem::Result<int>(7)), "7");
  EXPECT_EQ(printed(tfmem::Result<std::vector<int>>(std::vector{7})), "ok");
}

TEST(Printing, GivesTheFmtLibraryALine) {
  const std::string bytes = tfmem::encode(Leaf{}).value();
  EXPECT_EQ(tfmem::format_as(Leaf{}), "weight: 1");
  EXPECT_EQ(format_as(tfmem::view<Leaf>(bytes).value()), "weight: 1");
}

}  // namespace
}  // namespace access_test
