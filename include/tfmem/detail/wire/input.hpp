#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "tfmem/core/bytes.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/budget.hpp"
#include "tfmem/detail/core/endian.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// What all the readers of one buffer share: its bounds, what is left of the limits, and the error.
/// Every `fail` returns false, for its caller to return.
class Input {
 public:
  /// `limits` must outlive this. A failure is described in `*outcome`, unless that is null.
  TFMEM_INLINE Input(Bytes bytes, const Limits& limits, Result<void>* outcome)
      : begin_(bytes.data()),
        depth_left_(limits.max_depth),
        end_(begin_ + bytes.size()),
        memory_left_(memory_limit(limits, bytes.size())),
        limits_(limits),
        tail_begin_(begin_),
        outcome_(outcome) {
    if (TFMEM_RARELY(bytes.size() <= tail_size)) {
      tail_ = load_short(bytes.view());
    } else {
      tail_begin_ = end_ - tail_size;
      tail_ = load<std::uint64_t>(end_ - 8) >> 8;
    }
  }

  [[nodiscard]] const char* begin() const { return begin_; }
  [[nodiscard]] const char* end() const { return end_; }

  /// Whether the buffer is within the size limit.
  [[nodiscard]] TFMEM_INLINE bool fits() {
    return size() <= limits_.max_bytes || fail(ErrorCode::size_limit, begin_ + limits_.max_bytes);
  }

  /// Readies the limits for another pass.
  void restart() {
    memory_left_ = max_memory();
    reserved_ = 0;
    depth_left_ = limits_.max_depth;
  }

  /// The eight bytes from `at`, with zeros in place of any that lie past the buffer.
  [[nodiscard]] TFMEM_INLINE std::uint64_t word_at(const char* at) const {
    if (TFMEM_RARELY(at >= tail_begin_)) return tail_ >> 8 * (at - tail_begin_);
    return load<std::uint64_t>(at);
  }

  /// Whether the longest tag, and the two words of the longest varint after it, can be loaded from
  /// anywhere up to `at`.
  [[nodiscard]] TFMEM_INLINE bool is_padded(const char* at) const { return end_ - at >= 5 + 2 * 8; }

  /// Goes one level deeper; `leave` comes back.
  [[nodiscard]] TFMEM_INLINE bool enter(const char* at) {
    return --depth_left_ >= 0 || fail(ErrorCode::depth_limit, at);
  }
  TFMEM_INLINE void leave() { ++depth_left_; }

  /// Counts decoded memory against the limit.
  [[nodiscard]] TFMEM_INLINE bool charge(std::uint64_t bytes, const char* at) {
    if (bytes > memory_left_) [[unlikely]] {
      return fail(ErrorCode::memory_limit, at);
    }
    memory_left_ -= static_cast<std::size_t>(bytes);
    return true;
  }
  [[nodiscard]] std::size_t memory_left() const { return memory_left_; }

  /// Counts memory that is reserved now and charged only as it is filled. Without this, each of
  /// several nested lists could reserve the whole limit.
  [[nodiscard]] bool reserve(std::uint64_t bytes, const char* at) {
    reserved_ += bytes;
    return reserved_ <= max_memory() || fail(ErrorCode::memory_limit, at);
  }

  /// Gives back what was charged for a value that is not kept.
  void refund(std::size_t bytes) {
    memory_left_ += bytes;
    reserved_ = 0;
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
  [[nodiscard]] std::size_t max_memory() const { return memory_limit(limits_, size()); }

  TFMEM_COLD void record(ErrorCode code, const char* at) {
    if (outcome_ == nullptr) return;
    *outcome_ = code == ErrorCode::depth_limit    ? depth_limit_error(limits_.max_depth)
                : code == ErrorCode::size_limit   ? size_limit_error(limits_.max_bytes)
                : code == ErrorCode::memory_limit ? memory_limit_error(max_memory())
                                                  : Error{.code = code};
    outcome_->error().offset = static_cast<std::uint64_t>(at - begin_);
  }

  const char* begin_;
  int depth_left_;
  const char* end_;
  std::size_t memory_left_;
  const Limits& limits_;
  const char* tail_begin_;
  Result<void>* outcome_;
  // The last bytes, from which no whole word can be loaded, are kept in a word of their own.
  std::uint64_t tail_;
  std::uint64_t reserved_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
