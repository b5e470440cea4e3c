#pragma once

#include <cstddef>
#include <new>
#include <span>
#include <string_view>
#include <type_traits>

#include "tfmem/core/bytes.hpp"
#include "tfmem/detail/core/arena_memory.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/byte_ranges.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Memory for the lists, maps, boxes and unknown fields of messages that own nothing. It is handed
/// out piece by piece, and taken back all at once. No destructor runs, and only one thread at a
/// time may use an arena. Moving one leaves its messages where they are.
class Arena {
 public:
  /// Allocates nothing until it is used.
  Arena() = default;

  /// Starts on `buffer`, which must outlive it, and goes on to the heap once that is full. Sorting
  /// a decoded map of more than 16 entries briefly takes a few times the map's own room.
  template <ByteBuffer Buffer>
    requires detail::outlives_call<Buffer>
  explicit Arena(Buffer&& buffer) : memory_(std::data(buffer), std::size(buffer)) {}

  /// Ends all that is in the arena, and keeps the memory for what comes next.
  void reset() noexcept { memory_.reset(); }

  /// How much the arena has taken from the heap, whether it is in use or not.
  [[nodiscard]] std::size_t heap_bytes() const noexcept { return memory_.heap_bytes(); }

  /// A copy of `value`, for a `BorrowedBox`.
  template <class T>
      [[nodiscard]] T* make(const T& value = T{}) & TFMEM_LIFETIME_BOUND {
    return ::new (room_for<T>(1)) T(value);
  }

  /// A list of `count` elements that are each `T{}`.
  template <class T>
      [[nodiscard]] std::span<T> make_list(std::size_t count) & TFMEM_LIFETIME_BOUND {
    T* const first = room_for<T>(count);
    for (std::size_t i = 0; i != count; ++i) ::new (first + i) T{};
    return {first, count};
  }

  /// A copy of `text`, for a string that has to outlive its source.
  [[nodiscard]] std::string_view copy(std::string_view text) & TFMEM_LIFETIME_BOUND {
    char* const first = room_for<char>(text.size());
    return {first, text.copy(first, text.size())};
  }

 private:
  friend class detail::ArenaMemory;

  template <class T>
  T* room_for(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T>,
                  "tfmem: an arena runs no destructor, so what it holds must own nothing");
    return count == 0 ? nullptr : memory_.allocate_array<T>(count);
  }

  detail::ArenaMemory memory_;
};

}  // namespace tfmem::inline TFMEM_RELEASE
