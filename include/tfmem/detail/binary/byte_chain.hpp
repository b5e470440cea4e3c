#pragma once

// Bytes that grow at their end without moving, and that can take over another's without a copy.

#include <cstddef>
#include <cstring>
#include <new>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/wire/output.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Owns blocks of memory, and frees them together.
class HeapBlocks {
 public:
  HeapBlocks() = default;
  HeapBlocks(HeapBlocks&& other) noexcept : first_(std::exchange(other.first_, nullptr)) {}
  HeapBlocks& operator=(HeapBlocks&& other) noexcept {
    std::swap(first_, other.first_);
    return *this;
  }
  ~HeapBlocks() {
    while (first_ != nullptr) ::operator delete(std::exchange(first_, first_->next));
  }

  char* allocate(std::size_t size) {
    first_ = ::new (::operator new(sizeof(Link) + size)) Link{first_};
    return reinterpret_cast<char*>(first_ + 1);
  }

  void take(HeapBlocks& other) noexcept {
    while (Link* const link = other.first_)
      other.first_ = std::exchange(link->next, std::exchange(first_, link));
  }

 private:
  struct Link {
    Link* next;
  };

  Link* first_ = nullptr;
};

/// A sequence of pieces. The last is open: it has room after it. A chain that was moved from may
/// only be assigned to or destroyed.
template <class Piece = std::string_view>
class ByteChain {
 public:
  [[nodiscard]] std::size_t size() const { return closed_size_ + open_piece().size(); }

  /// The place for more bytes. `advance` keeps the first `size` of them.
  [[nodiscard]] TFMEM_INLINE std::span<char> room() const { return {at_, end_}; }
  TFMEM_INLINE void advance(std::size_t size) { at_ += size; }

  /// Calls `write(place)` with `size` bytes, and keeps them if it returns true. If it does not, or
  /// if anything throws, the chain's bytes are as they were.
  template <class Write>
  bool append(std::size_t size, Write write) {
    if (size <= room().size()) {
      if (!write(room().first(size))) return false;
      advance(size);
      return true;
    }
    reserve_pieces(1);
    const std::size_t capacity = size < next_capacity() ? next_capacity() : size;
    HeapBlocks fresh;
    const std::span<char> block(fresh.allocate(capacity), capacity);
    if (!write(block.first(size))) return false;
    blocks_.take(fresh);
    continue_in(block, size);
    return true;
  }

  /// The most pieces that inserting this chain adds to another.
  [[nodiscard]] std::size_t pieces_to_insert() const { return pieces_.size() + 3; }

  /// Makes room for `count` more pieces, and for one that `append` may add before them.
  void reserve_pieces(std::size_t count) {
    if (pieces_.capacity() - pieces_.size() <= count)
      pieces_.reserve(2 * pieces_.size() + count + 7);
  }

  /// Moves the bytes of `other` to `offset`, which should be near the end. Requires that its
  /// `pieces_to_insert` were reserved.
  void insert(std::size_t offset, ByteChain other) noexcept {
    close_piece();
    std::size_t next = pieces_.size();
    std::size_t start = closed_size_;
    while (start > offset) start -= pieces_[--next].size();
    const auto place = [&] { return pieces_.begin() + static_cast<std::ptrdiff_t>(next); };
    if (start != offset) {
      const Piece front(pieces_[next].data(), offset - start);
      pieces_[next].remove_prefix(front.size());
      pieces_.insert(place(), front);
      ++next;
    }
    pieces_.insert(place(), other.open_piece());
    pieces_.insert(place(), other.pieces_.begin(), other.pieces_.end());
    closed_size_ += other.size();
    blocks_.take(other.blocks_);
  }

  /// Copies all the bytes to `at`, and returns their end or null.
  char* put(char* at, Output& output) const {
    for (const Piece piece : pieces_) {
      at = output.put(at, piece);
      if (at == nullptr) return nullptr;
    }
    return output.put(at, open_piece());
  }

 private:
  /// Growing by an eighth bounds the unused memory, and takes few allocations. Many lists have one
  /// element, so the first block has no more room than that needs.
  [[nodiscard]] std::size_t next_capacity() const {
    constexpr std::size_t least = 1024;
    if (allocated_ == 0) return 0;
    return allocated_ / 8 < least ? least : allocated_ / 8;
  }

  [[nodiscard]] Piece open_piece() const { return {start_, at_}; }

  void close_piece() {
    if (start_ == at_) return;
    pieces_.push_back(open_piece());
    closed_size_ += open_piece().size();
    start_ = at_;
  }

  /// Goes on in `block`, whose first `size` bytes are new. They first fill the old room, unless
  /// that is too small to be worth moving the rest of them.
  void continue_in(std::span<char> block, std::size_t size) {
    if (const std::size_t spare = room().size(); spare > size / 32) {
      std::memcpy(at_, block.data(), spare);
      at_ = end_;
      size -= spare;
      std::memmove(block.data(), block.data() + spare, size);
    }
    close_piece();
    start_ = block.data();
    at_ = start_ + size;
    end_ = start_ + block.size();
    allocated_ += block.size();
  }

  char* at_ = nullptr;
  char* end_ = nullptr;
  /// Where the open piece begins.
  char* start_ = nullptr;
  std::vector<Piece> pieces_;
  std::size_t closed_size_ = 0;
  /// Without the blocks that came from other chains, which brought their own unused room.
  std::size_t allocated_ = 0;
  HeapBlocks blocks_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
