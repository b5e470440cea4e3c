#pragma once

// Growing a list or a map in an arena, while it is decoded.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <span>

#include "tfmem/detail/binary/read_values.hpp"
#include "tfmem/detail/core/arena_memory.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/new_value.hpp"
#include "tfmem/detail/wire/input.hpp"
#include "tfmem/schema/borrowed_map.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct MapEntries {
  template <class Map>
  TFMEM_INLINE static Map as_map(typename Map::value_type* entries, std::size_t size) {
    return Map(entries, size);
  }
};

/// Gives a span or a `BorrowedMap` the calls of a vector, for as long as this lives. A member has
/// no place for a capacity, so that stands in the arena, just before the elements.
template <class Member>
class ArenaList {
 public:
  using value_type = typename Member::value_type;

  /// The first `kept` elements must be ones that this decode put there. Any others are dropped.
  TFMEM_INLINE ArenaList(Member& member, std::size_t kept, ArenaMemory& arena)
      : member_(member), arena_(arena), size_(kept) {
    if (kept == 0) return;
    // The elements lie in the arena, so they can be changed even if the span says `const`.
    data_ = const_cast<value_type*>(&*member.begin());
    std::memcpy(&capacity_, reinterpret_cast<const char*>(data_) - sizeof capacity_,
                sizeof capacity_);
  }
  ArenaList(const ArenaList&) = delete;
  ArenaList& operator=(const ArenaList&) = delete;

  TFMEM_INLINE ~ArenaList() {
    if constexpr (MemberTraits<Member>::shape == Shape::map) {
      member_ = MapEntries::as_map<Member>(data_, size_);
    } else {
      member_ = Member(data_, size_);
    }
  }

  [[nodiscard]] value_type* data() const { return data_; }
  [[nodiscard]] value_type& operator[](std::size_t index) const { return data_[index]; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t capacity() const { return capacity_; }

  /// Requires at least `size()`, and more than 0.
  TFMEM_INLINE void reserve(std::size_t room) {
    constexpr std::size_t head =
        alignof(value_type) > sizeof room ? alignof(value_type) : sizeof room;
    auto* const larger = arena_.allocate_array<value_type, head>(room);
    std::memcpy(reinterpret_cast<char*>(larger) - sizeof room, &room, sizeof room);
    for (std::size_t i = 0; TFMEM_RARELY(i != size_); ++i) ::new (larger + i) value_type(data_[i]);
    data_ = larger;
    capacity_ = room;
  }

  // These require room.

  /// Any new elements are yet to be written.
  void resize(std::size_t size) { size_ = size; }

  template <class Source>
  TFMEM_INLINE value_type& push_back(Source source) {
    return *::new (data_ + size_++) value_type(source);
  }

 private:
  Member& member_;
  ArenaMemory& arena_;
  value_type* data_ = nullptr;
  std::size_t size_;
  std::size_t capacity_ = 0;
};

template <class Member>
TFMEM_INLINE void keep_first(ArenaList<Member>& list, std::size_t count) {
  list.resize(count);
}

/// Makes room in a full list for the run of elements that `reader` is at.
template <class Member, class R>
TFMEM_INLINE bool make_room(ArenaList<Member>& list, const R& reader, std::uint32_t tag) {
  if (list.size() != list.capacity()) return true;
  const std::size_t more =
      room_to_make(reader.at, reader.end, reader.input, tag, sizeof(typename Member::value_type));
  if (more != 0) list.reserve(grown_capacity(list.size(), more));
  return more != 0;
}

/// A vector as it is, or a span as an `ArenaList`.
template <class List>
TFMEM_INLINE decltype(auto) growable(List& list, [[maybe_unused]] std::size_t kept,
                                     [[maybe_unused]] const Input& input) {
  if constexpr (MemberTraits<List>::borrowed) {
    return ArenaList<List>(list, kept, input.arena());
  } else {
    return list;
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
