#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/endian.hpp"
#include "tfmem/detail/wire/input.hpp"
#include "tfmem/detail/wire/read_varint.hpp"
#include "tfmem/detail/wire/tag.hpp"
#include "tfmem/detail/wire/varint.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A cursor over one message's part of an `Input`. An `accept` passes what it expects, or stays
/// where it is. Any other read that fails records why, and returns false.
///
/// It lives in registers only while its address is not taken, so a function that is not inlined
/// gets `at` and `end` as arguments and makes its own.
template <class BuildType = CompactBuild, class InputType = Input>
struct Reader {
  using Build = BuildType;
  static constexpr bool is_compact = std::is_same_v<Build, CompactBuild>;
  static constexpr bool is_checked = std::is_same_v<InputType, CheckedInput>;

  const char* at;
  const char* end;
  InputType& input;

  [[nodiscard]] TFMEM_INLINE bool done() const { return at == end; }
  [[nodiscard]] TFMEM_INLINE std::size_t left() const { return static_cast<std::size_t>(end - at); }

  /// Passes the next tag if it is `expected`, in its shortest form.
  template <std::uint32_t expected, bool may_pass_end = false>
  [[nodiscard]] TFMEM_INLINE bool accept() {
    if (TFMEM_RARELY(!may_pass_end && left() < EncodedTag<expected>::size) ||
        TFMEM_RARELY(!is_next<expected>()))
      return false;
    at += EncodedTag<expected>::size;
    return true;
  }

  template <std::uint32_t expected>
  [[nodiscard]] TFMEM_INLINE bool accept(EncodedTag<expected>) {
    return accept<expected>();
  }

  [[nodiscard]] TFMEM_INLINE bool accept(std::uint32_t expected) {
    if (TFMEM_RARELY(expected >= 0x80)) {
      const char* const start = std::exchange(at, after_long_tag(at, end, expected));
      return at != start;
    }
    if (done() || byte_at(at) != expected) return false;
    ++at;
    return true;
  }

  /// Passes the next two bytes if they are the one-byte tag `expected` and the value 1.
  template <std::uint32_t expected>
  [[nodiscard]] TFMEM_INLINE bool accept_true() {
    const auto next = static_cast<std::uint16_t>(word_at<Build>(at, input));
    const std::size_t found = static_cast<std::size_t>(next == (expected | 0x100)) &
                              static_cast<std::size_t>(left() >= 2);
    at += 2 * found;
    return found != 0;
  }

  /// Passes a varint, fixed32 or fixed64, unless it is cut or too long.
  template <WireType type, OneByte one_byte, class Word>
  [[nodiscard]] TFMEM_INLINE bool accept_number(Word& value) {
    if constexpr (type != WireType::varint) {
      using Fixed = std::conditional_t<type == WireType::fixed32, std::uint32_t, std::uint64_t>;
      if (!take_bytes(at, end, sizeof(Fixed))) return false;
      value = load<Fixed>(at - sizeof(Fixed));
      return true;
    } else if constexpr (is_checked) {
      value = static_cast<Word>(take_checked_varint<Build>(at, input));
      return true;
    } else if constexpr (one_byte == OneByte::often && is_padded<Build>) {
      if (byte_at(at) >= 0x80 || TFMEM_RARELY(at >= end))
        return take_varint<Build>(at, end, input, value);
      value = byte_at(at++);
      return true;
    } else if constexpr (one_byte == OneByte::mostly && is_sole<Build>) {
      return take_small_varint(at, end, value) ||
             take_parsed(at, parse_varint(at, end, input), value);
    } else if constexpr (one_byte == OneByte::mostly) {
      return take_small_varint(at, end, value) || take_small_negative(at, end, value) ||
             take_varint<Build>(at, end, input, value);
    } else {
      return take_varint<Build>(at, end, input, value);
    }
  }

  /// Reads a varint, fixed32 or fixed64.
  template <WireType type, OneByte one_byte = OneByte::rarely>
  [[nodiscard]] TFMEM_INLINE bool number(std::uint64_t& value) {
    if constexpr (is_compact && type == WireType::varint) {
      if (one_byte == OneByte::mostly && take_small_varint(at, end, value)) return true;
      const Parsed parsed = read_varint(at, end, input);
      value = parsed.value;
      return resume(parsed.end);
    } else {
      if (accept_number<type, one_byte>(value)) return true;
      fail_number(at, end, input);
      return false;
    }
  }

  [[nodiscard]] TFMEM_INLINE bool tag(std::uint32_t& value) {
    const char* const start = at;
    // The tags of one byte: fields 1 to 15, with any of the six wire types.
    if (!done() && byte_at(at) - 8 < 0x78 && (byte_at(at) & 6) != 6) [[likely]] {
      value = byte_at(at++);
      return true;
    }
    std::uint64_t wide = 0;
    if (!number<WireType::varint>(wide)) return false;
    value = static_cast<std::uint32_t>(wide);
    const bool valid = at - start <= std::ptrdiff_t{max_tag_size} && is_field_number(wide >> 3) &&
                       wire_type_of(value) <= WireType::fixed32;
    return valid || input.fail(ErrorCode::bad_tag, start);
  }

  /// Reads a length, and passes that many bytes.
  [[nodiscard]] TFMEM_INLINE bool payload(std::string_view& bytes) {
    const char* const start = at;
    std::size_t size = 0;
    if (!done() && byte_at(at) < 0x80) [[likely]] {
      size = byte_at(at++);
    } else if (!is_compact && left() >= 2 && byte_at(at + 1) < 0x80) {
      size = (byte_at(at) & 0x7f) | byte_at(at + 1) << 7;
      at += 2;
    } else {
      const Parsed length = read_length(at, end, input);
      if (!resume(length.end)) return false;
      size = static_cast<std::size_t>(length.value);
    }
    if (size > left()) [[unlikely]] {
      return input.fail(ErrorCode::truncated, start);
    }
    bytes = {at, size};
    at += size;
    return true;
  }

  /// Reads a submessage's payload and goes one level deeper, until `leave`.
  [[nodiscard]] TFMEM_INLINE bool enter(std::string_view& body) {
    return payload(body) && input.enter(body.data());
  }

  /// Passes on the outcome of reading the submessage.
  [[nodiscard]] TFMEM_INLINE bool leave(bool outcome) {
    input.leave();
    return outcome;
  }

  /// Continues from where a function that had its own reader stopped; null is its failure.
  [[nodiscard]] TFMEM_INLINE bool resume(const char* next) {
    at = next;
    return next != nullptr;
  }

 private:
  /// Requires as many readable bytes as the tag has.
  template <std::uint32_t expected>
  [[nodiscard]] TFMEM_INLINE bool is_next() const {
    using Tag = EncodedTag<expected>;
    TFMEM_ASSERT(input.end() - at >= std::ptrdiff_t{Tag::size});
    if constexpr (Tag::size == 1) {
      return byte_at(at) == Tag::word;
    } else if constexpr (Tag::size == 2) {
      return load<std::uint16_t>(at) == Tag::word;
    } else {
      return (word_at<Build>(at, input) & ((std::uint64_t{1} << 8 * Tag::size) - 1)) == Tag::word;
    }
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
