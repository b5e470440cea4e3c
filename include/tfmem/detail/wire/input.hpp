#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "tfmem/core/bytes.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/arena_memory.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/budget.hpp"
#include "tfmem/detail/core/endian.hpp"
#include "tfmem/detail/wire/tag.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The bytes that must follow a message for its readers to skip every test of the buffer's end: the
/// longest tag, and the whole words that hold the longest varint.
inline constexpr std::ptrdiff_t read_padding = max_tag_size + (max_varint_size + 7) / 8 * 8;

/// What all the readers of one buffer share: its bounds, what is left of the limits, and the error.
/// Every `fail` returns false, for its caller to return.
class Input {
 public:
  /// `limits` must outlive this. A failure is described in `*outcome`, unless that is null.
  TFMEM_INLINE Input(Bytes bytes, const Limits& limits, Result<void>* outcome)
      : begin_(bytes.data()),
        budget_(limits, bytes.size()),
        end_(begin_ + bytes.size()),
        outcome_(outcome),
        tail_begin_(begin_) {
    if (TFMEM_RARELY(bytes.size() <= tail_size)) {
      tail_ = load_short(bytes.view());
    } else {
      tail_begin_ = end_ - tail_size;
      tail_ = load<std::uint64_t>(end_ - 8) >> 8;
    }
  }

  [[nodiscard]] const char* begin() const { return begin_; }
  [[nodiscard]] const char* end() const { return end_; }

  /// Where the borrowed parts of a message go. Requires `use_arena`.
  [[nodiscard]] ArenaMemory& arena() const { return *arena_; }
  void use_arena(ArenaMemory& arena) {
    arena_ = &arena;
    has_unordered_map_ = false;
  }

  /// Whether a map in the arena has still to be put in order. Requires `use_arena`.
  [[nodiscard]] bool has_unordered_map() const { return has_unordered_map_; }
  void note_unordered_map() { has_unordered_map_ = true; }

  /// Whether the buffer is within the size limit.
  [[nodiscard]] TFMEM_INLINE bool fits() {
    const std::size_t max_bytes = budget_.limits().max_bytes;
    return size() <= max_bytes || fail(ErrorCode::size_limit, begin_ + max_bytes);
  }

  /// The eight bytes from `at`, with zeros in place of any that lie past the buffer.
  [[nodiscard]] TFMEM_INLINE std::uint64_t word_at(const char* at) const {
    TFMEM_ASSERT(begin_ <= at && at <= end_);
    if (TFMEM_RARELY(at >= tail_begin_)) return tail_ >> 8 * (at - tail_begin_);
    return load<std::uint64_t>(at);
  }

  /// Goes one level deeper; `leave` comes back.
  [[nodiscard]] TFMEM_INLINE bool enter(const char* at) {
    return budget_.enter() || fail(ErrorCode::depth_limit, at);
  }
  TFMEM_INLINE void leave() { budget_.leave(); }

  /// Counts decoded memory against the limit.
  [[nodiscard]] TFMEM_INLINE bool charge(std::uint64_t bytes, const char* at) {
    return budget_.charge(bytes) || fail(ErrorCode::memory_limit, at);
  }
  [[nodiscard]] std::size_t memory_left() const { return budget_.memory_left(); }

  /// Counts memory that is reserved now and charged only as it is filled. Without this, each of
  /// several nested lists could reserve the whole limit.
  [[nodiscard]] bool reserve(std::uint64_t bytes, const char* at) {
    reserved_ += bytes;
    return reserved_ <= max_memory() || fail(ErrorCode::memory_limit, at);
  }

  /// Gives back what was charged for a value that is not kept.
  void refund(std::size_t bytes) {
    budget_.refund(bytes);
    reserved_ = 0;
  }

  /// Counts the capacity of a used message's string or list that this input leaves mostly empty.
  TFMEM_INLINE void note_spare(std::size_t bytes) { spare_ += bytes; }

  /// Whether the spare capacity since the last call is worth freeing: more than the memory limit.
  [[nodiscard]] TFMEM_INLINE bool has_too_much_spare() {
    constexpr std::size_t harmless = std::size_t{64} << 10;
    const std::size_t spare = std::exchange(spare_, 0);
    return TFMEM_RARELY(spare > harmless) && spare > max_memory();
  }

  TFMEM_INLINE bool fail(ErrorCode code, const char* at) {
    record(code, at);
    return false;
  }

  /// Adds the field that a failure happened in to its path.
  TFMEM_COLD void blame(std::string_view field) {
    if (outcome_ != nullptr) prepend_field(outcome_->error(), field);
  }
  TFMEM_COLD void blame_element(std::size_t index) {
    if (outcome_ != nullptr) prepend_index(outcome_->error(), index);
  }

 private:
  static constexpr std::size_t tail_size = 7;

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(end_ - begin_); }
  [[nodiscard]] std::size_t max_memory() const { return memory_limit(budget_.limits(), size()); }

  TFMEM_COLD void record(ErrorCode code, const char* at) {
    if (outcome_ == nullptr) return;
    *outcome_ = budget_.error(code, size());
    outcome_->error().offset = static_cast<std::uint64_t>(at - begin_);
  }

  const char* begin_;
  Budget budget_;
  const char* end_;
  Result<void>* outcome_;
  // The last bytes, from which no whole word can be loaded, are kept in a word of their own.
  const char* tail_begin_;
  std::uint64_t tail_;
  std::uint64_t reserved_ = 0;
  std::size_t spare_ = 0;
  // Set by `use_arena`.
  ArenaMemory* arena_;
  bool has_unordered_map_;
};

/// For another pass over bytes that have been accepted once.
inline constexpr Limits no_limits{unlimited, INT32_MAX, unlimited};

/// Stands for the `Input` of a buffer that has been checked, in which no read can fail. Saying so
/// lets the compiler drop the readers' tests.
class CheckedInput {
 public:
  explicit CheckedInput(const char* end) : end_(end) {}

  [[nodiscard]] const char* end() const { return end_; }

  [[nodiscard]] TFMEM_INLINE std::uint64_t word_at(const char* at) const {
    return TFMEM_RARELY(end_ - at < 8) ? load_short({at, end_}) : load<std::uint64_t>(at);
  }

  TFMEM_INLINE static bool fail(ErrorCode, const char*) { TFMEM_UNREACHABLE(); }
  static void blame(std::string_view) {}
  static void blame_element(std::size_t) {}

 private:
  const char* end_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
