#pragma once

// Reading the well-known types from their own forms.

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/detail/json/field_mask.hpp"
#include "tfmem/detail/json/read.hpp"
#include "tfmem/detail/json/time.hpp"
#include "tfmem/detail/textual/any_type.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class JsonFormParser {
 public:
  static bool read(JsonParser& parser, Filler& filler) {
    const JsonFormParser form(parser, filler);
    switch (access_of(filler.type()).form) {
      case Form::value:
        return parser.read_content(filler, form.field(kind_of_value(parser.input_.peek())));
      case Form::duration:
        return form.read_time(read_duration, R"(a duration such as "1.5s", within 10,000 years)");
      case Form::timestamp:
        return form.read_time(read_timestamp, R"(a time such as "2024-02-29T12:00:00Z")");
      case Form::field_mask:
        return form.read_field_mask();
      case Form::any:
        return form.read_any();
      default:
        return parser.read_content(filler, form.field(0));
    }
  }

 private:
  JsonFormParser(JsonParser& parser, Filler& filler)
      : parser_(parser), input_(parser.input_), filler_(filler), start_(input_.at()) {}

  [[nodiscard]] const FieldDescriptor& field(std::size_t index) const {
    return filler_.type().fields[index];
  }

  /// The index of the field of a `Value` for what starts with this character.
  static std::size_t kind_of_value(char first) {
    const char digit = translate(first, "n\"tf{[", "023345");
    return digit != 0 ? digit_value(digit) : 1;
  }

  [[nodiscard]] bool read_time(std::optional<TimeValue> (*convert)(std::string_view),
                               std::string_view wanted) const {
    Cell text;
    if (!input_.read_scalar(FieldType::string, text)) return false;
    const std::optional<TimeValue> time = convert(text.text());
    if (!time) return fail(wanted);
    return filler_.put(field(0), {}, to_cell(time->seconds)) &&
           filler_.put(field(1), {}, to_cell(time->nanos));
  }

  [[nodiscard]] bool read_field_mask() const {
    Cell text;
    if (!input_.read_scalar(FieldType::string, text)) return false;
    const std::string_view paths = text.text();
    for (std::size_t from = 0; from <= paths.size() && !paths.empty();) {
      const std::string_view spelled = paths.substr(from, paths.find(',', from) - from);
      const std::optional<std::string> path = path_from_json(spelled);
      if (!path) return fail("paths in lowerCamelCase");
      if (!filler_.put(field(0), list_end, Cell::of(*path))) return false;
      from += spelled.size() + 1;
    }
    return true;
  }

  [[nodiscard]] bool read_any() const {
    if (input_.peek() != '{') return fail("an object");
    std::string type_url;
    const char* type_key = nullptr;
    if (!find_type(type_url, type_key)) return false;
    if (type_key == nullptr) return true;
    const AnyType* const held = find_any_type(parser_.options_.any_types, type_url);
    if (held == nullptr) {
      return input_.fail(ErrorCode::unknown_name, type_key, no_such_any_type(type_url));
    }
    input_.move_to(start_);
    return filler_.put_any(*held, type_url, [&](void* inner) {
      return input_.enter() && read_held(*held->descriptor, inner, type_key) && input_.leave();
    });
  }

  /// Reads ahead to `"@type"`, which may be any member. Only an empty object may lack it.
  [[nodiscard]] bool find_type(std::string& type_url, const char*& type_key) const {
    bool is_empty = true;
    const auto look_at_member = [&] {
      is_empty = false;
      const char* const key = input_.at();
      std::string_view name;
      if (!input_.read_name(name) || !input_.read_colon()) return false;
      if (name != "@type") return skip_noting_types();
      if (Cell text; input_.read_scalar(FieldType::string, text)) {
        type_url = text.text();
        type_key = key;
      }
      return false;
    };
    const auto noted = parser_.type_keys_.extract(start_);
    if (noted) input_.move_to(noted.mapped());
    const bool ended = noted ? look_at_member() : input_.read_items<'}'>(look_at_member);
    if (!ended) return type_key != nullptr;
    return is_empty || input_.fail(ErrorCode::bad_value, start_, R"(an Any needs a "@type")");
  }

  /// Passes a value, and notes each `"@type"` in it, so that the `Any`s inside need not each read
  /// ahead over the same text. One that stands near its object's start is quick to find again, and
  /// gets no note. The notes take no more memory than the limit has left.
  [[nodiscard]] bool skip_noting_types() const {
    constexpr std::size_t note_size = 8 * sizeof(void*);
    constexpr std::ptrdiff_t short_way = 256;
    const std::size_t most_notes = input_.budget().memory_left() / note_size;
    std::string storage;
    return input_.skip_value(
        storage, [&](const char* object, const char* key, std::string_view name) {
          if (name == "@type" && key - object > short_way && parser_.type_keys_.size() < most_notes)
            parser_.type_keys_.try_emplace(object, key);
        });
  }

  /// The members beside `"@type"` are the message's own, or one `"value"` for a form like these.
  [[nodiscard]] bool read_held(const MessageDescriptor& type, void* message,
                               const char* type_key) const {
    Filler members(input_, type, message);
    bool has_value = false;
    const bool ended = input_.read_items<'}'>([&] {
      const char* const key = input_.at();
      std::string_view name;
      if (!input_.read_name(name) || !input_.read_colon()) return false;
      if (key == type_key) return input_.skip();
      const bool is_value = name == "value" && access_of(type).form != Form::object;
      if (name == "@type" || (is_value && std::exchange(has_value, true))) {
        return input_.fail(ErrorCode::duplicate, key, "the key is given twice");
      }
      if (is_value) return parser_.read_message(type, message);
      if (access_of(type).form == Form::object) {
        input_.move_to(key);
        return parser_.read_member(members);
      }
      return parser_.options_.ignore_unknown_fields
                 ? input_.skip()
                 : input_.fail_expecting(R"("value")", key, ErrorCode::unknown_name);
    });
    return ended && (has_value || access_of(type).form == Form::object ||
                     input_.fail(ErrorCode::bad_value, start_, R"(this Any needs a "value")"));
  }

  [[nodiscard]] bool fail(std::string_view wanted) const {
    return input_.fail_expecting(wanted, start_, ErrorCode::bad_value);
  }

  JsonParser& parser_;
  JsonValues& input_;
  Filler& filler_;
  const char* start_;
};

/// A `Parse`. Only a program that can meet a well-known type compiles their forms.
template <bool with_forms>
Result<void> parse_json(std::string_view text, const MessageDescriptor& type, void* message,
                        const ParseOptions& options) {
  JsonParser::ReadForm read_form = nullptr;
  if constexpr (with_forms) read_form = &JsonFormParser::read;
  return JsonParser(text, options, read_form).parse(type, message);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
