#pragma once

// The growing output of JSON and text.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/core/version.hpp"
#include "tfmem/detail/core/ascii.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Short texts, such as a descriptor's names, are written in whole blocks of this size, so they may
/// overrun by less than one.
inline constexpr std::size_t print_block = 16;

/// Copies a text that has a `print_block` of readable bytes after it, and returns the copy's end.
TFMEM_INLINE char* put_padded(char* at, std::string_view text) {
  std::memcpy(at, text.data(), print_block);
  for (std::size_t done = print_block; done < text.size(); done += print_block) {
    std::memcpy(at + done, text.data() + done, print_block);
  }
  return at + text.size();
}

TFMEM_INLINE char* put_spaces(char* at, std::size_t count) {
  std::memset(at, ' ', print_block);
  if (count > print_block) std::memset(at, ' ', count);
  return at + count;
}

/// `put_text` for a text of unknown size, which is mostly too short to be worth a call.
TFMEM_INLINE char* put_string(char* at, std::string_view text) {
  static_cast<void>(copy_is_ascii(text, at));
  return at + text.size();
}

TFMEM_INLINE char* put_text(char* at, std::string_view text) {
  return at + text.copy(at, text.size());
}

/// A writer asks for `room`, fills some of it through a raw pointer, and says where it stopped.
class Printer {
 public:
  Printer() = default;
  Printer(const Printer&) = delete;
  Printer& operator=(const Printer&) = delete;

  /// The end of the output, with `wanted` bytes and a `print_block` free after it.
  [[nodiscard]] TFMEM_INLINE char* room(std::size_t wanted) {
    if (static_cast<std::size_t>(end_ - at_) < wanted + print_block) [[unlikely]] {
      grow(wanted + print_block);
    }
    return at_;
  }
  TFMEM_INLINE void stop_at(char* at) { at_ = at; }

  TFMEM_INLINE void put(std::string_view text) { stop_at(put_text(room(text.size()), text)); }
  TFMEM_INLINE void put(char character) {
    char* const at = room(1);
    *at = character;
    stop_at(at + 1);
  }

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(at_ - begin_); }
  void cut_to(std::size_t shorter) { at_ = begin_ + shorter; }

  /// Says that `done` of a list's `count` elements have been written since the size was `start`.
  /// A long list's likely end spares most of the copying that growing by doubles would do.
  TFMEM_INLINE void note_progress(std::size_t start, std::size_t done, std::size_t count) {
    if (done % 256 == 0) [[unlikely]] {
      const std::uint64_t list_size = std::uint64_t{(size() - start) / done + 1} * count;
      likely_size_ = start + list_size + list_size / 8;
    }
  }

  [[nodiscard]] std::string take() && {
    if (begin_ == scratch_) return {begin_, size()};
    text_.resize(size());
    if (text_.capacity() / 4 > text_.size()) text_.shrink_to_fit();
    return std::move(text_);
  }

 private:
  // The capacity leaps but the size follows in steps, so that the zeros that `resize` writes are
  // still in the cache when they are overwritten, and unused capacity is never touched.
  TFMEM_NOINLINE void grow(std::size_t wanted) {
    constexpr std::size_t step = 8192;
    const std::size_t used = size();
    const std::size_t next = used + wanted + (used < step ? used : step);
    if (next > text_.capacity()) leap(next);
    text_.resize(next);
    if (begin_ == scratch_) std::memcpy(text_.data(), scratch_, used);
    begin_ = text_.data();
    at_ = begin_ + used;
    end_ = begin_ + text_.size();
  }

  /// Reserves a step on the way to the likely size, if that is more than the doubling which
  /// `resize` does. The size is a guess, so a step is less than eightfold.
  void leap(std::size_t needed) {
    std::uint64_t capacity = likely_size_;
    while (capacity / 8 >= needed || capacity > text_.max_size()) capacity /= 4;
    if (capacity / 2 > needed) text_.reserve(static_cast<std::size_t>(capacity));
  }

  char scratch_[1024];
  char* begin_ = scratch_;
  char* at_ = scratch_;
  char* end_ = scratch_ + sizeof scratch_;
  std::string text_;
  std::uint64_t likely_size_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
