#pragma once

// The memory behind an `Arena`: a chain of blocks, each handed out from its start to its end.

#include <cstddef>
#include <cstdint>
#include <new>
#include <utility>

#include "tfmem/core/version.hpp"
#include "tfmem/detail/core/attributes.hpp"

// With the library's assertions on, AddressSanitizer is told which parts of a block are in use.
#if defined(TFMEM_ASSERTIONS) && __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#define TFMEM_MARK_UNUSED ASAN_POISON_MEMORY_REGION
#define TFMEM_MARK_USED ASAN_UNPOISON_MEMORY_REGION
#else
#define TFMEM_MARK_UNUSED(at, size) static_cast<void>(0)
#define TFMEM_MARK_USED(at, size) static_cast<void>(0)
#endif

namespace tfmem::inline TFMEM_RELEASE::detail {

class ArenaMemory {
  struct Block;

 public:
  /// Every piece starts at a multiple of this.
  static constexpr std::size_t grain = 8;

  /// How much has been handed out. The blocks after `block` are unused.
  struct Mark {
    /// Null in the caller's buffer, or before the first block.
    Block* block = nullptr;
    char* next = nullptr;
    char* end = nullptr;
  };

  ArenaMemory() = default;
  ArenaMemory(void* buffer, std::size_t size) {
    const std::size_t skipped = padding_for(buffer, grain);
    if (size <= skipped) return;
    char* const first = static_cast<char*>(buffer) + skipped;
    now_ = start_ = {nullptr, first, first + (size - skipped) / grain * grain};
  }
  ArenaMemory(ArenaMemory&& other) noexcept { swap(other); }
  ArenaMemory& operator=(ArenaMemory other) noexcept {
    swap(other);
    return *this;
  }
  ~ArenaMemory() {
    while (first_ != nullptr) ::operator delete(std::exchange(first_, first_->later));
  }

  /// The memory of an `Arena`.
  template <class Owner>
  static ArenaMemory& of(Owner& arena) {
    return arena.memory_;
  }

  /// Requires a `size` of at least 1 and at most `PTRDIFF_MAX`.
  template <std::size_t alignment>
  [[nodiscard]] TFMEM_INLINE void* allocate(std::size_t size) {
    if constexpr (alignment > grain) {
      char* const start = static_cast<char*>(allocate<grain>(size + alignment - grain));
      return start + padding_for(start, alignment);
    } else {
      size = (size + grain - 1) / grain * grain;
      if (TFMEM_RARELY(size > room_left())) take_block(size);
      TFMEM_MARK_USED(now_.next, size);
      return std::exchange(now_.next, now_.next + size);
    }
  }

  /// Room for `count` objects, after `before` bytes. Fails as `new` does if that is too many.
  template <class T, std::size_t before = 0>
  [[nodiscard]] TFMEM_INLINE T* allocate_array(std::size_t count) {
    static_assert(before % alignof(T) == 0);
    constexpr std::size_t most = PTRDIFF_MAX;
    const std::size_t size =
        count > (most - before) / sizeof(T) ? most : before + count * sizeof(T);
    return reinterpret_cast<T*>(static_cast<char*>(allocate<alignof(T)>(size)) + before);
  }

  [[nodiscard]] Mark mark() const { return now_; }
  /// Takes back all that was handed out after `earlier`.
  void rewind(const Mark& earlier) noexcept { now_ = earlier; }
  void reset() noexcept { now_ = start_; }

  [[nodiscard]] std::size_t heap_bytes() const { return heap_bytes_; }

 private:
  /// The head of an allocation; its room follows.
  struct alignas(grain) Block {
    Block* later;
    std::size_t room;
  };

  static constexpr std::size_t least_room = 4096 - sizeof(Block);

  [[nodiscard]] std::size_t room_left() const {
    return static_cast<std::size_t>(now_.end - now_.next);
  }

  static std::size_t padding_for(const void* address, std::size_t alignment) {
    return (0 - reinterpret_cast<std::uintptr_t>(address)) % alignment;
  }

  /// Goes on in the first unused block that has room for `size`, or else in a new one. It becomes
  /// the next in the chain, so that the same requests after a `reset` need no new block.
  TFMEM_NOINLINE void take_block(std::size_t size) {
    Block*& unused = now_.block != nullptr ? now_.block->later : first_;
    Block** link = &unused;
    while (*link != nullptr && (*link)->room < size) link = &(*link)->later;
    Block* const block = *link != nullptr ? std::exchange(*link, (*link)->later) : new_block(size);
    block->later = std::exchange(unused, block);
    char* const first = reinterpret_cast<char*>(block + 1);
    TFMEM_MARK_UNUSED(first, block->room);
    now_ = {block, first, first + block->room};
  }

  /// At least doubles the memory, so that there are few blocks.
  Block* new_block(std::size_t size) {
    std::size_t room = heap_bytes_ > least_room ? heap_bytes_ : least_room;
    if (size > room) room = size;
    auto* const block = ::new (::operator new(sizeof(Block) + room)) Block{nullptr, room};
    heap_bytes_ += sizeof(Block) + room;
    return block;
  }

  void swap(ArenaMemory& other) noexcept {
    std::swap(now_, other.now_);
    std::swap(start_, other.start_);
    std::swap(first_, other.first_);
    std::swap(heap_bytes_, other.heap_bytes_);
  }

  Mark now_;
  Mark start_;
  Block* first_ = nullptr;
  std::size_t heap_bytes_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
