#include "tfmem/detail/analysis/order.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

namespace {

using tfmem::detail::List;

struct Item {
  std::int64_t key = 0;
  std::size_t number = 0;

  bool operator==(const Item&) const = default;
};

TEST(SortBy, AgreesWithAStableSort) {
  std::mt19937 random(5);
  for (std::size_t count = 0; count < 400; ++count) {
    // From noise alone to a rising run with a little of it.
    const auto slope = static_cast<std::int64_t>(random() % 5) - 1;
    const auto noise = 1 + random() % 50;
    List<Item> items;
    for (std::size_t i = 0; i < count; ++i) {
      items.push_back(
          {slope * static_cast<std::int64_t>(i) - static_cast<std::int64_t>(random() % noise), i});
    }
    std::vector<Item> expected(items.begin(), items.end());
    std::stable_sort(expected.begin(), expected.end(),
                     [](const Item& left, const Item& right) { return left.key < right.key; });
    tfmem::detail::sort_by(items, [](const Item& item) { return item.key; });
    ASSERT_EQ(std::vector<Item>(items.begin(), items.end()), expected) << count;
  }
}

}  // namespace
