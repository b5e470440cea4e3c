#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>
#include <utility>

#include "tfmem/detail/core/arena_memory.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/wire/raw_field.hpp"
#include "tfmem/detail/wire/varint.hpp"
#include "tfmem/schema/unknown_field.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Field numbers from this one on share a `payload_bit`.
inline constexpr std::uint32_t first_shared_number = 63;

constexpr std::uint64_t payload_bit(std::uint32_t number) {
  return std::uint64_t{1} << (number < first_shared_number ? number : first_shared_number);
}

/// A pointer to a message's encoded unknown fields, which lie in one block. A call that adds to
/// them takes the arena of that block, or null if it is on the heap.
class UnknownBytes {
 public:
  /// What an `UnknownFields` or a `BorrowedUnknownFields` is made of.
  template <class Fields>
  static auto& of(Fields& fields) {
    return fields.store_;
  }

  [[nodiscard]] bool is_allocated() const noexcept { return block_ != nullptr; }
  [[nodiscard]] bool empty() const noexcept { return block_ == nullptr || block_->size == 0; }
  [[nodiscard]] std::string_view bytes() const noexcept {
    return block_ != nullptr ? std::string_view(block_->data(), block_->size) : std::string_view();
  }
  [[nodiscard]] std::size_t capacity() const { return block_ != nullptr ? block_->capacity : 0; }

  [[nodiscard]] UnknownFieldRange fields() const { return UnknownFieldRange(bytes()); }

  /// How deep the groups nest, which counts against the depth limit when they are written.
  [[nodiscard]] int depth() const { return block_ != nullptr ? block_->depth : 0; }

  /// The `payload_bit` of each length-delimited field outside a group, which spares the encoder a
  /// search. Requires `!empty()`.
  [[nodiscard]] std::uint64_t payload_bits() const { return block_->payload_bits; }

  /// Appends a token that lies inside `depth` groups.
  void push(const Token& token, ArenaMemory* arena = nullptr, int depth = 0) {
    char spare[2 * max_varint_size];
    // Most tokens are written where they will stay.
    const bool has_room =
        depth == 0 && capacity() - bytes().size() >= sizeof spare + token.payload.size();
    char* const head = has_room ? block_->data() + block_->size : spare;
    char* at = put_varint_exactly(head, token.tag);
    const WireType type = wire_type_of(token.tag);
    if (type == WireType::length_delimited) {
      at = put_varint_exactly(at, token.payload.size());
    } else if (type != WireType::start_group && type != WireType::end_group) {
      at = put_number(at, type, token.value);
    }
    if (has_room) {
      block_->size +=
          static_cast<std::size_t>(at - head) + token.payload.copy(at, token.payload.size());
    } else {
      push_bytes({head, at}, token.payload, depth, arena);
    }
    if (type == WireType::length_delimited && depth == 0) {
      block_->payload_bits |= payload_bit(number_of(token.tag));
    }
  }

  /// Appends the field that `read_raw_field` finds: all of it or, on any failure, none of it.
  const char* read(std::uint32_t tag, const char* start, const char* at, const char* end,
                   Input& input, ArenaMemory* arena = nullptr) {
    struct Undo {
      UnknownBytes& store;
      std::size_t size;
      const char* next = nullptr;
      ~Undo() {
        if (next == nullptr && store.block_ != nullptr) store.block_->size = size;
      }
    } undo{*this, bytes().size()};
    undo.next = read_raw_field(tag, start, at, end, input, [&](const Token& token, int groups) {
      // The caller charges for the whole field, but one that it cannot afford must not be held.
      if (bytes().size() - undo.size + token.payload.size() > input.memory_left()) {
        return input.fail(ErrorCode::memory_limit, start);
      }
      push(token, arena, groups);
      return true;
    });
    return undo.next;
  }

 protected:
  /// The head of an allocation; the bytes follow it.
  struct Block {
    std::size_t capacity = 0;
    std::size_t size = 0;
    int depth = 0;
    std::uint64_t payload_bits = 0;

    char* data() { return reinterpret_cast<char*>(this + 1); }
  };

  static void release(Block* block) noexcept {
    if (TFMEM_RARELY(block != nullptr)) ::operator delete(block);
  }

  /// `body` may lie in this object's own block.
  TFMEM_NOINLINE void push_bytes(std::string_view head, std::string_view body, int depth,
                                 ArenaMemory* arena) {
    const std::string_view before = bytes();
    const std::size_t size = before.size() + head.size() + body.size();
    Block* outgrown = nullptr;
    if (block_ == nullptr || size > block_->capacity) {
      const std::size_t capacity = size + (before.size() < 32 ? 32 : before.size());
      void* const room = arena != nullptr
                             ? arena->allocate<alignof(Block)>(sizeof(Block) + capacity)
                             : ::operator new(sizeof(Block) + capacity);
      auto* const larger = ::new (room) Block(block_ != nullptr ? *block_ : Block{});
      larger->capacity = capacity;
      before.copy(larger->data(), before.size());
      outgrown = std::exchange(block_, larger);
    }
    head.copy(block_->data() + before.size(), head.size());
    body.copy(block_->data() + before.size() + head.size(), body.size());
    block_->size = size;
    if (depth > block_->depth) block_->depth = depth;
    if (arena == nullptr) release(outgrown);
  }

  Block* block_ = nullptr;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
