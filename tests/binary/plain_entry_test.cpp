// The shortcuts for map entries. They are held against the values of a view, and against the errors
// of the check with which `merge_from` starts. Neither takes a shortcut.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/bytes.hpp"
#include "support/random.hpp"
#include "support/results.hpp"
#include "tfmem/binary.hpp"

namespace plain_entry {
namespace {

using support::outcome_of, support::payload_field, support::Random, support::varint_field;
using tfmem::operator==;

struct Attribute {
  std::string text{};
  std::map<std::int32_t, std::string> notes{};
};

constexpr auto tfmem_schema(tfmem::Type<Attribute>) {
  return tfmem::message("Attribute", tfmem::field(1, "text", &Attribute::text),
                        tfmem::field(2, "notes", &Attribute::notes));
}

struct Node {
  std::map<std::string, Attribute> attributes{};
  std::int64_t id = 0;
};

constexpr auto tfmem_schema(tfmem::Type<Node>) {
  return tfmem::message("Node", tfmem::field(1, "attributes", &Node::attributes),
                        tfmem::field(2, "id", &Node::id));
}

struct Counters {
  std::map<std::string_view, std::int64_t> by_name{};
};

constexpr auto tfmem_schema(tfmem::Type<Counters>) {
  return tfmem::message("Counters", tfmem::field(1, "by_name", &Counters::by_name));
}

std::string attribute(std::string_view key, std::string_view text) {
  return payload_field(1, payload_field(1, key) + payload_field(2, payload_field(1, text)));
}

/// Mostly a plain entry, and otherwise one with a part missing, moved or repeated.
std::string any_form(Random& random, const std::string& key, const std::string& value) {
  const std::string forms[] = {key, value, value + key, key + value + key, key + value + value};
  return random.one_in(12) ? forms[random.below(std::size(forms))] : key + value;
}

/// Has so few keys that one input often has just those of the one before.
std::string random_node(Random& random) {
  const std::string keys[] = {"", "T", "a key that is on the heap"};
  std::string node;
  for (std::size_t entries = 1 + random.below(3); entries != 0; --entries) {
    std::string value = payload_field(1, random.text());
    for (std::size_t notes = random.below(3); notes != 0; --notes) {
      value += payload_field(
          2, any_form(random, varint_field(1, random.below(2)), payload_field(2, random.text())));
    }
    const std::string key = payload_field(1, keys[random.below(std::size(keys))]);
    node += payload_field(1, any_form(random, key, payload_field(2, value)));
    if (random.one_in(8)) node += varint_field(2, 1);
  }
  return random.one_in(8) ? random.mutated(node) : node;
}

Node node_in(const tfmem::View<Node>& view) {
  Node node{.id = tfmem::get<&Node::id>(view)};
  for (const auto& [key, value] : tfmem::get<&Node::attributes>(view)) {
    Attribute read{.text = std::string(tfmem::get<&Attribute::text>(value))};
    for (const auto& [number, note] : tfmem::get<&Attribute::notes>(value))
      read.notes[number] = note;
    node.attributes[std::string(key)] = read;
  }
  return node;
}

TEST(PlainEntry, ANewOrUsedMapGetsTheValuesAndTheErrorOfTheScan) {
  Random random(1);
  Node used;
  for (int round = 0; round < 5000; ++round) {
    const std::string bytes = random_node(random);
    SCOPED_TRACE(support::to_hex(bytes));
    Node merged;
    const std::string expected = outcome_of(tfmem::merge_from(bytes, merged));
    const auto fresh = tfmem::decode<Node>(bytes);
    ASSERT_EQ(outcome_of(fresh), expected);
    ASSERT_EQ(outcome_of(tfmem::decode_into(bytes, used)), expected);
    ASSERT_TRUE(used == merged);
    ASSERT_TRUE(!fresh || *fresh == merged);
    ASSERT_TRUE(!fresh || *fresh == node_in(tfmem::view<Node>(bytes).value()));
  }
}

TEST(PlainEntry, TheLimitsBindAtTheSamePoint) {
  const std::string long_text(40, 'x');
  const std::string note = payload_field(2, varint_field(1, 7) + payload_field(2, long_text));
  const std::string bytes = attribute(long_text, long_text) +
                            payload_field(1, payload_field(1, "T") + payload_field(2, note));
  std::vector<tfmem::Limits> all_limits(700);
  for (std::size_t i = 0; i < all_limits.size(); ++i) all_limits[i].max_memory = i;
  for (int depth = 0; depth < 5; ++depth)
    all_limits.insert(all_limits.begin(), tfmem::Limits{.max_depth = depth});
  for (const tfmem::Limits& limits : all_limits) {
    Node merged;
    const std::string expected = outcome_of(tfmem::merge_from(bytes, merged, limits));
    Node used = tfmem::decode<Node>(bytes).value();
    ASSERT_EQ(outcome_of(tfmem::decode_into(bytes, used, limits)), expected);
    ASSERT_EQ(outcome_of(tfmem::decode<Node>(bytes, limits)), expected);
  }
  EXPECT_TRUE(tfmem::decode<Node>(bytes, all_limits.back()));
}

TEST(PlainEntry, TheSameKeysInAnotherOrderKeepTheirNodes) {
  Node node = tfmem::decode<Node>(attribute("a", "1") + attribute("b", "2")).value();
  const Attribute* const first = &node.attributes.at("a");
  tfmem::decode_into(attribute("b", "3") + attribute("a", "4"), node).value();
  EXPECT_EQ(&node.attributes.at("a"), first);
  EXPECT_EQ(first->text, "4");
  EXPECT_EQ(node.attributes.at("b").text, "3");
}

TEST(PlainEntry, TheInputMayLiveInAValueThatItReplaces) {
  Node node;
  node.attributes["b"];
  const std::string& bytes = node.attributes["a"].text = attribute("a", "1") + attribute("b", "2");
  tfmem::decode_into(bytes, node).value();
  EXPECT_EQ(node.attributes.at("a").text, "1");
  EXPECT_EQ(node.attributes.at("b").text, "2");
}

TEST(PlainEntry, ABorrowedKeyPointsIntoTheLatestInput) {
  const std::string earlier = payload_field(1, payload_field(1, "hits") + varint_field(2, 1));
  const std::string latest = payload_field(1, payload_field(1, "hits") + varint_field(2, 2));
  Counters counters = tfmem::decode<Counters>(earlier).value();
  tfmem::decode_into(latest, counters).value();
  EXPECT_EQ(counters.by_name.begin()->first.data() - latest.data(), 4);
}

}  // namespace
}  // namespace plain_entry
