#pragma once

// ProtoJSON's forms of numbers, bools, strings and enums.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/json/base64.hpp"
#include "tfmem/detail/json/tokens.hpp"
#include "tfmem/detail/reflection/values.hpp"
#include "tfmem/detail/textual/digits.hpp"
#include "tfmem/detail/textual/floats.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A string in a cell is good until the next read.
class JsonValues : public JsonTokens {
 public:
  using JsonTokens::JsonTokens;

  /// Reads any type but a message or an enum.
  [[nodiscard]] TFMEM_INLINE bool read_scalar(FieldType type, Cell& value) {
    if (is_integer(type)) return accept_plain_integer(type, value) || read_number(type, value);
    if (is_string_like(type)) return read_text(type, value);
    if (type != FieldType::boolean) return read_number(type, value);
    value.bits = accept("true") ? 1 : 0;
    return value.bits != 0 || accept("false") || fail_value(type, at());
  }

  /// Leaves `value` empty for an unknown name that is to be ignored.
  [[nodiscard]] bool read_enum(const EnumDescriptor& type, bool ignore_unknown,
                               std::optional<Cell>& value) {
    const char* const start = at();
    if (access_of(type).is_null && accept("null")) {
      value.emplace();
      return true;
    }
    if (peek() == '"') {
      std::string_view name;
      if (!read_string(name, storage_)) return false;
      if (const EnumValue* const known = type.find(name)) {
        value = to_cell(known->number);
        return true;
      }
      const std::optional<JsonNumber> number = read_json_number(name);
      if (!number || number->magnitude.end != name.data() + name.size()) {
        return ignore_unknown || fail(ErrorCode::unknown_name, start, no_such_value(type, name));
      }
      move_to(start);
    }
    return read_number(FieldType::enumeration, value.emplace());
  }

  /// A string key may point into `storage`, and so outlasts the reading of its value.
  [[nodiscard]] bool read_map_key(FieldType type, Cell& key, std::string& storage) {
    const char* const start = at();
    std::string_view content;
    if (!read_key(content, storage)) return false;
    if (type == FieldType::string) {
      key = Cell::of(content);
      return true;
    }
    if (type == FieldType::boolean) {
      key.bits = content == "true" ? 1 : 0;
      return key.bits != 0 || content == "false" || fail_value(type, start);
    }
    return convert_quoted(type, content, key) || fail_value(type, start);
  }

  [[nodiscard]] bool read_name(std::string_view& name) { return read_key(name, storage_); }
  [[nodiscard]] bool skip() { return skip_value(storage_); }

 private:
  /// The usual case: a few digits, in quotes or not. Passes nothing if it is any other.
  TFMEM_INLINE bool accept_plain_integer(FieldType type, Cell& value) {
    const std::size_t quotes = peek() == '"' ? 1 : 0;
    const bool negative = peek(quotes) == '-';
    const char* const first = at() + quotes + (negative ? 1 : 0);
    const DigitRun run = read_digits(text(), first);
    const auto size = static_cast<std::size_t>(run.end - first);
    if (size - 1 >= exact_digits || (*first == '0' && size != 1)) return false;
    const char after = peek(static_cast<std::size_t>(run.end - at()));
    const bool ends = quotes != 0 ? after == '"' : after != '.' && (after | 0x20) != 'e';
    if (!ends || !make_integer(type, negative, run.value, value)) return false;
    move_to(run.end + quotes);
    return true;
  }

  TFMEM_NOINLINE bool read_number(FieldType type, Cell& value) {
    const char* const start = at();
    if (peek() == '"') {
      std::string_view content;
      return read_string(content, storage_) &&
             (convert_quoted(type, content, value) || fail_value(type, start));
    }
    const std::optional<JsonNumber> number = read_json_number(rest());
    if (!number || !convert(type, *number, value)) return fail_value(type, start);
    move_to(number->magnitude.end);
    return true;
  }

  static bool convert_quoted(FieldType type, std::string_view content, Cell& value) {
    if (const std::optional<JsonNumber> number = read_json_number(content)) {
      return number->magnitude.end == content.data() + content.size() &&
             convert(type, *number, value);
    }
    if (!is_float(type)) return false;
    const FloatLayout layout = float_layout(type);
    value.bits = content == "NaN"         ? layout.quiet_nan
                 : content == "Infinity"  ? layout.infinity
                 : content == "-Infinity" ? layout.infinity | layout.sign
                                          : 0;
    return value.bits != 0;
  }

  static bool convert(FieldType type, const JsonNumber& number, Cell& value) {
    if (is_float(type)) {
      const FloatLayout layout = float_layout(type);
      const std::uint64_t magnitude = float_bits(type, number.magnitude);
      value.bits = magnitude | (number.negative ? layout.sign : 0);
      return magnitude != layout.infinity;
    }
    const std::optional<std::uint64_t> magnitude = to_integer(number.magnitude);
    return magnitude && make_integer(type, number.negative, *magnitude, value);
  }

  bool read_text(FieldType type, Cell& value) {
    const char* const start = at();
    std::string_view content;
    if (peek() != '"') return fail_value(type, start);
    if (!read_string(content, storage_)) return false;
    if (type == FieldType::bytes && !read_base64(content, content, bytes_)) {
      return fail_expecting("base64", start, ErrorCode::bad_value);
    }
    value = Cell::of(content);
    return true;
  }

  TFMEM_COLD bool fail_value(FieldType type, const char* where) {
    return fail_expecting(describe_type(type), where, ErrorCode::bad_value);
  }

  std::string storage_;
  std::string bytes_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
