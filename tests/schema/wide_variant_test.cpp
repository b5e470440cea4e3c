// `WideVariant` on its own, and as the oneof of a message.

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include "support/bytes.hpp"
#include "support/random.hpp"
#include "support/results.hpp"
#include "support/samples.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/json.hpp"
#include "tfmem/reflection.hpp"
#include "tfmem/text.hpp"
#include "tfmem/view.hpp"

namespace wide_variant {
namespace {

using tfmem::operator==,
    tfmem::operator<<;  // NOLINT(misc-unused-using-decls): templates find them.

struct Node {
  struct Kinds : tfmem::Alternatives<std::string, Node, std::int32_t, std::int32_t> {};
  tfmem::WideVariant<Kinds> kind{};
  std::int32_t weight = 0;
};

// The indexes are not in number order, and another field lies among the alternatives.
template <class T>
constexpr auto fields_of_node() {
  using tfmem::alternative;
  return tfmem::message(
      "Node", tfmem::field(3, "weight", &T::weight),
      tfmem::oneof("kind", &T::kind, alternative(4, "text"), alternative(2, "child"),
                   alternative(1, "left"), alternative(5, "right")));
}

constexpr auto tfmem_schema(tfmem::Type<Node>) { return fields_of_node<Node>(); }

using Kind = decltype(Node::kind);
static_assert(std::is_nothrow_move_constructible_v<Kind> &&
              std::is_nothrow_move_assignable_v<Kind>);

Node with_text(const std::string& text) { return {.kind = Kind(std::in_place_index<1>, text)}; }
Node around(const Node& child) { return {.kind = Kind(std::in_place_index<2>, child)}; }

TEST(WideVariant, HoldsOneValueAtItsIndex) {
  Kind kind;
  EXPECT_EQ(kind.index(), 0U);
  EXPECT_NE(kind.get_if<0>(), nullptr);
  kind.emplace<4>(7) += 1;
  EXPECT_EQ(kind.index(), 4U);
  EXPECT_EQ(*std::as_const(kind).get_if<4>(), 8);
  EXPECT_EQ(kind.get_if<3>(), nullptr);
  EXPECT_EQ(kind.get_if<0>(), nullptr);
  kind.emplace<0>();
  EXPECT_EQ(kind, Kind());
}

TEST(WideVariant, ComparesTheIndexAndTheValue) {
  const Kind seven(std::in_place_index<3>, 7);
  EXPECT_EQ(seven, Kind(std::in_place_index<3>, 7));
  EXPECT_NE(seven, Kind(std::in_place_index<3>, 8));
  EXPECT_NE(seven, Kind(std::in_place_index<4>, 7));
  EXPECT_NE(seven, Kind());
}

TEST(WideVariant, CopiesDeeplyAndIsEmptyAfterAMove) {
  Kind first = around(with_text("a")).kind;
  const Kind copy = first;
  *first.get_if<2>() = with_text("b");
  EXPECT_EQ(*copy.get_if<2>(), with_text("a"));
  const Kind moved = std::move(first);
  EXPECT_EQ(*moved.get_if<2>(), with_text("b"));
  EXPECT_EQ(first.index(), 0U);  // NOLINT(bugprone-use-after-move)
}

TEST(WideVariant, TakesAPartOfItsOwnValue) {
  const std::string text(40, 'x');
  Node node = around(around(around(with_text(text))));
  node.kind = node.kind.get_if<2>()->kind;
  node.kind = std::move(node.kind.get_if<2>()->kind);
  EXPECT_EQ(node, around(with_text(text)));
  node.kind.emplace<1>(*node.kind.get_if<2>()->kind.get_if<1>());
  EXPECT_EQ(node, with_text(text));
}

TEST(WideVariant, KeepsItsValueIfAChangeThrows) {
  Node node = with_text("a");
  EXPECT_THROW(node.kind.emplace<1>(std::string("b"), 2U), std::out_of_range);
  EXPECT_EQ(node, with_text("a"));
}

TEST(WideVariant, VisitsItsValue) {
  Node node = with_text("a");
  node.kind.visit([]<class T>(T& value) {
    if constexpr (std::is_same_v<T, std::string>) value += "b";
  });
  EXPECT_EQ(node, with_text("ab"));
  const auto is_empty = []<class T>(T&) { return std::is_same_v<T, const std::monostate>; };
  const Kind empty;
  EXPECT_TRUE(empty.visit(is_empty));
  EXPECT_FALSE(std::as_const(node).kind.visit(is_empty));
}

TEST(WideOneof, IsReachedByName) {
  Node node;
  EXPECT_EQ(tfmem::which<"kind">(node), tfmem::no_case);
  tfmem::set<"right">(node, 0);
  EXPECT_EQ(tfmem::which<"kind">(node), (tfmem::case_of<Node, "right">));
  EXPECT_FALSE(tfmem::has<"left">(node));
  tfmem::set<"text">(tfmem::ensure<"child">(node), "a");
  EXPECT_EQ(tfmem::get<"text">(tfmem::get<"child">(node)), "a");
  EXPECT_EQ(std::hash<Node>{}(node), std::hash<Node>{}(around(with_text("a"))));
  tfmem::clear(node);
  EXPECT_EQ(node.kind.index(), 0U);
}

TEST(WideOneof, MergesTheSameAlternativeAndReplacesAnother) {
  Node node = around({.weight = 1});
  tfmem::merge(around(with_text("a")), node);
  EXPECT_EQ(testing::PrintToString(node), R"(child { weight: 1 text: "a" })");
  tfmem::merge(*node.kind.get_if<2>(), node);
  EXPECT_EQ(testing::PrintToString(node), R"(weight: 1 text: "a")");
}

TEST(WideOneof, GoesThroughEveryFormat) {
  const Node node = around(with_text("z"));
  EXPECT_EQ(tfmem::encode(node).value(), "\x12\x03\x22\x01z");
  EXPECT_EQ(tfmem::decode<Node>(std::string("\x08\x01\x12\x03\x22\x01z")).value(), node);
  const std::string json = R"({"child":{"text":"z"}})";
  EXPECT_EQ(tfmem::to_json(node).value(), json);
  EXPECT_EQ(tfmem::from_json<Node>(json).value(), node);
  const std::string text = R"(child { text: "z" })";
  EXPECT_EQ(tfmem::to_text(node, {.single_line = true}), text);
  EXPECT_EQ(tfmem::from_text<Node>(text).value(), node);
}

TEST(WideOneof, IsEditedByReflection) {
  Node node = with_text("a");
  const tfmem::MessageRef fields(node);
  EXPECT_EQ(fields.get<std::string_view>("text").value(), "a");
  fields.edit("child")->set("weight", 9).value();
  EXPECT_EQ(node, around({.weight = 9}));
  fields.clear("left").value();
  EXPECT_TRUE(fields.has("child").value());
  fields.clear("child").value();
  EXPECT_EQ(node, Node{});
}

TEST(WideOneof, IsViewed) {
  const std::string bytes = tfmem::encode(around(with_text("a"))).value();
  const auto view = tfmem::view<Node>(bytes).value();
  EXPECT_EQ(tfmem::which<"kind">(view), 2U);
  const auto kind = tfmem::get<&Node::kind>(view);
  ASSERT_EQ(kind.index(), 2U);
  EXPECT_EQ(tfmem::get<"text">(*kind.get_if<2>()), "a");
  EXPECT_EQ(tfmem::get<&Node::kind>(tfmem::View<Node>()).index(), 0U);
}

TEST(WideOneof, CountsItsValueAgainstTheMemoryLimit) {
  const std::string bytes = tfmem::encode(around({})).value();
  EXPECT_TRUE(tfmem::decode<Node>(bytes, {.max_memory = sizeof(Node)}));
  EXPECT_EQ(tfmem::decode<Node>(bytes, {.max_memory = sizeof(Node) - 1}).error().code,
            tfmem::ErrorCode::memory_limit);
}

TEST(WideOneof, IsNotDecodedOverTheInput) {
  Node node = around(with_text("\x08\x01"));
  const std::string& input = *node.kind.get_if<2>()->kind.get_if<1>();
  tfmem::merge_from(input, node).value();
  EXPECT_EQ(tfmem::get<"left">(node), 1);
  node = with_text("\x08\x01");
  tfmem::decode_into(*node.kind.get_if<1>(), node).value();
  EXPECT_EQ(tfmem::get<"left">(node), 1);
}

/// `Node`, with the usual member for its oneof.
struct Narrow {
  std::variant<std::monostate, std::string, tfmem::Box<Narrow>, std::int32_t, std::int32_t> kind{};
  std::int32_t weight = 0;
};

constexpr auto tfmem_schema(tfmem::Type<Narrow>) { return fields_of_node<Narrow>(); }

TEST(WideOneof, HasTheBytesAndTheErrorsOfAStdVariant) {
  using support::outcome_of;
  support::Random random(1);
  const auto random_bytes = [&random] {
    return tfmem::encode(support::random_message<Narrow>(random)).value();
  };
  Node wide;
  Narrow narrow;
  for (int round = 0; round < 3000; ++round) {
    const std::string two = random_bytes() + random_bytes();
    const std::string bytes = random.one_in(2) ? two : random.mutated(two);
    const tfmem::Limits limits{.max_depth = static_cast<int>(random.below(4))};
    SCOPED_TRACE(support::to_hex(bytes));
    ASSERT_EQ(outcome_of(tfmem::decode_into(bytes, wide, limits)),
              outcome_of(tfmem::decode_into(bytes, narrow, limits)));
    const std::string expected = tfmem::encode(narrow).value();
    ASSERT_EQ(tfmem::encode(wide).value(), expected);
    ASSERT_EQ(tfmem::encoded_size(wide), expected.size());
    std::string buffer(random.below(expected.size() + 1), ' ');
    ASSERT_EQ(outcome_of(tfmem::encode_to(wide, buffer)),
              outcome_of(tfmem::encode_to(narrow, buffer)));
  }
}

}  // namespace
}  // namespace wide_variant
