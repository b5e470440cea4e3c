#pragma once

// Watches and disturbs this program's `operator new`, which operator_new.cpp replaces.

#include <cstddef>
#include <cstdint>

#include "support/time_limit.hpp"

namespace heap {

/// Null if the rules refuse the allocation, where `allocate` throws.
void* try_allocate(std::size_t size);
void* allocate(std::size_t size);
void release(void* block);
/// A guarded block is only as aligned as its size. Arrays of bytes stay exact; the rest is rounded.
std::size_t aligned(std::size_t size);

struct Rules {
  /// An allocation fails if it would make more than this many bytes live at once.
  std::size_t cap = SIZE_MAX;
  /// The one allocation that fails, counted from 0.
  std::size_t failing = SIZE_MAX;
  /// Each block ends where an unreadable page begins.
  bool guarded = false;
};

/// Applies the rules, and counts what is allocated, for as long as it lives. One at a time.
/// It also ends the program after five minutes of work, so that runaway work is a failure and not a
/// hang.
class Watch {
 public:
  explicit Watch(Rules chosen = {});
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  ~Watch();

  Rules rules;
  /// Failed ones included.
  std::size_t allocations = 0;
  /// Bytes allocated under this watch and not yet freed.
  std::size_t live = 0;

 private:
  support::TimeLimit time_limit_{300};
};

template <class Work>
std::size_t allocations_in(Work work) {
  const Watch watch;
  work();
  return watch.allocations;
}

/// What `work` returns, with no more than `cap` bytes to do it in.
template <class Work>
auto within(std::size_t cap, Work work) {
  const Watch watch({.cap = cap});
  return work();
}

}  // namespace heap
