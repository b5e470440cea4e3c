#pragma once

// The input of JSON and text: a cursor, the limits, and errors that know their line and column.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "tfmem/core/error.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/budget.hpp"
#include "tfmem/detail/textual/characters.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Every `fail` records the error and returns false, for its caller to return.
class Scanner {
 public:
  /// `limits` must outlive it.
  Scanner(std::string_view text, const Limits& limits)
      : begin_(text.data()),
        end_(begin_ + text.size()),
        at_(begin_),
        budget_(limits, text.size()) {}
  Scanner(std::string_view, const Limits&&) = delete;
  Scanner(const Scanner&) = delete;
  Scanner& operator=(const Scanner&) = delete;

  /// Checks the size and the encoding, and passes a byte order mark and the marker that
  /// libprotobuf's `DebugString` starts with.
  [[nodiscard]] bool start() {
    if (left() > budget_.limits().max_bytes) {
      error_ = budget_.error(ErrorCode::size_limit);
      return false;
    }
    if (is_utf16(text())) {
      return fail(ErrorCode::invalid_utf8, at_, "the input is UTF-16; save it as UTF-8");
    }
    accept(byte_order_mark);
    const char* const content = at_;
    while (peek() == ' ' || peek() == '\t' || peek() == '\r' || peek() == '\n') ++at_;
    if (accept("goo.gle/debug")) {
      while (is_letter(peek())) ++at_;
    } else {
      at_ = content;
    }
    return true;
  }

  [[nodiscard]] std::string_view text() const {
    return {begin_, static_cast<std::size_t>(end_ - begin_)};
  }
  [[nodiscard]] const char* at() const { return at_; }
  [[nodiscard]] TFMEM_INLINE std::size_t left() const {
    return static_cast<std::size_t>(end_ - at_);
  }
  [[nodiscard]] std::string_view rest() const { return {at_, left()}; }
  [[nodiscard]] std::string_view since(const char* start) const {
    return {start, static_cast<std::size_t>(at_ - start)};
  }
  void move_to(const char* at) { at_ = at; }
  void advance(std::size_t size = 1) { at_ += size; }

  // These give zeros past the end.
  [[nodiscard]] TFMEM_INLINE char peek() const { return TFMEM_RARELY(at_ == end_) ? '\0' : *at_; }
  [[nodiscard]] TFMEM_INLINE std::uint64_t peek_word() const { return padded_word(text(), at_); }
  [[nodiscard]] TFMEM_INLINE char peek(std::size_t ahead) const {
    return ahead < left() ? at_[ahead] : '\0';
  }

  [[nodiscard]] TFMEM_INLINE bool looks_at(std::string_view word) const {
    return word.size() <= left() && spells(at_, word);
  }

  /// `looks_at` for a name from a descriptor, given `peek_word()`. One step settles most names.
  [[nodiscard]] TFMEM_INLINE bool looks_at_name(std::string_view name, std::uint64_t word) const {
    const std::uint64_t differences = word ^ load<std::uint64_t>(name.data());
    if (name.size() <= 8) return first_bytes_of(differences, name.size()) == 0;
    return differences == 0 && looks_at(name);
  }

  TFMEM_INLINE bool accept(char character) {
    if (peek() != character) return false;
    ++at_;
    return true;
  }

  TFMEM_INLINE bool accept(std::string_view word) {
    if (!looks_at(word)) return false;
    at_ += word.size();
    return true;
  }

  /// Passes one white space character and, except near the end, the indentation after it.
  TFMEM_INLINE void skip_indented() {
    const char* at = at_ + 1;
    for (; end_ - at >= 8; at += 8) {
      if (const std::uint64_t others = load<std::uint64_t>(at) ^ in_each_byte(' ')) {
        at += leading_zero_bytes(others);
        break;
      }
    }
    at_ = at;
  }

  /// Passes `fewest` to `most` digits, and fails without an error if there are fewer.
  [[nodiscard]] bool accept_digits(unsigned base, int fewest, int most, char32_t& value) {
    int count = 0;
    for (value = 0; count < most && digit_value(peek()) < base; ++count) {
      value = value * base + digit_value(*at_++);
    }
    return count >= fewest;
  }

  /// Goes one level deeper, until `leave`.
  [[nodiscard]] TFMEM_INLINE bool enter() {
    return budget_.enter() || fail_at_limit(ErrorCode::depth_limit);
  }
  TFMEM_INLINE bool leave() {
    budget_.leave();
    return true;
  }

  [[nodiscard]] TFMEM_INLINE bool charge(std::size_t bytes) {
    return budget_.charge(bytes) || fail_at_limit(ErrorCode::memory_limit);
  }
  [[nodiscard]] Budget& budget() { return budget_; }

  TFMEM_COLD bool fail(ErrorCode code, const char* where, std::string_view cause = {}) {
    const std::string_view before(begin_, static_cast<std::size_t>(where - begin_));
    error_ = {.code = code, .cause = std::string(cause), .offset = before.size()};
    error_.line = error_.column = 1;
    for (const char& character : before.substr(before.starts_with(byte_order_mark) ? 3 : 0)) {
      if (character == '\n') {
        ++error_.line;
        error_.column = 1;
      } else if ((byte_at(&character) & 0xc0) != 0x80) {
        ++error_.column;
      }
    }
    return false;
  }

  /// Says what was wanted at `where`, and what stands there.
  TFMEM_COLD bool fail_expecting(std::string_view wanted, const char* where, ErrorCode code) {
    at_ = where;
    std::string cause = std::string("expected ").append(wanted).append(", found ");
    if (left() == 0) return fail(ErrorCode::syntax, where, cause.append("the end of the input"));
    return fail(code, where, cause.append(describe_token()));
  }
  bool fail_expecting(std::string_view wanted) {
    return fail_expecting(wanted, at_, ErrorCode::syntax);
  }

  /// Add the field or element that a failure happened in to its path.
  TFMEM_COLD bool fail_in(std::string_view field) {
    prepend_field(error_, field);
    return false;
  }
  TFMEM_COLD bool fail_in_element(std::size_t index) {
    prepend_index(error_, index);
    return false;
  }

  /// Requires a failure.
  [[nodiscard]] Error& error() { return error_; }

 private:
  static constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

  static bool is_utf16(std::string_view text) {
    return text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff") ||
           (text.size() >= 4 && (text[0] == 0) != (text[1] == 0) &&
            (text[0] == 0) == (text[2] == 0) && (text[1] == 0) == (text[3] == 0));
  }

  [[nodiscard]] std::string describe_token() const {
    if (peek() == '"') {
      const std::string_view content = rest().substr(1);
      return "the string " + excerpt(content.substr(0, content.find_first_of("\"\n")));
    }
    const auto in_word = [this](std::size_t ahead) {
      const char character = peek(ahead);
      return is_name_character(character) || character == '.' || character == '-' ||
             character == '+' || (character & 0x80) != 0;
    };
    std::size_t size = 1;
    while (in_word(0) && in_word(size)) ++size;
    return excerpt({at_, size});
  }

  TFMEM_COLD bool fail_at_limit(ErrorCode code) {
    return fail(code, at_, budget_.error(code, text().size()).cause);
  }

  const char* begin_;
  const char* end_;
  const char* at_;
  Budget budget_;
  Error error_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
