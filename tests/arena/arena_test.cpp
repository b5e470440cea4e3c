// The memory that an arena hands out.

#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "support/random.hpp"
#include "tfmem/schema.hpp"

namespace arena_memory {
namespace {

struct alignas(64) Aligned {
  int value = 5;
};

TEST(Arena, StartsOnTheCallersBufferAndGoesOnToTheHeap) {
  std::array<char, 100> buffer{};
  tfmem::Arena arena(std::span<char>{buffer}.subspan(1));
  const std::span<std::int64_t> first = arena.make_list<std::int64_t>(10);
  EXPECT_TRUE(tfmem::detail::contains(buffer, &first.back()));
  EXPECT_EQ(arena.heap_bytes(), 0);
  EXPECT_FALSE(tfmem::detail::contains(buffer, arena.make_list<std::int64_t>(10).data()));
  EXPECT_GT(arena.heap_bytes(), 0);
  arena.reset();
  EXPECT_EQ(arena.make_list<std::int64_t>(10).data(), first.data());
}

TEST(Arena, GivesPiecesThatAreAlignedAndApart) {
  tfmem::Arena arena;
  const std::string_view text = arena.copy("abc");
  const Aligned* const aligned = arena.make<Aligned>();
  const std::span<int> zeros = arena.make_list<int>(5000);
  EXPECT_EQ(reinterpret_cast<std::uintptr_t>(aligned) % 64, 0);
  EXPECT_EQ(zeros.front() | zeros.back(), 0);
  EXPECT_EQ(aligned->value, 5);
  EXPECT_EQ(text, "abc");
  EXPECT_TRUE(arena.make_list<int>(0).empty());
  EXPECT_EQ(arena.copy({}), "");
}

TEST(Arena, NeedsNoMoreMemoryForTheSameWorkAfterAReset) {
  tfmem::Arena arena;
  for (std::uint64_t seed = 1; seed != 50; ++seed) {
    const auto work = [&] {
      arena.reset();
      support::Random random(seed);
      for (int piece = 0; piece != 30; ++piece)
        ASSERT_EQ(arena.make_list<char>(1 + random.below(8U << random.below(14))).back(), 0);
    };
    work();
    const std::size_t taken = arena.heap_bytes();
    work();
    ASSERT_EQ(arena.heap_bytes(), taken);
  }
  EXPECT_LT(arena.heap_bytes(), 2 << 20);
}

TEST(Arena, KeepsItsContentWhenItIsMoved) {
  tfmem::Arena arena;
  const std::string_view text = arena.copy("kept");
  tfmem::Arena other = std::move(arena);
  arena = tfmem::Arena();
  EXPECT_EQ(other.copy("next"), "next");
  EXPECT_EQ(text, "kept");
}

}  // namespace
}  // namespace arena_memory
