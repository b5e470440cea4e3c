#pragma once

// The syntax of RFC 8259, with no schema.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/utf8.hpp"
#include "tfmem/detail/json/escape.hpp"
#include "tfmem/detail/textual/characters.hpp"
#include "tfmem/detail/textual/decimal.hpp"
#include "tfmem/detail/textual/scanner.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct JsonNumber {
  bool negative;
  Decimal magnitude;
};

/// The number that `text` starts with, if any.
inline std::optional<JsonNumber> read_json_number(std::string_view text) {
  const bool negative = text.starts_with('-');
  const Decimal number = read_decimal(text, text.data() + (negative ? 1 : 0));
  if (number.whole.empty() || number.has_leading_zero() ||
      (number.has_point && number.fraction.empty())) {
    return std::nullopt;
  }
  return JsonNumber{negative, number};
}

/// A read starts on its token, and does not pass the white space after it.
class JsonTokens : public Scanner {
 public:
  using Scanner::Scanner;

  /// Passes white space, and gives the character after it.
  TFMEM_INLINE char next() {
    for (;; skip_indented()) {
      const char character = peek();
      if (character > ' ') return character;
      if (character != ' ' && character != '\n' && character != '\r' && character != '\t') {
        return character;
      }
    }
  }

  [[nodiscard]] TFMEM_INLINE bool read_colon() {
    if (next() != ':') return fail_expecting("a colon");
    advance();
    next();
    return true;
  }

  /// Passes an opening bracket, and calls `read_item` at each member or element up to `closing`.
  template <char closing, class ReadItem>
  [[nodiscard]] TFMEM_INLINE bool read_items(ReadItem read_item) {
    advance();
    if (next() != closing) {
      for (;; advance(), next()) {
        if (!read_item()) return false;
        if (next() != ',') break;
      }
    }
    return accept(closing) || fail_expecting(closing == '}' ? "a comma or }" : "a comma or ]");
  }

  /// `content` points into the input, or into `storage` if the string has escapes.
  [[nodiscard]] TFMEM_INLINE bool read_string(std::string_view& content, std::string& storage) {
    const char* const start = at() + 1;
    move_to(end_of_plain_run<'"', '\\'>(text(), start));
    content = since(start);
    return accept('"') || finish_string(start, content, storage);
  }

  [[nodiscard]] bool read_key(std::string_view& key, std::string& storage) {
    return peek() == '"' ? read_string(key, storage) : fail_expecting("a name in double quotes");
  }

  /// Checks and passes any value. Each bracket counts as a level.
  [[nodiscard]] bool skip_value(std::string& storage) {
    return skip_value(storage, [](const char*, const char*, std::string_view) {});
  }

  /// The same, and calls `see_key(object, key, name)` with where each key and its object start.
  template <class SeeKey>
  [[nodiscard]] bool skip_value(std::string& storage, const SeeKey& see_key) {
    const char* const start = at();
    std::string_view content;
    const auto skip_element = [&] { return skip_value(storage, see_key); };
    const auto skip_member = [&] {
      const char* const key = at();
      if (!read_key(content, storage)) return false;
      see_key(start, key, content);
      return read_colon() && skip_value(storage, see_key);
    };
    if (peek() == '{') return enter() && read_items<'}'>(skip_member) && leave();
    if (peek() == '[') return enter() && read_items<']'>(skip_element) && leave();
    if (peek() == '"') return read_string(content, storage);
    if (accept("true") || accept("false") || accept("null")) return true;
    const std::optional<JsonNumber> number = read_json_number(rest());
    if (!number) return fail_expecting("a value");
    move_to(number->magnitude.end);
    return true;
  }

 private:
  /// Goes on from the first byte that is not plain ASCII.
  TFMEM_NOINLINE bool finish_string(const char* start, std::string_view& content,
                                    std::string& storage) {
    storage.clear();
    const char* uncopied = start;
    for (; peek() != '"'; move_to(end_of_plain_run<'"', '\\'>(text(), at()))) {
      if (peek() == '\\') {
        storage.append(since(uncopied));
        if (!read_escape(storage)) return false;
        uncopied = at();
      } else if ((peek() & 0x80) == 0) {
        return fail_expecting("a closing quote, or an escape for a control character");
      } else if (const std::size_t size = first_code_point(rest()).size) {
        advance(size);
      } else {
        return fail(ErrorCode::invalid_utf8, at());
      }
    }
    content = uncopied == start ? since(start) : storage.append(since(uncopied));
    advance();
    return true;
  }

  bool read_escape(std::string& storage) {
    const char* const start = at();
    if (const char character = translate(peek(1), json_escape_letters, json_escaped)) {
      storage += character;
      advance(2);
      return true;
    }
    char32_t value = 0;
    if (!accept_utf16_unit(value)) {
      return fail(ErrorCode::syntax, start,
                  R"(expected one of "\/bfnrt or uXXXX after a backslash)");
    }
    if (char32_t low = 0; value >> 10 == 0x36 && accept_utf16_unit(low) && low >> 10 == 0x37) {
      value = 0x10000 + ((value & 0x3ff) << 10 | (low & 0x3ff));
    }
    if (!is_unicode_scalar(value)) {
      return fail(ErrorCode::invalid_utf8, start, "a surrogate escape without its partner");
    }
    append_utf8(storage, value);
    return true;
  }

  bool accept_utf16_unit(char32_t& unit) { return accept("\\u") && accept_digits(16, 4, 4, unit); }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
