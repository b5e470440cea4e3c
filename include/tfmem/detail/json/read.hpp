#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/json/values.hpp"
#include "tfmem/detail/textual/filler.hpp"
#include "tfmem/detail/textual/scanner.hpp"

namespace tfmem::inline TFMEM_RELEASE {
namespace detail {

class JsonParser {
 public:
  static Result<void> parse(std::string_view text, const MessageDescriptor& type, void* message,
                            const ParseOptions& options) {
    JsonParser parser(text, options);
    if (parser.read_document(type, message)) return {};
    return std::move(parser.input_.error());
  }

 private:
  JsonParser(std::string_view text, const ParseOptions& options)
      : input_(text, options.limits), ignore_unknown_(options.ignore_unknown_fields) {}

  bool read_document(const MessageDescriptor& type, void* message) {
    if (!input_.start()) return false;
    if (input_.next() != '{') return input_.fail_expecting("a JSON object");
    if (!read_message(type, message)) return false;
    input_.next();
    return input_.left() == 0 || input_.fail_expecting("the end of the input");
  }

  bool read_message(const MessageDescriptor& type, void* message) {
    Filler filler(input_, type, message);
    return input_.read_items<'}'>([&] { return read_member(filler); });
  }

  TFMEM_INLINE bool read_member(Filler& filler) {
    const char* const start = input_.at();
    const FieldDescriptor* field = filler.predict([this](const FieldDescriptor& candidate) {
      return input_.accept(as_key(candidate.*spelling_));
    });
    if (field != nullptr) [[likely]] {
      input_.next();
    } else {
      if (!read_name(filler, field)) return false;
      if (field == nullptr) return input_.skip();
    }
    return (filler.claim(*field, start, false) && read_field(filler, *field, start)) ||
           input_.fail_in(field->name);
  }

  TFMEM_NOINLINE bool read_name(Filler& filler, const FieldDescriptor*& field) {
    const char* const start = input_.at();
    std::string_view name;
    if (!input_.read_name(name) ||
        !filler.look_up(name, start, Format::json, ignore_unknown_, field)) {
      return false;
    }
    if (field != nullptr && field->*spelling_ != name) {
      spelling_ = field->name == name ? &FieldDescriptor::name : &FieldDescriptor::json_name;
    }
    return input_.read_colon();
  }

  TFMEM_INLINE bool read_field(Filler& filler, const FieldDescriptor& field, const char* start) {
    if (input_.accept("null")) return true;
    if (!field.repeated) return filler.may_set(field, start) && read_value(filler, field, {});
    return field.shape == Shape::list ? read_list(filler, field) : read_map(filler, field);
  }

  bool read_list(Filler& filler, const FieldDescriptor& field) {
    if (input_.peek() != '[') return fail_kind("a list");
    std::size_t count = 0;
    return input_.read_items<']'>([&] {
      const std::size_t index = count++;
      return read_value(filler, field, list_end) || input_.fail_in_element(index);
    });
  }

  TFMEM_NOINLINE bool read_map(Filler& filler, const FieldDescriptor& field) {
    if (input_.peek() != '{') return fail_kind("an object");
    std::string storage;
    return input_.read_items<'}'>([&] {
      const char* const start = input_.at();
      Cell key;
      if (!input_.read_map_key(field.key_type, key, storage)) return false;
      if (read_entry(filler, field, key, start)) return true;
      prepend_key(input_.error(), field.key_type, key);
      return false;
    });
  }

  bool read_entry(Filler& filler, const FieldDescriptor& field, Cell key, const char* start) {
    if (field.access.map->contains(filler.message(), key)) {
      return input_.fail(ErrorCode::duplicate, start, "the key is given twice");
    }
    return input_.charge(field.key_type == FieldType::string ? key.text().size() : 0) &&
           input_.read_colon() && input_.enter() && read_value(filler, field, key) &&
           input_.leave();
  }

  TFMEM_INLINE bool read_value(Filler& filler, const FieldDescriptor& field, Cell place) {
    if (field.type == FieldType::message) {
      if (input_.peek() != '{') return fail_kind("an object");
      void* const inner = filler.open(field, place);
      return inner != nullptr && input_.enter() &&
             read_message(field.access.message_type(), inner) && input_.leave();
    }
    if (field.type == FieldType::enumeration) {
      std::optional<Cell> value;
      return input_.read_enum(*field.enum_type, ignore_unknown_, value) &&
             (!value || filler.put(field, place, *value));
    }
    Cell value;
    return input_.read_scalar(field.type, value) && filler.put(field, place, value);
  }

  TFMEM_COLD bool fail_kind(std::string_view wanted) {
    return input_.fail_expecting(wanted, input_.at(), ErrorCode::bad_value);
  }

  JsonValues input_;
  bool ignore_unknown_;
  /// The style of the last name that was not predicted.
  std::string_view FieldDescriptor::* spelling_ = &FieldDescriptor::json_name;
};

}  // namespace detail

template <class T>
Result<T> from_json(std::string_view text, const ParseOptions& options = {}) {
  return detail::parse_new<T>(&detail::JsonParser::parse, text, options);
}

/// Replaces the content of `message`, of which `text` may be part. On an error it is cleared.
template <Message T>
Result<void> from_json_into(std::string_view text, T& message, const ParseOptions& options = {}) {
  return detail::parse_into(&detail::JsonParser::parse, text, message, options);
}

}  // namespace tfmem::inline TFMEM_RELEASE
