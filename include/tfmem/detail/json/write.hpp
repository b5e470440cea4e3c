#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/json/base64.hpp"
#include "tfmem/detail/json/escape.hpp"
#include "tfmem/detail/reflection/descriptor_of.hpp"
#include "tfmem/detail/reflection/values.hpp"
#include "tfmem/detail/textual/printer.hpp"

namespace tfmem::inline TFMEM_RELEASE {

struct JsonWriteOptions {
  /// Spaces for each level, or 0 for one compact line. 1 is libprotobuf's `add_whitespace`.
  int indent = 0;
  /// Write `temp_memory_size` instead of `tempMemorySize`.
  bool proto_field_names = false;
  /// Also write zeros, empty strings, lists and maps. An absent optional or oneof stays out.
  bool print_defaults = false;
  /// Leave out `unmodelled` fields instead of failing. Other unknown fields are always left out.
  bool ignore_unknown_fields = false;
  Limits limits{};
  /// Write 64-bit integers as numbers, with every digit. JavaScript rounds those above 2^53.
  bool unquoted_int64 = false;
};

namespace detail {

class JsonWriter {
 public:
  explicit JsonWriter(const JsonWriteOptions& options)
      : options_(options),
        indent_(options.indent > 0 ? static_cast<std::size_t>(options.indent) : 0) {}

  Result<std::string> write(const MessageDescriptor& type, const void* message) && {
    if (!write_message(type, message)) return std::move(error_);
    if (indent_ != 0) out_.put('\n');
    if (!within_size()) return std::move(error_);
    return std::move(out_).take();
  }

 private:
  static constexpr FloatWords float_words{"\"NaN\"", "\"Infinity\"", "\"-Infinity\""};

  bool write_message(const MessageDescriptor& type, const void* message) {
    if (!type.access.other_names.empty() && !loses_nothing(type, message)) return false;
    open('{');
    for (const FieldDescriptor& field : type.fields) {
      const std::size_t count = field.access.count(message);
      if (count == 0 && !prints_default(field)) continue;
      const std::string_view key =
          as_key(options_.proto_field_names ? field.name : field.json_name);
      out_.stop_at(put_gap(put_padded(start_item(key.size() + 1), key)));
      const bool written = !field.repeated ? write_value(field, field.access.get(message, {}))
                           : field.shape == Shape::list ? write_list(field, message, count)
                                                        : write_map(field, message);
      if (!written) {
        prepend_field(error_, field.name);
        return false;
      }
    }
    return close('}');
  }

  [[nodiscard]] bool prints_default(const FieldDescriptor& field) const {
    return options_.print_defaults && (field.repeated || field.shape == Shape::plain);
  }

  bool write_list(const FieldDescriptor& field, const void* message, std::size_t count) {
    open('[');
    const std::size_t start = out_.size();
    for (std::size_t index = 0; index < count; ++index) {
      out_.stop_at(start_item(0));
      if (!write_value(field, field.access.get(message, {.bits = index}))) {
        prepend_index(error_, index);
        return false;
      }
      out_.note_progress(start, index + 1, count);
    }
    return close(']');
  }

  TFMEM_NOINLINE bool write_map(const FieldDescriptor& field, const void* message) {
    open('{');
    const auto write_entry = [&](Cell key, Cell value) {
      if (enter() && write_key(field.key_type, key) && write_value(field, value)) return leave();
      prepend_key(error_, field.key_type, key);
      return false;
    };
    return field.access.map->each(message, write_entry) && close('}');
  }

  bool write_key(FieldType type, Cell key) {
    out_.stop_at(start_item(0));
    out_.put('"');
    if (type == FieldType::string) {
      if (!write_escaped(key.text())) return false;
    } else if (type == FieldType::boolean) {
      write_bool(key);
    } else {
      out_.stop_at(put_integer(out_.room(number_room), key.bits, is_signed_integer(type)));
    }
    out_.stop_at(put_gap(put_text(out_.room(3), "\":")));
    return true;
  }

  TFMEM_INLINE bool write_value(const FieldDescriptor& field, Cell value) {
    if (is_integer(field.type)) {
      write_integer(field.type, value);
      return true;
    }
    if (field.type != FieldType::message) return write_other(field, value);
    return enter() && write_message(field.access.message_type(), value.address) && leave();
  }

  TFMEM_INLINE void write_integer(FieldType type, Cell value) {
    const std::size_t quotes = is_64_bit_integer(type) && !options_.unquoted_int64 ? 1 : 0;
    char* at = out_.room(number_room);
    *at = '"';
    at = put_integer(at + quotes, value.bits, is_signed_integer(type));
    *at = '"';
    out_.stop_at(at + quotes);
  }

  bool write_other(const FieldDescriptor& field, Cell value) {
    if (is_string_like(field.type)) return write_string(field.type, value.text());
    if (field.type == FieldType::boolean) {
      write_bool(value);
    } else if (field.type != FieldType::enumeration) {
      out_.stop_at(put_float_cell(out_.room(number_room), field.type, value, float_words));
    } else if (const EnumValue* named = field.enum_type->find(from_cell<std::int32_t>(value))) {
      return write_string(FieldType::string, named->name);
    } else {
      write_integer(field.type, value);
    }
    return true;
  }

  bool write_string(FieldType type, std::string_view text) {
    out_.put('"');
    if (type == FieldType::bytes) {
      write_base64(out_, text);
    } else if (!write_escaped(text)) {
      return false;
    }
    out_.put('"');
    return true;
  }

  bool write_escaped(std::string_view text) {
    return write_json_escaped(out_, text) || fail(ErrorCode::invalid_utf8);
  }

  void write_bool(Cell value) { value.bits != 0 ? out_.put("true") : out_.put("false"); }

  TFMEM_INLINE void open(char bracket) {
    out_.put(bracket);
    margin_ += indent_;
    has_item_ = false;
  }

  /// Writes the comma and line break before a member or element, and leaves `wanted` bytes of room.
  TFMEM_INLINE char* start_item(std::size_t wanted) {
    char* const at = out_.room(2 + margin_ + wanted);
    *at = ',';
    return put_line_break(at + (std::exchange(has_item_, true) ? 1 : 0));
  }

  TFMEM_INLINE bool close(char bracket) {
    margin_ -= indent_;
    char* at = out_.room(2 + margin_);
    if (std::exchange(has_item_, true)) at = put_line_break(at);
    *at = bracket;
    out_.stop_at(at + 1);
    return within_size();
  }

  TFMEM_INLINE char* put_line_break(char* at) const {
    if (indent_ == 0) return at;
    *at = '\n';
    return put_spaces(at + 1, margin_);
  }

  TFMEM_INLINE char* put_gap(char* at) const {
    *at = ' ';
    return at + (indent_ != 0 ? 1 : 0);
  }

  bool enter() { return ++depth_ <= options_.limits.max_depth || fail(ErrorCode::depth_limit); }
  bool leave() {
    --depth_;
    return true;
  }

  bool within_size() {
    return out_.size() <= options_.limits.max_bytes || fail(ErrorCode::size_limit);
  }

  TFMEM_NOINLINE bool loses_nothing(const MessageDescriptor& type, const void* message) {
    const UnknownFields* const unknown = type.access.unknown_fields(message);
    if (options_.ignore_unknown_fields || unknown == nullptr || unknown->empty()) return true;
    for (const UnknownField& field : *unknown) {
      for (const OtherName& other : type.access.other_names) {
        if (other.role != Role::unmodelled || other.number != field.number) continue;
        error_ = {ErrorCode::not_modelled, std::string(not_modelled_cause),
                  std::string(other.name)};
        return false;
      }
    }
    return true;
  }

  TFMEM_COLD bool fail(ErrorCode code) {
    error_ = code == ErrorCode::depth_limit  ? depth_limit_error(options_.limits.max_depth)
             : code == ErrorCode::size_limit ? size_limit_error(options_.limits.max_bytes)
                                             : Error{.code = code};
    return false;
  }

  JsonWriteOptions options_;
  std::size_t indent_;
  std::size_t margin_ = 0;
  int depth_ = 0;
  /// Whether the innermost open object or list has anything in it yet.
  bool has_item_ = false;
  Printer out_;
  Error error_;
};

}  // namespace detail

/// Fails for a string that is not UTF-8, past a limit, or if an `unmodelled` field would be lost.
template <Message T>
Result<std::string> to_json(const T& message, const JsonWriteOptions& options = {}) {
  return detail::JsonWriter(options).write(descriptor<T>(), &message);
}

}  // namespace tfmem::inline TFMEM_RELEASE
