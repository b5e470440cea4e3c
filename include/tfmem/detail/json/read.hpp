#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/json/values.hpp"
#include "tfmem/detail/textual/filler.hpp"
#include "tfmem/detail/textual/scanner.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class JsonParser {
 public:
  /// Reads a message that is not of `Form::object`.
  using ReadForm = bool (*)(JsonParser& parser, Filler& filler);

  /// `read_form` may be null if there will be no such message.
  JsonParser(std::string_view text, const ParseOptions& options, ReadForm read_form)
      : input_(text, options.limits), options_(options), read_form_(read_form) {}

  Result<void> parse(const MessageDescriptor& type, void* message) && {
    if (read_document(type, message)) return {};
    return std::move(input_.error());
  }

 private:
  friend class JsonFormParser;

  bool read_document(const MessageDescriptor& type, void* message) {
    if (!input_.start()) return false;
    if (input_.next() != '{' && access_of(type).form == Form::object) {
      return input_.fail_expecting("a JSON object");
    }
    if (!read_message(type, message)) return false;
    input_.next();
    return input_.left() == 0 || input_.fail_expecting("the end of the input");
  }

  bool read_message(const MessageDescriptor& type, void* message) {
    Filler filler(input_, type, message);
    if (TFMEM_RARELY(access_of(type).form != Form::object)) return read_form_(*this, filler);
    if (input_.peek() != '{') return fail_kind("an object");
    return input_.read_items<'}'>([&]() TFMEM_INLINE_LAMBDA { return read_member(filler); });
  }

  TFMEM_INLINE bool read_member(Filler& filler) {
    const char* const start = input_.at();
    const FieldDescriptor* field =
        filler.predict([&, word = input_.peek_word()](const FieldDescriptor& candidate) {
          return input_.looks_at_name(as_key(candidate.*spelling_), word);
        });
    if (field != nullptr) [[likely]] {
      input_.advance(as_key(field->*spelling_).size());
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
        !filler.look_up(name, start, Format::json, options_.ignore_unknown_fields, field)) {
      return false;
    }
    if (field != nullptr && field->*spelling_ != name) {
      spelling_ = field->name == name ? &FieldDescriptor::name : &FieldDescriptor::json_name;
    }
    return input_.read_colon();
  }

  TFMEM_INLINE bool read_field(Filler& filler, const FieldDescriptor& field, const char* start) {
    if (input_.peek() == 'n' && !takes_null(field) && input_.accept("null")) return true;
    return filler.may_set(field, start) && read_content(filler, field);
  }

  /// Whether `null` is a value of the field, and not its absence.
  static bool takes_null(const FieldDescriptor& field) {
    if (field.repeated) return false;
    if (field.type == FieldType::message)
      return access_of(*field.message_type()).form == Form::value;
    return field.enum_type != nullptr && access_of(*field.enum_type).is_null;
  }

  TFMEM_INLINE bool read_content(Filler& filler, const FieldDescriptor& field) {
    if (!field.repeated) return read_value(filler, field, {});
    return field.shape == Shape::list ? read_list(filler, field) : read_map(filler, field);
  }

  bool read_list(Filler& filler, const FieldDescriptor& field) {
    if (input_.peek() != '[') return fail_kind("a list");
    std::size_t count = 0;
    return input_.read_items<']'>([&]() TFMEM_INLINE_LAMBDA {
      const std::size_t index = count++;
      return read_value(filler, field, list_end) || input_.fail_in_element(index);
    });
  }

  TFMEM_NOINLINE bool read_map(Filler& filler, const FieldDescriptor& field) {
    if (input_.peek() != '{') return fail_kind("an object");
    std::string storage;
    return input_.read_items<'}'>([&]() TFMEM_INLINE_LAMBDA {
      const char* const start = input_.at();
      Cell key;
      if (!input_.read_map_key(field.key_type, key, storage)) return false;
      if (read_entry(filler, field, key, start)) return true;
      prepend_key(input_.error(), field.key_type, key);
      return false;
    });
  }

  TFMEM_INLINE bool read_entry(Filler& filler, const FieldDescriptor& field, Cell key,
                               const char* start) {
    if (access_of(field).contains(filler.message(), key)) {
      return input_.fail(ErrorCode::duplicate, start, "the key is given twice");
    }
    return input_.charge(field.key_type == FieldType::string ? string_cost(key.text().size())
                                                             : 0) &&
           input_.read_colon() && input_.enter() && read_value(filler, field, key) &&
           input_.leave();
  }

  TFMEM_INLINE bool read_value(Filler& filler, const FieldDescriptor& field, Cell place) {
    if (field.type == FieldType::message) {
      void* const inner = filler.open(field, place);
      return inner != nullptr && input_.enter() &&
             read_message(access_of(field).message_type(), inner) && input_.leave();
    }
    if (field.type == FieldType::enumeration) return read_enum(filler, field, place);
    Cell value;
    return input_.read_scalar(field.type, value) && filler.put(field, place, value);
  }

  bool read_enum(Filler& filler, const FieldDescriptor& field, Cell place) {
    const char* const start = input_.at();
    const bool ignore_unknown = options_.ignore_unknown_fields;
    std::optional<Cell> value;
    return input_.read_enum(*field.enum_type, ignore_unknown, value) &&
           (!value || filler.put_enum(field, place, *value, start, ignore_unknown));
  }

  TFMEM_COLD bool fail_kind(std::string_view wanted) {
    return input_.fail_expecting(wanted, input_.at(), ErrorCode::bad_value);
  }

  JsonValues input_;
  const ParseOptions& options_;
  ReadForm read_form_;
  /// Where `"@type"` stands in the objects that a search for an outer one has passed over.
  std::map<const char*, const char*> type_keys_;
  /// The style of the last name that was not predicted.
  std::string_view FieldDescriptor::* spelling_ = &FieldDescriptor::json_name;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
