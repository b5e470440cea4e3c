#pragma once

// The layout of text format, with no schema: lines, blocks and quoted strings.

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/textual/characters.hpp"
#include "tfmem/detail/textual/printer.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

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

  void write_string(std::string_view name, std::string_view bytes) {
    stop_at(put_text(start_value(name, 1), "\""));
    const char* const end = bytes.data() + bytes.size();
    for (const char* from = bytes.data();;) {
      const char* const stop = end_of_plain_run<'"', '\'', '\\', '\x7f'>(bytes, from);
      const auto plain = static_cast<std::size_t>(stop - from);
      char* const at = put_text(room(plain + 4), {from, plain});
      if (stop == end) return end_line(put_text(at, "\""));
      stop_at(put_escape(at, *stop));
      from = stop + 1;
    }
  }

  /// Single-line output loses its last space.
  [[nodiscard]] std::string finish() && {
    if (indent_ == 0 && size() != 0) cut_to(size() - 1);
    return std::move(*this).take();
  }

 private:
  [[nodiscard]] std::size_t margin() const { return depth_ * indent_; }

  static char* put_escape(char* at, char character) {
    *at++ = '\\';
    if (const char letter = translate(character, "\n\r\t\"'\\", "nrt\"'\\")) {
      *at++ = letter;
    } else {
      for (int shift = 6; shift >= 0; shift -= 3) {
        *at++ = hex_digits[byte_at(&character) >> shift & 7];
      }
    }
    return at;
  }

  std::size_t indent_;
  std::size_t depth_ = 0;
  char line_end_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
