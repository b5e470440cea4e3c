#pragma once

// Text format's forms of numbers, bools, strings and enums.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/utf8.hpp"
#include "tfmem/detail/reflection/values.hpp"
#include "tfmem/detail/text/tokens.hpp"
#include "tfmem/detail/textual/decimal.hpp"
#include "tfmem/detail/textual/digits.hpp"
#include "tfmem/detail/textual/floats.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A string in a cell is good until the next read.
class TextValues : public TextTokens {
 public:
  using TextTokens::TextTokens;

  /// Reads any type but a message or an enum.
  [[nodiscard]] TFMEM_INLINE bool read_scalar(FieldType type, bool check_utf8, Cell& value) {
    const char* const start = at();
    if (is_string_like(type)) return read_text(type, check_utf8, value);
    const bool accepted = type == FieldType::boolean ? accept_bool(value)
                          : is_float(type)           ? accept_float(type, value)
                                                     : accept_integer(type, value);
    return accepted || fail_value(type, start);
  }

  /// Makes a string that was read last as long as `storage` does.
  void keep(Cell& value, std::string& storage) const {
    if (!contains(text(), value.address)) value = Cell::of(storage.assign(value.text()));
  }

  /// Leaves `value` empty for an unknown name that is to be ignored.
  [[nodiscard]] bool read_enum(const EnumDescriptor& type, bool ignore_unknown,
                               std::optional<Cell>& value) {
    const char* const start = at();
    if (!is_letter(peek()) && peek() != '_') {
      return accept_integer(FieldType::enumeration, value.emplace()) ||
             fail_value(FieldType::enumeration, start);
    }
    const std::string_view name = read_word();
    if (const EnumValue* const known = type.find(name)) value = to_cell(known->number);
    return value || ignore_unknown ||
           fail(ErrorCode::unknown_name, start, no_such_value(type, name));
  }

  /// Checks and passes a string, a number or a word.
  [[nodiscard]] bool skip_scalar() {
    const char* const start = at();
    Cell ignored;
    if (is_quote(peek())) return read_text(FieldType::bytes, false, ignored);
    accept_sign();
    if (is_digit(peek()) || peek() == '.') {
      const char* const digits = at();
      if (accept_float(FieldType::float64, ignored)) return true;
      move_to(digits);
      if (accept_integer(FieldType::uint64, ignored)) return true;
    } else if (!read_word().empty()) {
      return true;
    }
    return fail_expecting("a value", start, ErrorCode::syntax);
  }

 private:
  TFMEM_INLINE bool accept_sign() { return peek() == '-' && accept_mark('-'); }

  /// A number may not touch a name or another number.
  [[nodiscard]] TFMEM_INLINE bool at_number_end() const {
    return !is_name_character(peek()) && peek() != '.';
  }

  TFMEM_INLINE bool accept_integer(FieldType type, Cell& value) {
    const bool negative = accept_sign();
    const DigitRun run = read_digits(text(), at());
    std::uint64_t magnitude = run.value;
    if (peek() != '0' && static_cast<std::size_t>(run.end - at()) - 1 < exact_digits) [[likely]] {
      move_to(run.end);
    } else if (!accept_any_base(magnitude)) {
      return false;
    }
    return at_number_end() && (!negative || is_signed_integer(type)) &&
           make_integer(type, negative, magnitude, value);
  }

  TFMEM_NOINLINE bool accept_any_base(std::uint64_t& magnitude) {
    const unsigned base = accept("0x") || accept("0X") ? 16 : peek() == '0' ? 8 : 10;
    const char* const start = at();
    for (magnitude = 0; digit_value(peek()) < base; advance()) {
      if (!push_digit(magnitude, digit_value(peek()), base)) return false;
    }
    return at() != start;
  }

  bool accept_bool(Cell& value) {
    if (is_digit(peek())) {
      return accept_any_base(value.bits) && at_number_end() && value.bits <= 1;
    }
    value.bits = accept_word("true") || accept_word("True") || accept_word("t") ? 1 : 0;
    return value.bits != 0 || accept_word("false") || accept_word("False") || accept_word("f");
  }

  TFMEM_NOINLINE bool accept_float(FieldType type, Cell& value) {
    const FloatLayout layout = float_layout(type);
    value.bits = accept_sign() ? layout.sign : 0;
    if (is_letter(peek())) {
      const std::string_view word = read_word();
      const bool is_nan = equals_in_any_case(word, "nan");
      value.bits |= is_nan ? layout.quiet_nan : layout.infinity;
      return is_nan || equals_in_any_case(word, "inf") || equals_in_any_case(word, "infinity");
    }
    const Decimal number = read_decimal(text(), at());
    if ((number.whole.empty() && number.fraction.empty()) || number.has_leading_zero()) {
      return false;
    }
    move_to(number.end);
    if (to_lower(peek()) == 'f') advance();
    value.bits |= float_bits(type, number);
    return at_number_end();
  }

  static bool equals_in_any_case(std::string_view word, std::string_view lower_case) {
    if (word.size() != lower_case.size()) return false;
    for (std::size_t i = 0; i < word.size(); ++i) {
      if (to_lower(word[i]) != lower_case[i]) return false;
    }
    return true;
  }

  bool read_text(FieldType type, bool check_utf8, Cell& value) {
    const char* const start = at();
    if (!is_quote(peek())) return fail_value(type, start);
    std::string_view content;
    bool is_plain = false;
    if (!read_strings(content, is_plain)) return false;
    value = Cell::of(content);
    return is_plain || type == FieldType::bytes || !check_utf8 || is_utf8(content) ||
           fail(ErrorCode::invalid_utf8, start);
  }

  TFMEM_COLD bool fail_value(FieldType type, const char* where) {
    return fail_expecting(describe_type(type), where, ErrorCode::bad_value);
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
