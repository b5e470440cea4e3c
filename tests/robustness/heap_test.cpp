// The heap behind operator_new.cpp, and the proof that it does what the other tests rely on.

#include "robustness/heap.hpp"

#include <gtest/gtest.h>

#include <cstdlib>
#include <cstring>
#include <ctime>
#include <new>

#include "support/bytes.hpp"
#include "support/system.hpp"

namespace heap {
namespace {

Watch* current = nullptr;
std::size_t watches = 0;

/// Stands just before each block.
struct alignas(std::max_align_t) Header {
  std::size_t size = 0;
  /// The number of the watch that counts it, or 0.
  std::size_t watch = 0;
  char* start = nullptr;
  /// 0 for a block from `malloc`.
  std::size_t mapped_size = 0;
};

char* map_before_guard(Header& header) {
  const std::size_t page = support::page_size();
  const std::size_t usable = (sizeof header + header.size + page - 1) / page * page;
  header.mapped_size = usable + page;
  header.start = support::reserve_pages(header.mapped_size);
  support::open_pages(header.start, usable);
  return header.start + usable - header.size;
}

}  // namespace

void* try_allocate(std::size_t size) {
  Header header{.size = size};
  if (current != nullptr) {
    const bool chosen = current->allocations++ == current->rules.failing;
    if (chosen || size > current->rules.cap - current->live) return nullptr;
    current->live += size;
    header.watch = watches;
  }
  char* block = nullptr;
  if (current != nullptr && current->rules.guarded) {
    block = map_before_guard(header);
  } else {
    header.start = static_cast<char*>(std::malloc(sizeof header + size));
    if (header.start == nullptr) std::abort();
    block = header.start + sizeof header;
  }
  std::memcpy(block - sizeof header, &header, sizeof header);
  return block;
}

void* allocate(std::size_t size) {
  void* const block = try_allocate(size);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

std::size_t aligned(std::size_t size) {
  return current != nullptr && current->rules.guarded ? (size + 7) / 8 * 8 : size;
}

// Inlined, it would look to GCC like a read before the start of an object.
[[gnu::noinline]] void release(void* block) {
  if (block == nullptr) return;
  Header header;
  std::memcpy(&header, static_cast<char*>(block) - sizeof header, sizeof header);
  if (current != nullptr && header.watch == watches) current->live -= header.size;
  if (header.mapped_size != 0) {
    support::release_pages(header.start, header.mapped_size);
  } else {
    std::free(header.start);
  }
}

Watch::Watch(Rules chosen) : rules(chosen) {
  ++watches;
  current = this;
}

Watch::~Watch() { current = nullptr; }

}  // namespace heap

namespace {

TEST(Heap, CountsCapsAndFailsAllocations) {
  const auto succeeds = [](std::size_t size) {
    void* const block = ::operator new(size, std::nothrow);
    ::operator delete(block);
    return block != nullptr;
  };
  heap::Watch watch({.cap = 150, .failing = 3});
  void* const kept = ::operator new(100);
  EXPECT_EQ(watch.live, 100U);
  EXPECT_TRUE(succeeds(50));
  EXPECT_FALSE(succeeds(51));
  ::operator delete(kept);
  EXPECT_FALSE(succeeds(1));
  EXPECT_TRUE(succeeds(150));
  EXPECT_EQ(watch.allocations, 5U);
  EXPECT_EQ(watch.live, 0U);
}

char byte_after_guarded_block() {
  const heap::Watch watch({.guarded = true});
  const support::ExactBuffer buffer(13);
  const volatile char* const volatile end = buffer.data() + buffer.size();
  return *end;
}

void work_past_a_time_limit() {
  const support::TimeLimit limit(1);
  const std::clock_t start = std::clock();
  // Long enough for the limit under an emulator too.
  while (std::clock() - start < 30 * CLOCKS_PER_SEC) {
  }
}

TEST(HeapDeathTest, WorkPastATimeLimitIsFatal) {
  EXPECT_EXIT(work_past_a_time_limit(), support::ran_out_of_time, "");
}

TEST(HeapDeathTest, ReadingOneBytePastAGuardedBlockIsFatal) {
  EXPECT_DEATH(byte_after_guarded_block(), "");
}

}  // namespace
