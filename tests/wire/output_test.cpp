// The encoder leaves one byte for a nested length, and moves the body when the length needs more.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "support/bytes.hpp"
#include "support/random.hpp"
#include "support/results.hpp"
#include "tfmem/binary.hpp"

namespace {

using support::ExactBuffer, support::payload_field, support::Random;

struct Tree {
  std::string before{};
  std::vector<Tree> children{};
  std::vector<std::uint64_t> numbers{};
};

constexpr auto tfmem_schema(tfmem::Type<Tree>) {
  return tfmem::message("Tree", tfmem::field(1, "before", &Tree::before),
                        tfmem::field(2, "children", &Tree::children),
                        tfmem::field(3, "numbers", &Tree::numbers));
}

std::string expected_bytes(const Tree& tree) {
  std::string bytes = tree.before.empty() ? "" : payload_field(1, tree.before);
  for (const Tree& child : tree.children) bytes += payload_field(2, expected_bytes(child));
  std::string run;
  for (const std::uint64_t number : tree.numbers) run += support::varint(number);
  return run.empty() ? bytes : bytes + payload_field(3, run);
}

/// Its period is odd, so that bytes in the wrong place show.
std::string text_of(std::size_t size) {
  return support::repeat("abcdefg", size / 7 + 1).substr(0, size);
}

Tree nested(Tree tree, std::size_t depth) {
  for (; depth != 0; --depth) {
    Tree parent;
    parent.children.push_back(std::move(tree));
    tree = std::move(parent);
  }
  return tree;
}

void expect_fits_exactly(const Tree& tree) {
  const std::string expected = expected_bytes(tree);
  SCOPED_TRACE(expected.size());
  ASSERT_EQ(tfmem::encoded_size(tree), expected.size());
  ExactBuffer exact(expected.size());
  ASSERT_EQ(tfmem::encode_to(tree, exact).value(), expected.size());
  ASSERT_TRUE(exact.view() == expected);
  ASSERT_EQ(support::code_of(tfmem::encode_to(tree, ExactBuffer(expected.size() - 1))),
            tfmem::ErrorCode::buffer_too_small);
}

TEST(NestedLengths, AreRightAroundEachChangeOfWidth) {
  for (const std::size_t edge : {128U, 512U, 1024U, 16384U}) {
    for (std::size_t size = edge - 20; size < edge + 3; ++size) {
      for (const std::size_t depth : {1U, 2U, 4U})
        expect_fits_exactly(nested({text_of(size)}, depth));
    }
  }
}

TEST(NestedLengths, AreRightWhereTheyTakeAFourthByte) {
  constexpr std::size_t edge = std::size_t{1} << 21;
  for (std::size_t size = edge - 10; size <= edge; ++size)
    expect_fits_exactly(nested({text_of(size)}, 2));
}

TEST(NestedLengths, AreRightAHundredLevelsDeep) {
  // Over these sizes, each change of width passes through many of the levels.
  for (const std::size_t least : {0U, 800U, 16100U}) {
    for (std::size_t size = least; size < least + 300; size += 13) {
      expect_fits_exactly(nested({text_of(size)}, 100));
    }
  }
}

TEST(NestedLengths, AreRightForAPackedRunOfLongValues) {
  for (const std::size_t count : {12U, 13U, 102U, 103U, 127U, 128U, 1638U, 1639U, 16383U, 16384U}) {
    expect_fits_exactly(nested({.numbers = std::vector<std::uint64_t>(count, UINT64_MAX)}, 3));
  }
}

Tree random_tree(int depth, Random& random) {
  constexpr std::size_t sizes[] = {0, 0, 0, 60, 110, 500, 1010, 8100, 16370};
  Tree tree{text_of(1 + sizes[random.below(std::size(sizes))] + random.below(20))};
  for (std::size_t left = depth == 0 ? 0 : random.below(4); left != 0; --left) {
    tree.children.push_back(random_tree(depth - 1, random));
  }
  if (random.one_in(3)) tree.numbers.assign(random.below(150), UINT64_MAX);
  return tree;
}

TEST(NestedLengths, AreRightWhenSiblingsWidenTheirParentAgain) {
  Random random(1);
  for (int round = 0; round < 400 && !HasFailure(); ++round)
    expect_fits_exactly(random_tree(4, random));
}

}  // namespace
