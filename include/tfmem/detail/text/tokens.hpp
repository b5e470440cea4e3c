#pragma once

// The tokens of text format, with no schema.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/endian.hpp"
#include "tfmem/detail/core/utf8.hpp"
#include "tfmem/detail/textual/characters.hpp"
#include "tfmem/detail/textual/scanner.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// What may stand between the brackets of an extension's name or of an `Any`'s type URL.
constexpr bool is_url_character(char character) {
  return is_name_character(character) ||
         std::string_view("./-~!$&()*+,;=%:").find(character) != std::string_view::npos;
}

/// Whether each `%` in a type URL starts two hexadecimal digits.
constexpr bool has_sound_escapes(std::string_view url) {
  for (std::size_t at = url.find('%'); at != std::string_view::npos; at = url.find('%', at + 1)) {
    if (url.size() - at < 3 || digit_value(url[at + 1]) > 15 || digit_value(url[at + 2]) > 15)
      return false;
  }
  return true;
}

/// A read starts on its token, and need not pass the white space after it.
class TextTokens : public Scanner {
 public:
  using Scanner::Scanner;

  /// Passes white space and comments, and gives the character after them.
  TFMEM_INLINE char next() {
    for (;;) {
      const char character = peek();
      if (character > '#') return character;
      if (character == ' ' || (character >= '\t' && character <= '\r')) {
        skip_indented();
      } else if (character == '#') {
        skip_comment();
      } else {
        return character;
      }
    }
  }

  /// Passes `character` if it comes next, and the white space on both sides.
  TFMEM_INLINE bool accept_mark(char character) {
    // The usual single space is quicker to guess than to measure.
    accept(' ');
    if (next() != character) return false;
    advance();
    accept(' ');
    next();
    return true;
  }

  /// Letters, digits and underscores; possibly none.
  std::string_view read_word() {
    const char* const start = at();
    while (is_name_character(peek())) advance();
    return since(start);
  }

  TFMEM_INLINE bool accept_word(std::string_view word) {
    return looks_at(word) && accept_word_of(word.size());
  }

  /// Passes `size` characters, unless a word goes on after them.
  TFMEM_INLINE bool accept_word_of(std::size_t size) {
    if (is_name_character(peek(size))) return false;
    advance(size);
    return true;
  }

  /// Reads a name in brackets, and leaves out them and any white space.
  [[nodiscard]] bool read_bracketed(std::string& name) {
    const char* const start = at();
    name.clear();
    for (advance(); is_url_character(next()); advance()) name += peek();
    if (name.empty()) return fail_expecting("a field name");
    if (!accept(']')) return fail_expecting("]");
    return has_sound_escapes(name) ||
           fail(ErrorCode::syntax, start, "a % in a type URL needs two hexadecimal digits");
  }

  /// Reads a word, a field number or a name in brackets, as it is written.
  [[nodiscard]] TFMEM_NOINLINE bool read_name(std::string_view& name) {
    const char* const start = at();
    if (peek() == '[') {
      if (!read_bracketed(storage_)) return false;
    } else if (read_word().empty()) {
      return fail_expecting("a field name");
    }
    name = since(start);
    return true;
  }

  static constexpr bool is_quote(char character) { return character == '"' || character == '\''; }

  /// Reads a string and joins its neighbours to it. `content` is good until the next string.
  /// `is_plain` says that it is ASCII; if it is false, the content may be anything.
  [[nodiscard]] TFMEM_INLINE bool read_strings(std::string_view& content, bool& is_plain) {
    const char* const start = at();
    move_to(end_of_plain_run<'"', '\\'>(text(), start + 1));
    content = since(start + 1);
    is_plain = *start == '"' && accept('"') && !is_quote(next());
    return is_plain || read_any_strings(start, content);
  }

  /// Passes a `[`, and calls `read_element` at each element up to the `]`.
  template <class ReadElement>
  [[nodiscard]] bool read_list(ReadElement read_element) {
    advance();
    if (next() != ']') {
      do {
        if (!read_element()) return false;
      } while (accept_mark(','));
    }
    return accept(']') || fail_expecting("a comma or ]");
  }

  /// Calls `read_field` at each field up to `closing`, or up to the end of the input if that is 0.
  template <class ReadField>
  [[nodiscard]] TFMEM_INLINE bool read_fields(char closing, ReadField read_field) {
    for (char character = next(); character != closing || closing == 0;) {
      if (left() == 0) return closing == 0 || fail_expecting({&closing, 1});
      if (!read_field()) return false;
      character = next();
      if (character == ',' || character == ';') {
        advance();
        character = next();
      }
    }
    advance();
    return true;
  }

  static constexpr bool opens_block(char character) { return character == '{' || character == '<'; }

  /// Passes a `{` or `<` and goes one level deeper.
  [[nodiscard]] TFMEM_INLINE bool open_block(char& closing) {
    if (!opens_block(peek())) return fail_expecting("{");
    closing = peek() == '{' ? '}' : '>';
    if (!enter()) return false;
    advance();
    return true;
  }

 private:
  /// Stops at a zero byte too, which no token takes.
  TFMEM_NOINLINE void skip_comment() {
    while (peek() != '\n' && peek() != '\0') advance();
  }

  TFMEM_NOINLINE bool read_any_strings(const char* start, std::string_view& content) {
    storage_.clear();
    for (move_to(start); is_quote(next());) {
      if (!read_string()) return false;
    }
    content = storage_;
    return true;
  }

  bool read_string() {
    const char quote = peek();
    for (advance();;) {
      read_dense_escapes();
      const char* const start = at();
      move_to(end_of_plain_run<'"', '\'', '\\'>(text(), start));
      storage_.append(since(start));
      if (accept(quote)) return true;
      if (peek() == '\n' || peek() == '\0') return fail_expecting("a closing quote");
      if (peek() != '\\') {
        storage_ += peek();
        advance();
      } else if (!read_escape()) {
        return false;
      }
    }
  }

  /// Binary data is mostly three-digit escapes with a few plain characters between them. This takes
  /// a run of those, with no branch on which is which.
  void read_dense_escapes() {
    char piece[64];
    for (std::size_t size = sizeof piece; size == sizeof piece && left() >= 4 * sizeof piece;) {
      const char* next = at();
      for (size = 0; size < sizeof piece; ++size) {
        const auto word = load<std::uint32_t>(next);
        const std::uint32_t first = word & 0xff;
        const std::uint32_t is_escape = first == '\\' ? 1 : 0;
        const std::uint32_t not_octal = ((word & 0xf8f8'fc00) ^ 0x3030'3000) * is_escape;
        if (not_octal != 0 || first < ' ' || is_quote(static_cast<char>(first))) break;
        const std::uint32_t octal = (word >> 2 & 0xc0) | (word >> 13 & 0x38) | (word >> 24 & 7);
        piece[size] = static_cast<char>(first + (octal - first) * is_escape);
        next += 1 + 3 * is_escape;
      }
      storage_.append(piece, size);
      move_to(next);
    }
  }

  bool read_escape() {
    const char* const start = at();
    advance();
    const char letter = peek();
    char32_t value = 0;
    if (const char character = translate(letter, "abfnrtv?\\'\"", "\a\b\f\n\r\t\v?\\'\"")) {
      storage_ += character;
      advance();
      return true;
    }
    if (accept('u') || accept('U')) {
      const int digits = letter == 'u' ? 4 : 8;
      if (accept_digits(16, digits, digits, value) && is_unicode_scalar(value)) {
        append_utf8(storage_, value);
        return true;
      }
    } else if (accept('x') ? accept_digits(16, 1, 2, value)
                           : accept_digits(8, 1, 3, value) && value <= 0xff) {
      storage_ += static_cast<char>(value);
      return true;
    }
    if (at() == start + 1 && left() != 0) advance();
    return fail(ErrorCode::syntax, start, "invalid escape " + excerpt(since(start + 1)));
  }

  std::string storage_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
