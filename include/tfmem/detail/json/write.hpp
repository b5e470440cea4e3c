#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/budget.hpp"
#include "tfmem/detail/json/base64.hpp"
#include "tfmem/detail/json/escape.hpp"
#include "tfmem/detail/json/layout.hpp"
#include "tfmem/detail/print/floats.hpp"
#include "tfmem/detail/reflection/values.hpp"
#include "tfmem/detail/textual/any_opener.hpp"
#include "tfmem/textual/options.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class JsonWriter : JsonLayout {
 public:
  /// Writes a message that is not of `Form::object`.
  using WriteForm = bool (*)(JsonWriter& writer, const MessageDescriptor& type,
                             const void* message);

  /// `write_form` may be null if there will be no such message.
  JsonWriter(const JsonWriteOptions& options, WriteForm write_form)
      : JsonLayout(options.indent > 0 ? static_cast<std::size_t>(options.indent) : 0),
        options_(options),
        write_form_(write_form),
        budget_(options_.limits) {}

  Result<std::string> write(const MessageDescriptor& type, const void* message) && {
    if (!write_message(type, message)) return std::move(error_);
    end_text();
    if (!within_size()) return std::move(error_);
    return std::move(out_).take();
  }

 private:
  friend class JsonFormWriter;

  static constexpr FloatWords float_words{"\"NaN\"", "\"Infinity\"", "\"-Infinity\""};

  bool write_message(const MessageDescriptor& type, const void* message) {
    if (TFMEM_RARELY(access_of(type).form != Form::object))
      return write_form_(*this, type, message);
    open('{');
    return write_members(type, message) && close('}');
  }

  TFMEM_INLINE bool write_members(const MessageDescriptor& type, const void* message) {
    if (!access_of(type).other_names.empty() && !loses_nothing(type, message)) return false;
    const auto write = [&](const FieldDescriptor& field)
                           TFMEM_INLINE_LAMBDA { return write_member(field, message); };
    return each_field(type, message, write, options_.print_defaults);
  }

  TFMEM_INLINE bool write_member(const FieldDescriptor& field, const void* message) {
    if (TFMEM_RARELY(write_form_ != nullptr) && !field.repeated &&
        is_left_out(field, access_of(field).get(message, {}))) {
      return true;
    }
    const std::string_view name = options_.proto_field_names ? field.name : field.json_name;
    if (TFMEM_RARELY(access_of(field).has_unusual_name)) {
      if (!write_escaped_key(name)) return false;
    } else {
      const std::string_view key = as_key(name);
      out_.stop_at(put_gap(put_padded(start_item(key.size() + 1), key)));
    }
    if (write_content(field, message)) return true;
    prepend_field(error_, field.name);
    return false;
  }

  TFMEM_COLD bool write_escaped_key(std::string_view name) {
    out_.stop_at(start_item(0));
    if (!write_string(FieldType::string, name)) return false;
    out_.stop_at(put_gap(put_text(out_.room(2), ":")));
    return true;
  }

  /// A `google.protobuf.Value` that holds nothing has no form, and libprotobuf leaves it out.
  TFMEM_INLINE bool is_left_out(const FieldDescriptor& field, Cell value) const {
    if (!TFMEM_RARELY(write_form_ != nullptr) || field.type != FieldType::message) return false;
    const MessageAccess& access = access_of(access_of(field).message_type());
    return access.form == Form::value && access.groups[0].present(value.address) == 0;
  }

  TFMEM_INLINE bool write_content(const FieldDescriptor& field, const void* message) {
    if (!field.repeated) return write_value(field, access_of(field).get(message, {}));
    return field.shape == Shape::list ? write_list(field, message) : write_map(field, message);
  }

  bool write_list(const FieldDescriptor& field, const void* message) {
    open('[');
    const std::size_t start = out_.size();
    const std::size_t count = access_of(field).size(message);
    for (std::size_t index = 0; index < count; ++index) {
      const Cell value = access_of(field).get(message, {.bits = index});
      if (is_left_out(field, value)) continue;
      out_.stop_at(start_item(0));
      if (!write_value(field, value)) {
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
      if (is_left_out(field, value)) return true;
      if (enter() && write_key(field.key_type, key) && write_value(field, value)) return leave();
      prepend_key(error_, field.key_type, key);
      return false;
    };
    return access_of(field).each(message, write_entry) && close('}');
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
    return enter() && write_message(access_of(field).message_type(), value.address) && leave();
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
      out_.stop_at(put_float_bits(out_.room(number_room), field.type, value.bits, float_words));
    } else if (access_of(*field.enum_type).is_null) {
      out_.put("null");
    } else if (const EnumValue* named = field.enum_type->find(from_cell<std::int32_t>(value));
               named != nullptr && !options_.enums_as_numbers) {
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

  TFMEM_INLINE bool close(char bracket) {
    put_closing(bracket);
    return within_size();
  }

  bool enter() { return budget_.enter() || fail(ErrorCode::depth_limit); }
  bool leave() {
    budget_.leave();
    return true;
  }

  bool within_size() {
    return out_.size() <= options_.limits.max_bytes || fail(ErrorCode::size_limit);
  }

  TFMEM_NOINLINE bool loses_nothing(const MessageDescriptor& type, const void* message) {
    const UnknownBytes* const unknown = access_of(type).unknown_fields(message);
    if (options_.ignore_unknown_fields || unknown == nullptr || unknown->empty()) return true;
    for (const UnknownField& field : unknown->fields()) {
      for (const OtherName& other : access_of(type).other_names) {
        if (other.role != Role::unmodelled || other.number != field.number) continue;
        error_ = {ErrorCode::not_modelled, std::string(not_modelled_cause),
                  std::string(other.name)};
        return false;
      }
    }
    return true;
  }

  TFMEM_COLD bool fail(ErrorCode code, std::string_view cause = {}) {
    error_ = budget_.error(code);
    error_.cause += cause;
    return false;
  }

  const JsonWriteOptions& options_;
  WriteForm write_form_;
  Budget budget_;
  AnyOpener any_opener_;
  Error error_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
