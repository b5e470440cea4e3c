#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/stream.hpp"
#include "tfmem/detail/reflection/descriptor_of.hpp"
#include "tfmem/detail/reflection/values.hpp"
#include "tfmem/detail/text/lines.hpp"
#include "tfmem/detail/text/unknown.hpp"

namespace tfmem::inline TFMEM_RELEASE {

struct TextWriteOptions {
  /// Spaces between fields and none at the end, instead of one field on each line.
  bool single_line = false;
};

namespace detail {

class TextWriter {
 public:
  explicit TextWriter(const TextWriteOptions& options) : out_(options.single_line) {}

  std::string write(const MessageDescriptor& type, const void* message) && {
    write_message(type, message);
    return std::move(out_).finish();
  }

 private:
  static constexpr FloatWords float_words{"nan", "inf", "-inf"};

  void write_message(const MessageDescriptor& type, const void* message) {
    for (const FieldDescriptor& field : type.fields) {
      const std::size_t count = field.access.count(message);
      if (count == 0) continue;
      if (!field.repeated) {
        write_value(field.name, field, field.access.get(message, {}));
      } else if (field.shape == Shape::list) {
        write_list(field, message, count);
      } else {
        write_map(field, message);
      }
    }
    const UnknownFields* const unknown = type.access.unknown_fields(message);
    if (unknown != nullptr && !unknown->empty()) UnknownFieldWriter::write(out_, unknown->bytes());
  }

  void write_list(const FieldDescriptor& field, const void* message, std::size_t count) {
    const std::size_t start = out_.size();
    for (std::size_t index = 0; index < count; ++index) {
      write_value(field.name, field, field.access.get(message, {.bits = index}));
      out_.note_progress(start, index + 1, count);
    }
  }

  TFMEM_NOINLINE void write_map(const FieldDescriptor& field, const void* message) {
    static constexpr char key_name[print_block] = "key";
    static constexpr char value_name[print_block] = "value";
    field.access.map->each(message, [&](Cell key, Cell value) {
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
      write_message(field.access.message_type(), value.address);
      out_.close_block();
      return;
    }
    if (field.type == FieldType::enumeration) {
      if (const EnumValue* const named = field.enum_type->find(from_cell<std::int32_t>(value))) {
        return out_.end_line(put_text(out_.start_value(name, named->name.size()), named->name));
      }
    }
    write_scalar(name, field.type, value);
  }

  TFMEM_INLINE void write_scalar(std::string_view name, FieldType type, Cell value) {
    if (is_string_like(type)) return out_.write_string(name, value.text());
    char* const at = out_.start_value(name, number_room);
    if (type == FieldType::boolean) {
      out_.end_line(value.bits != 0 ? put_text(at, "true") : put_text(at, "false"));
    } else if (is_float(type)) {
      out_.end_line(put_float_cell(at, type, value, float_words));
    } else {
      out_.end_line(put_integer(at, value.bits, is_signed_integer(type)));
    }
  }

  TextLines out_;
};

}  // namespace detail

/// Unknown fields come last, by number. Cannot fail: any byte of a string has an escape.
template <Message T>
std::string to_text(const T& message, const TextWriteOptions& options = {}) {
  return detail::TextWriter(options).write(descriptor<T>(), &message);
}

/// Prints one line. `using tfmem::operator<<;` brings this to the messages of another namespace.
template <class Traits, Message T>
detail::OutputStream<Traits>& operator<<(detail::OutputStream<Traits>& stream, const T& message) {
  return stream << to_text(message, {.single_line = true});
}

}  // namespace tfmem::inline TFMEM_RELEASE
