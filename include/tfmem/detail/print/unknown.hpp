#pragma once

// Printing unknown fields by number, as libprotobuf does. It shows a payload as a block if that
// looks like a message, by rules laxer than the binary parser's, which is why they are here.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/core/excerpt.hpp"
#include "tfmem/detail/print/integers.hpp"
#include "tfmem/detail/print/lines.hpp"
#include "tfmem/detail/wire/reader.hpp"
#include "tfmem/detail/wire/tag.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class UnknownFieldWriter {
 public:
  static void write(TextLines& out, std::string_view encoded) {
    constexpr int levels_to_guess = 10;
    UnknownFieldWriter(out, encoded, false).write_fields(levels_to_guess, 0);
  }

 private:
  UnknownFieldWriter(TextLines& out, std::string_view encoded, bool guessing)
      : out_(out), input_(encoded, default_limits, nullptr), guessing_(guessing) {}

  /// Writes up to the end of `group`, or of the bytes if that is 0. Fails if they are malformed.
  bool write_fields(int levels, std::uint32_t group) {
    while (!reader_.done()) {
      std::uint64_t wide_tag = 0;
      if (!reader_.number<WireType::varint>(wide_tag)) return false;
      const auto tag = static_cast<std::uint32_t>(wide_tag);
      if (number_of(tag) == 0) return false;
      if (wire_type_of(tag) == WireType::end_group) return number_of(tag) == group;
      if (!write_field(tag, levels)) return false;
    }
    return group == 0;
  }

  bool write_field(std::uint32_t tag, int levels) {
    char digits[number_room]{};
    const std::string_view name(
        digits, static_cast<std::size_t>(put_unsigned(digits, number_of(tag)) - digits));
    std::uint64_t value = 0;
    std::string_view payload;
    switch (wire_type_of(tag)) {
      case WireType::varint:
        if (!reader_.number<WireType::varint>(value)) return false;
        out_.end_line(put_unsigned(out_.start_value(name, number_room), value));
        return true;
      case WireType::fixed32:
        return write_fixed(name, 4);
      case WireType::fixed64:
        return write_fixed(name, 8);
      case WireType::length_delimited:
        if (!reader_.number<WireType::varint>(value) ||
            !take(static_cast<std::uint32_t>(value), payload))
          return false;
        write_payload(name, payload, levels);
        return true;
      case WireType::start_group:
        return (!guessing_ || levels >= 0) && write_block(name, levels, number_of(tag));
      default:
        return false;
    }
  }

  bool write_block(std::string_view name, int levels, std::uint32_t group) {
    out_.open_block(name);
    const bool well_formed = write_fields(levels - 1, group);
    out_.close_block();
    return well_formed;
  }

  void write_payload(std::string_view name, std::string_view payload, int levels) {
    const std::size_t before = out_.size();
    if (!payload.empty() && levels > 0 &&
        UnknownFieldWriter(out_, payload, true).write_block(name, levels, 0)) {
      return;
    }
    out_.cut_to(before);
    out_.write_string(name, payload);
  }

  bool write_fixed(std::string_view name, std::size_t size) {
    std::string_view bytes;
    if (!take(size, bytes)) return false;
    char* at = put_text(out_.start_value(name, number_room), "0x");
    while (size-- > 0) {
      *at++ = hex_digits[byte_at(&bytes[size]) >> 4];
      *at++ = hex_digits[byte_at(&bytes[size]) & 15];
    }
    out_.end_line(at);
    return true;
  }

  bool take(std::size_t size, std::string_view& bytes) {
    if (size > reader_.left()) return false;
    bytes = {reader_.at, size};
    reader_.at += size;
    return true;
  }

  TextLines& out_;
  Input input_;
  Reader<> reader_{input_.begin(), input_.end(), input_};
  /// Whether the bytes are a payload, which may be anything.
  bool guessing_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
