// A `Box` that is selected in a oneof is present, whether or not it has been given a value.

#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <variant>

#include "tfmem/binary.hpp"
#include "tfmem/json.hpp"
#include "tfmem/reflection.hpp"
#include "tfmem/text.hpp"

namespace boxed_alternative {
namespace {

using tfmem::Box;
using tfmem::operator==,
    tfmem::operator<<;  // NOLINT(misc-unused-using-decls): templates find them.

struct Node {
  /// Not zero, which tells `Node{}` from a blank message.
  std::int32_t weight = 3;
  std::variant<std::monostate, std::int32_t, Box<Node>> content{};
};

constexpr auto tfmem_schema(tfmem::Type<Node>) {
  using tfmem::alternative;
  return tfmem::message(
      "Node", tfmem::field(1, "weight", &Node::weight),
      tfmem::oneof("content", &Node::content, alternative(2, "leaf"), alternative(3, "child")));
}

Node with_empty_box() {
  Node node{.weight = 0};
  node.content.emplace<Box<Node>>();
  return node;
}

Node with_child(std::int32_t weight) { return {.weight = 0, .content = Node{.weight = weight}}; }

TEST(BoxedAlternative, CanBeWrittenThroughAsSoonAsItIsSelected) {
  Node node{.weight = 0};
  node.content.emplace<Box<Node>>()->weight = 1;
  EXPECT_EQ(node, with_child(1));
}

TEST(BoxedAlternative, ThatIsEmptyEqualsOneWithADefaultMessage) {
  const Node node = with_empty_box();
  EXPECT_TRUE(tfmem::has<"child">(node));
  EXPECT_EQ(tfmem::get<"child">(node).weight, 3);
  EXPECT_EQ(node, with_child(3));
  EXPECT_EQ(std::hash<Node>{}(node), std::hash<Node>{}(with_child(3)));
  EXPECT_NE(node, Node{.weight = 0});
}

TEST(BoxedAlternative, ThatIsEmptyIsWrittenInEveryFormat) {
  const Node node = with_empty_box();
  EXPECT_EQ(tfmem::encode(node).value(), "\x1a\x02\x08\x03");
  EXPECT_EQ(tfmem::encoded_size(node), 4U);
  EXPECT_EQ(tfmem::to_json(node).value(), R"({"child":{"weight":3}})");
  EXPECT_EQ(tfmem::to_text(node, {.single_line = true}), "child { weight: 3 }");
  EXPECT_EQ(testing::PrintToString(node), "child { weight: 3 }");
}

TEST(BoxedAlternative, ThatIsEmptyMergesAndIsDecodedOver) {
  Node leaf{.weight = 0, .content = 5};
  tfmem::merge(with_empty_box(), leaf);
  EXPECT_EQ(leaf, with_child(3));

  const std::string_view blank_child("\x1a\x00", 2);
  Node merged = with_empty_box();
  tfmem::merge(with_child(0), merged);
  EXPECT_EQ(merged, with_child(3));
  merged = with_empty_box();
  tfmem::merge_from(blank_child, merged).value();
  EXPECT_EQ(merged, with_child(3));
  Node replaced = with_empty_box();
  tfmem::decode_into(blank_child, replaced).value();
  EXPECT_EQ(replaced, with_child(0));
}

TEST(BoxedAlternative, ThatIsEmptyIsReadAndEditedByReflection) {
  Node node = with_empty_box();
  const tfmem::MessageRef fields(node);
  EXPECT_TRUE(fields.has("child").value());
  EXPECT_EQ(fields.get<tfmem::MessageView>("child")->get<std::int32_t>("weight").value(), 3);
  const tfmem::MessageRef child = fields.edit("child").value();
  EXPECT_EQ(node, with_child(3));
  child.set("weight", 9).value();
  EXPECT_EQ(node, with_child(9));
  EXPECT_EQ(with_empty_box(), with_child(3));
}

}  // namespace
}  // namespace boxed_alternative
