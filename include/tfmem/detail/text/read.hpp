#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/text/values.hpp"
#include "tfmem/detail/textual/filler.hpp"
#include "tfmem/detail/textual/scanner.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class TextParser {
 public:
  /// A `Parse`. Only a program that can meet an `Any` compiles its form.
  template <bool with_any>
  static Result<void> parse(std::string_view text, const MessageDescriptor& type, void* message,
                            const ParseOptions& options) {
    TextParser parser(text, options);
    if constexpr (with_any) parser.read_any_ = &TextParser::read_any;
    if (parser.input_.start() && parser.read_message(type, message, 0)) return {};
    return std::move(parser.input_.error());
  }

 private:
  TextParser(std::string_view text, const ParseOptions& options)
      : input_(text, options.limits),
        any_types_(options.any_types),
        ignore_unknown_(options.ignore_unknown_fields) {}

  bool read_message(const MessageDescriptor& type, void* message, char closing) {
    Filler filler(input_, type, message);
    return input_.read_fields(closing, [&]() TFMEM_INLINE_LAMBDA { return read_field(filler); });
  }

  TFMEM_INLINE bool read_block(const MessageDescriptor& type, void* message) {
    char closing = 0;
    return input_.open_block(closing) && read_message(type, message, closing) && input_.leave();
  }

  TFMEM_INLINE bool read_field(Filler& filler) {
    const char* const start = input_.at();
    const FieldDescriptor* field =
        filler.predict([&, word = input_.peek_word()](const FieldDescriptor& candidate) {
          return input_.looks_at_name(candidate.name, word) &&
                 input_.accept_word_of(candidate.name.size());
        });
    if (field == nullptr) [[unlikely]] {
      if (input_.peek() == '[' && access_of(filler.type()).form == Form::any) {
        return (this->*read_any_)(filler);
      }
      std::string_view name;
      if (!input_.read_name(name) ||
          !filler.look_up(name, start, Format::text, ignore_unknown_, field)) {
        return false;
      }
      if (field == nullptr) return skip_values();
    }
    return (filler.claim(*field, start, field->repeated) && filler.may_set(*field, start) &&
            read_values(filler, *field)) ||
           input_.fail_in(field->name);
  }

  /// Reads `[type.url/x.Y] { ... }`, which sets both fields of an `Any`.
  bool read_any(Filler& filler) {
    const char* const start = input_.at();
    std::string type_url;
    if (!input_.read_bracketed(type_url)) return false;
    const AnyType* const held = find_any_type(any_types_, type_url);
    if (held == nullptr) {
      return ignore_unknown_
                 ? skip_values()
                 : input_.fail(ErrorCode::unknown_name, start, no_such_any_type(type_url));
    }
    for (const FieldDescriptor& field : filler.type().fields) {
      if (!filler.claim(field, start, false)) return input_.fail_in(field.name);
    }
    input_.accept_mark(':');
    return filler.put_any(*held, type_url,
                          [&](void* inner) { return read_block(*held->descriptor, inner); });
  }

  TFMEM_INLINE bool read_values(Filler& filler, const FieldDescriptor& field) {
    if (!read_colon(field.shape == Shape::map ? FieldType::message : field.type)) return false;
    if (!field.repeated) return read_value(filler, field, {});
    if (input_.peek() != '[') return read_element(filler, field);
    return input_.read_list([&] { return read_element(filler, field); });
  }

  bool read_element(Filler& filler, const FieldDescriptor& field) {
    const std::size_t index = access_of(field).size(filler.message());
    return (field.shape == Shape::map ? read_entry(filler, field)
                                      : read_value(filler, field, list_end)) ||
           input_.fail_in_element(index);
  }

  /// The `key` and the `value` of a map entry, as far as they have been read.
  struct Entry {
    Cell key{};
    std::string key_storage{};
    bool has_key = false;
    bool has_value = false;
    /// A value that came before its key, and so is still to be read.
    const char* early_value = nullptr;
  };

  TFMEM_NOINLINE bool read_entry(Filler& filler, const FieldDescriptor& field) {
    Entry entry;
    char closing = 0;
    if (!input_.open_block(closing) ||
        !input_.read_fields(closing, [&] { return read_entry_part(filler, field, entry); })) {
      return false;
    }
    if (entry.early_value != nullptr) {
      const char* const end = input_.at();
      input_.move_to(entry.early_value);
      if (!read_entry_value(filler, field, entry.key)) return false;
      input_.move_to(end);
    } else if (!entry.has_value) {
      access_of(field).erase(filler.message(), entry.key);
      if (!filler.put(field, entry.key, {})) return false;
    }
    return input_.leave();
  }

  TFMEM_INLINE bool read_entry_part(Filler& filler, const FieldDescriptor& field, Entry& entry) {
    const char* const start = input_.at();
    if (input_.accept_word("key")) {
      return (filler.claim_once(entry.has_key, start) && read_key(field, entry)) ||
             input_.fail_in("key");
    }
    if (input_.accept_word("value")) {
      if (!filler.claim_once(entry.has_value, start)) return input_.fail_in("value");
      if (entry.has_key) return read_entry_value(filler, field, entry.key);
      entry.early_value = input_.at();
      return skip_values() || input_.fail_in("value");
    }
    std::string_view name;
    if (!input_.read_name(name)) return false;
    if (ignore_unknown_) return skip_values();
    return input_.fail(ErrorCode::unknown_name, start, "a map entry has no field " + excerpt(name));
  }

  TFMEM_INLINE bool read_key(const FieldDescriptor& field, Entry& entry) {
    if (!read_colon(field.key_type) ||
        !input_.read_scalar(field.key_type, field.check_utf8, entry.key)) {
      return false;
    }
    if (field.key_type != FieldType::string) return true;
    input_.keep(entry.key, entry.key_storage);
    return input_.charge(string_cost(entry.key.text().size()));
  }

  /// A later entry replaces an earlier one with its key.
  bool read_entry_value(Filler& filler, const FieldDescriptor& field, Cell key) {
    access_of(field).erase(filler.message(), key);
    return (read_colon(field.type) && read_value(filler, field, key)) || input_.fail_in("value");
  }

  TFMEM_INLINE bool read_colon(FieldType type) {
    return input_.accept_mark(':') || type == FieldType::message ||
           input_.fail_expecting("a colon");
  }

  TFMEM_INLINE bool read_value(Filler& filler, const FieldDescriptor& field, Cell place) {
    if (field.type == FieldType::message) {
      void* const inner = filler.open(field, place);
      return inner != nullptr && read_block(access_of(field).message_type(), inner);
    }
    if (field.type == FieldType::enumeration) return read_enum(filler, field, place);
    Cell value;
    return input_.read_scalar(field.type, field.check_utf8, value) &&
           filler.put(field, place, value);
  }

  bool read_enum(Filler& filler, const FieldDescriptor& field, Cell place) {
    const char* const start = input_.at();
    std::optional<Cell> value;
    return input_.read_enum(*field.enum_type, ignore_unknown_, value) &&
           (!value || filler.put_enum(field, place, *value, start, ignore_unknown_));
  }

  /// Checks and passes what follows the name of a field that is not kept.
  TFMEM_NOINLINE bool skip_values() {
    const bool has_colon = input_.accept_mark(':');
    const auto skip_value = [&] {
      if (TextTokens::opens_block(input_.peek())) return skip_block();
      return has_colon ? input_.skip_scalar() : input_.fail_expecting("a colon or {");
    };
    return input_.peek() == '[' ? input_.read_list(skip_value) : skip_value();
  }

  bool skip_block() {
    char closing = 0;
    std::string_view name;
    return input_.open_block(closing) &&
           input_.read_fields(closing, [&] { return input_.read_name(name) && skip_values(); }) &&
           input_.leave();
  }

  TextValues input_;
  AnyTypes any_types_;
  bool ignore_unknown_;
  bool (TextParser::*read_any_)(Filler&) = nullptr;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
