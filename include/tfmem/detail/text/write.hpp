#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/print/lines.hpp"
#include "tfmem/detail/print/unknown.hpp"
#include "tfmem/detail/reflection/values.hpp"
#include "tfmem/detail/text/tokens.hpp"
#include "tfmem/detail/textual/any_opener.hpp"
#include "tfmem/textual/options.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class TextWriter {
 public:
  /// Only a program that can meet an `Any` compiles its form.
  template <bool with_any>
  static std::string write(const MessageDescriptor& type, const void* message,
                           const TextWriteOptions& options) {
    TextWriter writer(options);
    if constexpr (with_any) writer.expand_any_ = &TextWriter::expand_any;
    writer.write_message(type, message);
    return std::move(writer.out_).finish();
  }

 private:
  explicit TextWriter(const TextWriteOptions& options)
      : out_(options.single_line), options_(options) {}

  void write_message(const MessageDescriptor& type, const void* message) {
    if (TFMEM_RARELY(access_of(type).form == Form::any) && (this->*expand_any_)(type, message))
      return;
    each_field(type, message, [&](const FieldDescriptor& field) TFMEM_INLINE_LAMBDA {
      if (!field.repeated) {
        write_value(field.name, field, access_of(field).get(message, {}));
      } else if (field.shape == Shape::list) {
        write_list(field, message);
      } else {
        write_map(field, message);
      }
      return true;
    });
    const UnknownBytes* const unknown = access_of(type).unknown_fields(message);
    if (unknown != nullptr && !unknown->empty()) UnknownFieldWriter::write(out_, unknown->bytes());
  }

  /// Writes `[type.url/x.Y] { ... }`, unless that would not read back.
  bool expand_any(const MessageDescriptor& type, const void* message) {
    const std::string_view type_url = access_of(type.fields[0]).get(message, {}).text();
    const AnyType* const held = find_any_type(options_.any_types, type_url);
    // Bytes can hold one `Any` in another without end, so those that are open share a depth limit.
    const Limits limits{.max_depth = Limits{}.max_depth - out_.depth() - 1};
    if (held == nullptr || limits.max_depth < 0 || !has_sound_escapes(type_url)) return false;
    for (const char character : type_url) {
      if (!is_url_character(character)) return false;
    }
    const PaddedName name(std::string("[").append(type_url).append("]"));
    const auto write_held = [&](const void* inner) {
      out_.open_block(name);
      write_message(*held->descriptor, inner);
      out_.close_block();
      return true;
    };
    return any_opener_.open(type, message, *held, limits, write_held).has_value();
  }

  void write_list(const FieldDescriptor& field, const void* message) {
    const std::size_t start = out_.size();
    const std::size_t count = access_of(field).size(message);
    for (std::size_t index = 0; index < count; ++index) {
      write_value(field.name, field, access_of(field).get(message, {.bits = index}));
      out_.note_progress(start, index + 1, count);
    }
  }

  TFMEM_NOINLINE void write_map(const FieldDescriptor& field, const void* message) {
    static constexpr char key_name[print_block] = "key";
    static constexpr char value_name[print_block] = "value";
    access_of(field).each(message, [&](Cell key, Cell value) {
      out_.open_block(field.name);
      write_scalar(key_name, field.key_type, key);
      write_value(value_name, field, value);
      out_.close_block();
      return true;
    });
  }

  TFMEM_INLINE void write_value(std::string_view name, const FieldDescriptor& field, Cell value) {
    if (field.type == FieldType::message) {
      out_.open_block(name);
      write_message(access_of(field).message_type(), value.address);
      out_.close_block();
      return;
    }
    if (field.type == FieldType::enumeration) {
      if (const EnumValue* const named = field.enum_type->find(from_cell<std::int32_t>(value))) {
        return out_.write_word(name, named->name);
      }
    }
    write_scalar(name, field.type, value);
  }

  TFMEM_INLINE void write_scalar(std::string_view name, FieldType type, Cell value) {
    if (is_string_like(type)) return out_.write_string(name, value.text());
    out_.write_number(name, type, value.bits);
  }

  TextLines out_;
  AnyOpener any_opener_;
  const TextWriteOptions& options_;
  bool (TextWriter::*expand_any_)(const MessageDescriptor&, const void*) = nullptr;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
