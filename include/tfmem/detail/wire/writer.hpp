#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/core/bytes.hpp"
#include "tfmem/detail/core/ascii.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/endian.hpp"
#include "tfmem/detail/core/utf8.hpp"
#include "tfmem/detail/wire/output.hpp"
#include "tfmem/detail/wire/tag.hpp"
#include "tfmem/detail/wire/varint.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// In place of a tag, for the elements of a packed run.
using NoTag = EncodedTag<0>;

TFMEM_NOINLINE inline char* put_any_payload(char* to, Output& output, std::uint32_t tag,
                                            bool is_text, std::string_view bytes) {
  if (bytes.size() > max_field_length) return output.fail_to_write(ErrorCode::bad_length);
  to = output.rejoin(put_varint_exactly(put_varint_exactly(output.divert(to), tag), bytes.size()));
  if (to != nullptr) to = output.put(to, bytes);
  if (to == nullptr || !is_text || is_utf8(bytes)) return to;
  return output.fail_to_write(ErrorCode::invalid_utf8);
}

TFMEM_NOINLINE inline char* put_varint_apart(char* at, std::uint64_t value) {
  return put_varint(at, value);
}

/// The size of an `EncodedTag`, or the most that a tag which is not a constant may have.
template <class Tag>
inline constexpr std::size_t tag_reach = max_tag_size;
template <std::uint32_t tag>
inline constexpr std::size_t tag_reach<EncodedTag<tag>> = EncodedTag<tag>::size;

/// The most bytes that writing a tag and a number may touch.
template <class Tag>
inline constexpr std::size_t number_reach = tag_reach<Tag> + max_varint_size;

/// `Build`, for a message that has `reach` bytes of room, which is all that it needs apart from the
/// bytes of its strings. A write that fails there records nothing; the caller tries another build.
template <class Build, std::size_t reach>
struct Roomy : Build {};

template <class Build>
inline constexpr std::size_t promised_room = 0;
template <class Build, std::size_t reach>
inline constexpr std::size_t promised_room<Roomy<Build, reach>> = reach;

/// A cursor into an `Output`. A write that fails records why, and returns false.
///
/// A `Tag` is an `EncodedTag` or a `std::uint32_t`.
///
/// Like `Reader`, it is never passed to a function that is not inlined.
template <class BuildType = PortableBuild>
struct Writer {
  using Build = BuildType;
  static constexpr bool is_roomy = promised_room<Build> != 0;

  char* at;
  Output& output;
  /// The innermost field that is open around this writer.
  OpenField* outer = nullptr;
  bool diverted = false;

  /// Makes room for numbers that touch at most `reach` bytes. `end_numbers` follows them.
  template <std::size_t reach>
  TFMEM_INLINE void begin_numbers() {
    static_assert(reach <= Output::scratch_size);
    diverted = !is_roomy && output.room(at) < reach;
    if (TFMEM_RARELY(diverted)) at = output.divert(at);
  }

  [[nodiscard]] TFMEM_INLINE bool end_numbers() {
    return !TFMEM_RARELY(diverted) || resume(output.rejoin(at));
  }

  /// Puts a tag and a varint, fixed32 or fixed64. One that is 0 and `omits_zero` is written too,
  /// but not passed, which takes no branch.
  template <WireType type, bool omits_zero, OneByte one_byte = OneByte::rarely, class Tag>
  TFMEM_INLINE void put(Tag tag, std::uint64_t value) {
    TFMEM_ASSERT(output.may_touch(at, number_reach<Tag>));
    char* const start = at;
    at = put_tag(tag, at);
    if constexpr (type == WireType::varint) {
      if (one_byte != OneByte::rarely && value < 0x80) {
        *at++ = static_cast<char>(value);
        return;
      }
      if constexpr (one_byte == OneByte::mostly && is_sole<Build>) {
        at = put_varint_apart(at, value);
        return;
      }
      const std::size_t zeros = Build::leading_zeros(value);
      // One field's values are mostly all below 2^56, or mostly not.
      if (TFMEM_RARELY(zeros < 8)) store(at + 8, varint_top_bytes(value));
      at = put_varint_word<Build>(at, value);
      if constexpr (omits_zero && tag_reach<Tag> == 1) {
        at = start + varint_shapes.field_size[zeros];
        return;
      }
    } else {
      at = put_number(at, type, value);
    }
    if constexpr (omits_zero) at = start + (at - start) * std::ptrdiff_t{value != 0};
  }

  /// Puts a one-byte tag and the value 1, if `value` is true.
  template <std::uint32_t tag>
  TFMEM_INLINE void put_flag(bool value) {
    TFMEM_ASSERT(output.may_touch(at, 2));
    store<std::uint16_t>(at, tag | 0x100);
    at += 2 * std::size_t{value};
  }

  /// Writes one number on its own.
  template <WireType type, OneByte one_byte = OneByte::rarely, class Tag>
  [[nodiscard]] TFMEM_INLINE bool number(Tag tag, std::uint64_t value) {
    begin_numbers<number_reach<Tag>>();
    put<type, false, one_byte>(tag, value);
    return end_numbers();
  }

  /// Writes a tag, a length and `bytes`.
  template <bool is_text, class Tag>
  [[nodiscard]] TFMEM_INLINE bool payload(Tag tag, std::string_view bytes) {
    constexpr std::size_t margin = is_roomy ? promised_room<Build> : tag_reach<Tag> + 2;
    if (bytes.size() > 512 || output.room(at) < margin + bytes.size() ||
        may_overlap({output.begin(), output.room(output.begin())}, bytes)) [[unlikely]] {
      return !is_roomy && resume(put_any_payload(at, output, tag, is_text, bytes));
    }
    at = put_tag(tag, at);
    TFMEM_ASSERT(output.may_touch(at, 2 + bytes.size()));
    const bool is_long = bytes.size() >= 0x80;
    store(at, is_long ? two_byte_varint(bytes.size()) : static_cast<std::uint16_t>(bytes.size()));
    at += is_long ? 2 : 1;
    const bool ascii = copy_is_ascii(bytes, at);
    at += bytes.size();
    return !is_text || ascii || is_utf8(bytes) ||
           (!is_roomy && output.fail(ErrorCode::invalid_utf8));
  }

  /// Writes a tag, and leaves `width` bytes for a length that `close` fills in.
  template <class Tag>
  [[nodiscard]] TFMEM_INLINE bool open(Tag tag, OpenField& field, std::size_t width = 1) {
    if (!is_roomy && tag_reach<Tag> + width > output.room(at)) [[unlikely]] {
      if (varint_size(tag) + width > output.room(at))
        return output.fail(ErrorCode::buffer_too_small);
    }
    at = put_tag(tag, at) + width;
    field = {at, width, outer};
    return true;
  }

  [[nodiscard]] TFMEM_INLINE bool close(OpenField& field) {
    const auto size = static_cast<std::size_t>(at - field.body);
    if (size < 0x80 && field.width == 1) [[likely]] {
      field.body[-1] = static_cast<char>(size);
      return true;
    }
    if (field.width == 2 && size >= 0x80 && size < 0x4000) {
      store(field.body - 2, two_byte_varint(size));
      return true;
    }
    if constexpr (is_roomy) {
      // Nothing else points at the field, and the copy lets it stay in registers.
      OpenField spilled = field;
      return resume(output.close(spilled, at));
    } else {
      return resume(output.close(field, at));
    }
  }

  TFMEM_INLINE void blame([[maybe_unused]] std::string_view field) const {
    if constexpr (!is_roomy) output.blame(field);
  }

  /// Continues from where a function that had its own writer stopped; null is its failure.
  [[nodiscard]] TFMEM_INLINE bool resume(char* next) {
    at = next;
    return next != nullptr;
  }

 private:
  template <std::uint32_t tag>
  TFMEM_INLINE static char* put_tag(EncodedTag<tag>, char* to) {
    if constexpr (tag != NoTag{}) {
      for (std::size_t i = 0; i < EncodedTag<tag>::size; ++i) {
        *to++ = static_cast<char>(EncodedTag<tag>::word >> 8 * i);
      }
    }
    return to;
  }

  TFMEM_INLINE static char* put_tag(std::uint32_t tag, char* to) {
    if (TFMEM_RARELY(tag >= 0x80)) return put_varint_exactly(to, tag);
    *to = static_cast<char>(tag);
    return to + 1;
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
