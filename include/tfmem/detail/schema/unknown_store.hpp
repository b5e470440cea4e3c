#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include "tfmem/detail/schema/unknown_bytes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// `UnknownBytes` that own their block, on the heap.
class UnknownStore : public UnknownBytes {
 public:
  constexpr UnknownStore() noexcept = default;
  UnknownStore(const UnknownStore& other) : UnknownStore() { append(other); }
  UnknownStore(UnknownStore&& other) noexcept { block_ = std::exchange(other.block_, nullptr); }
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

  void clear() noexcept {
    if (TFMEM_RARELY(block_ != nullptr)) *block_ = {.capacity = block_->capacity};
  }

  void append(const UnknownStore& other) {
    if (other.empty()) return;
    push_bytes({}, other.bytes(), other.depth(), nullptr);
    block_->payload_bits |= other.block_->payload_bits;
  }

  void push_group(std::uint32_t number, const UnknownStore& content) {
    UnknownStore group;
    group.push({.tag = make_tag(number, WireType::start_group)});
    group.push_bytes({}, content.bytes(), 0, nullptr);
    group.push({.tag = make_tag(number, WireType::end_group)}, nullptr, content.depth() + 1);
    append(group);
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
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
