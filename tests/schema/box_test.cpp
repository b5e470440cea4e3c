#include "tfmem/schema/box.hpp"

#include <gtest/gtest.h>

#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace {

using tfmem::Box;

TEST(Box, IsEmptyUntilItIsGivenAValue) {
  Box<std::string> box;
  EXPECT_FALSE(box);
  EXPECT_TRUE(box == std::nullopt);
  EXPECT_EQ(box.value_or("fallback"), "fallback");
  EXPECT_THROW(static_cast<void>(box.value()), std::bad_optional_access);
  box.emplace("held") += '!';
  EXPECT_EQ(box.value(), "held!");
  EXPECT_EQ(box.value_or("fallback"), "held!");
  box.reset();
  EXPECT_FALSE(box.has_value());
}

TEST(Box, ThatIsEmptyReadsAsADefaultValueAndIsFilledByAWrite) {
  Box<std::string> box;
  EXPECT_EQ(*std::as_const(box), "");
  EXPECT_FALSE(box);
  box->append("held");
  EXPECT_EQ(box.value(), "held");
  EXPECT_EQ(*Box<std::string>(), "");
}

TEST(Box, EmplacesAsAnOptionalDoes) {
  Box<std::vector<int>> box;
  EXPECT_EQ(box.emplace(3U, 7), (std::vector<int>{7, 7, 7}));
}

TEST(Box, CopiesAreDeepAndComparedByValue) {
  const Box<int> original = 1;
  Box<int> copy = original;
  EXPECT_TRUE(copy == original);
  *copy = 2;
  EXPECT_TRUE(original == 1);
  EXPECT_FALSE(copy == original);
  EXPECT_FALSE(copy == Box<int>());
  copy = std::nullopt;
  EXPECT_TRUE(copy == Box<int>());
}

TEST(Box, MovingHandsOverTheSameValue) {
  Box<int> source = 1;
  const int* const address = &*source;
  const Box<int> target = std::move(source);
  EXPECT_EQ(&*target, address);
  EXPECT_FALSE(source);  // NOLINT(bugprone-use-after-move)
}

TEST(Box, CanBeAssignedFromInsideItself) {
  struct Link {
    int value = 0;
    Box<Link> next{};
  };
  Box<Link> list = Link{1, Link{2, Link{3, Link{4}}}};
  list = list->next;
  EXPECT_EQ(list->value, 2);
  list = std::move(list->next);
  EXPECT_EQ(list->value, 3);
  list.emplace(*list->next);
  EXPECT_EQ(list->value, 4);
}

}  // namespace
