#pragma once

#include <cstddef>
#include <cstdint>
#include <new>
#include <string_view>
#include <utility>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/wire/raw_field.hpp"
#include "tfmem/detail/wire/varint.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Field numbers from this one on share a `payload_bit`.
inline constexpr std::uint32_t first_shared_number = 63;

constexpr std::uint64_t payload_bit(std::uint32_t number) {
  return std::uint64_t{1} << (number < first_shared_number ? number : first_shared_number);
}

/// The encoded fields behind an `UnknownFields`, in one allocation.
class UnknownStore {
 public:
  constexpr UnknownStore() noexcept = default;
  UnknownStore(const UnknownStore& other) { append(other); }
  UnknownStore(UnknownStore&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  UnknownStore& operator=(const UnknownStore& other) {
    if (this != &other) {
      clear();
      append(other);
    }
    return *this;
  }
  UnknownStore& operator=(UnknownStore&& other) noexcept {
    release(std::exchange(block_, std::exchange(other.block_, nullptr)));
    return *this;
  }
  ~UnknownStore() { release(block_); }

  /// The store of an `UnknownFields`.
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

  /// How deep the groups nest, which counts against the depth limit when they are written.
  [[nodiscard]] int depth() const { return block_ != nullptr ? block_->depth : 0; }

  /// The `payload_bit` of each length-delimited field outside a group, which spares the encoder a
  /// search. Requires `!empty()`.
  [[nodiscard]] std::uint64_t payload_bits() const { return block_->payload_bits; }

  void clear() noexcept {
    if (block_ != nullptr) *block_ = {.capacity = block_->capacity};
  }

  void append(const UnknownStore& other) {
    if (other.empty()) return;
    push_bytes({}, other.bytes(), other.depth());
    block_->payload_bits |= other.block_->payload_bits;
  }

  /// Appends a token that lies inside `depth` groups.
  void push(const Token& token, int depth = 0) {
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
      push_bytes({head, at}, token.payload, depth);
    }
    if (type == WireType::length_delimited && depth == 0) {
      block_->payload_bits |= payload_bit(number_of(token.tag));
    }
  }

  void push_group(std::uint32_t number, const UnknownStore& content) {
    UnknownStore group;
    group.push({.tag = make_tag(number, WireType::start_group)});
    group.push_bytes({}, content.bytes(), 0);
    group.push({.tag = make_tag(number, WireType::end_group)}, content.depth() + 1);
    append(group);
  }

  /// Appends the field that `read_raw_field` finds: all of it or, on any failure, none of it.
  const char* read(std::uint32_t tag, const char* start, const char* at, const char* end,
                   Input& input) {
    struct Undo {
      UnknownStore& store;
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
      push(token, groups);
      return true;
    });
    return undo.next;
  }

  /// Removes every field that has this number, and returns how many there were.
  std::size_t erase(std::uint32_t number) {
    UnknownStore kept;
    std::size_t erased = 0;
    Input input(bytes(), no_limits, nullptr);
    Reader<> reader{input.begin(), input.end(), input};
    for (std::uint32_t tag = 0; !reader.done() && reader.tag(tag);) {
      const bool matches = number_of(tag) == number;
      erased += matches ? 1 : 0;
      reader.at = matches
                      ? read_raw_field(tag, reader.at, reader.at, reader.end, input, IgnoreTokens{})
                      : kept.read(tag, reader.at, reader.at, reader.end, input);
    }
    *this = std::move(kept);
    return erased;
  }

 private:
  /// The head of an allocation; the bytes follow it.
  struct Block {
    std::size_t capacity = 0;
    std::size_t size = 0;
    int depth = 0;
    std::uint64_t payload_bits = 0;

    char* data() { return reinterpret_cast<char*>(this + 1); }
  };

  static void release(Block* block) noexcept {
    if (block != nullptr) ::operator delete(block);
  }

  /// `body` may lie in this object's own block.
  TFMEM_NOINLINE void push_bytes(std::string_view head, std::string_view body, int depth) {
    const std::string_view before = bytes();
    const std::size_t size = before.size() + head.size() + body.size();
    UnknownStore outgrown;
    if (block_ == nullptr || size > block_->capacity) {
      const std::size_t capacity = size + (before.size() < 32 ? 32 : before.size());
      auto* const larger = ::new (::operator new(sizeof(Block) + capacity))
          Block(block_ != nullptr ? *block_ : Block{});
      larger->capacity = capacity;
      before.copy(larger->data(), before.size());
      outgrown.block_ = std::exchange(block_, larger);
    }
    head.copy(block_->data() + before.size(), head.size());
    body.copy(block_->data() + before.size() + head.size(), body.size());
    block_->size = size;
    if (depth > block_->depth) block_->depth = depth;
  }

  Block* block_ = nullptr;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
