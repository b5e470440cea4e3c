#pragma once

// The layout of text format, with no schema: lines, blocks, numbers and quoted strings.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/excerpt.hpp"
#include "tfmem/detail/core/string_search.hpp"
#include "tfmem/detail/print/floats.hpp"
#include "tfmem/detail/print/printer.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// How one byte of a string is written.
struct TextEscape {
  char text[4];
  std::uint8_t size;
};

inline constexpr auto text_escapes = [] {
  std::array<TextEscape, 256> escapes{};
  for (std::size_t byte = 0; byte < escapes.size(); ++byte) {
    const auto character = static_cast<char>(byte);
    if (const char letter = translate(character, "\n\r\t\"'\\", "nrt\"'\\")) {
      escapes[byte] = {{'\\', letter}, 2};
    } else if (byte >= ' ' && byte < 0x7f) {
      escapes[byte] = {{character}, 1};
    } else {
      escapes[byte] = {
          {'\\', hex_digits[byte >> 6], hex_digits[byte >> 3 & 7], hex_digits[byte & 7]}, 4};
    }
  }
  return escapes;
}();

/// A copy of a name, with the room after it that `put_padded` reads.
class PaddedName {
 public:
  explicit PaddedName(std::string_view name) : text_(name) { text_.append(print_block, ' '); }

  operator std::string_view() const { return {text_.data(), text_.size() - print_block}; }

 private:
  std::string text_;
};

/// On a single line there is no indentation, and a space stands for each line break.
class TextLines : public Printer {
 public:
  explicit TextLines(bool single_line)
      : indent_(single_line ? 0 : 2), line_end_(single_line ? ' ' : '\n') {}

  /// How many blocks are open.
  [[nodiscard]] int depth() const { return static_cast<int>(depth_); }

  /// Indents, writes a name that suits `put_padded`, and leaves `wanted` bytes of room after it.
  [[nodiscard]] TFMEM_INLINE char* start_line(std::string_view name, std::size_t wanted) {
    return put_padded(put_spaces(room(margin() + name.size() + wanted + 3), margin()), name);
  }

  /// The same, with the colon that comes before a value.
  [[nodiscard]] TFMEM_INLINE char* start_value(std::string_view name, std::size_t wanted) {
    return put_text(start_line(name, wanted), ": ");
  }

  TFMEM_INLINE void end_line(char* at) {
    *at = line_end_;
    stop_at(at + 1);
  }

  TFMEM_INLINE void open_block(std::string_view name) {
    end_line(put_text(start_line(name, 0), " {"));
    ++depth_;
  }

  TFMEM_INLINE void close_block() {
    --depth_;
    end_line(put_text(put_spaces(room(margin() + 2), margin()), "}"));
  }

  /// Writes a number or a bool, from what `bits_of` gives for it.
  TFMEM_INLINE void write_number(std::string_view name, FieldType type, std::uint64_t bits) {
    static constexpr FloatWords float_words{"nan", "inf", "-inf"};
    char* const at = start_value(name, number_room);
    if (type == FieldType::boolean) {
      end_line(bits != 0 ? put_text(at, "true") : put_text(at, "false"));
    } else if (is_float(type)) {
      end_line(put_float_bits(at, type, bits, float_words));
    } else {
      end_line(put_integer(at, bits, is_signed_integer(type)));
    }
  }

  /// Writes a value that needs no quotes, such as an enum's name.
  TFMEM_INLINE void write_word(std::string_view name, std::string_view word) {
    end_line(put_string(start_value(name, word.size()), word));
  }

  void write_string(std::string_view name, std::string_view bytes) {
    const char* const stop = end_of_plain_run<'"', '\'', '\\', '\x7f'>(bytes, bytes.data());
    const auto plain = static_cast<std::size_t>(stop - bytes.data());
    char* at = put_string(put_text(start_value(name, plain + 2), "\""), bytes.substr(0, plain));
    // In pieces, so that the room for the worst case stays small.
    constexpr std::size_t piece = 1024;
    for (std::size_t done = plain; done < bytes.size(); done += piece) {
      stop_at(at);
      const std::string_view next = bytes.substr(done, piece);
      at = room(4 * next.size());
      for (const char& byte : next) {
        const TextEscape& escape = text_escapes[byte_at(&byte)];
        std::memcpy(at, escape.text, sizeof escape.text);
        at += escape.size;
      }
    }
    end_line(put_text(at, "\""));
  }

  /// Single-line output loses its last space.
  [[nodiscard]] std::string finish() && {
    if (indent_ == 0 && size() != 0) cut_to(size() - 1);
    return std::move(*this).take();
  }

 private:
  [[nodiscard]] std::size_t margin() const { return depth_ * indent_; }

  std::size_t indent_;
  std::size_t depth_ = 0;
  char line_end_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
