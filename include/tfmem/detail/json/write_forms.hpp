#pragma once

// Writing the well-known types in their own forms.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/detail/json/field_mask.hpp"
#include "tfmem/detail/json/time.hpp"
#include "tfmem/detail/json/write.hpp"
#include "tfmem/detail/textual/any_type.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class JsonFormWriter {
 public:
  static bool write(JsonWriter& writer, const MessageDescriptor& type, const void* message) {
    const JsonFormWriter form(writer, type, message);
    switch (access_of(type).form) {
      case Form::value:
        return form.write_value();
      case Form::duration:
        return form.write_time(is_duration, duration_text);
      case Form::timestamp:
        return form.write_time(is_timestamp, timestamp_text);
      case Form::field_mask:
        return form.write_field_mask();
      case Form::any:
        return form.write_any();
      default:
        return writer.write_content(type.fields[0], message);
    }
  }

 private:
  JsonFormWriter(JsonWriter& writer, const MessageDescriptor& type, const void* message)
      : writer_(writer), type_(type), message_(message) {}

  [[nodiscard]] Cell get(std::size_t field, std::size_t index = 0) const {
    return access_of(type_.fields[field]).get(message_, {.bits = index});
  }

  [[nodiscard]] bool write_value() const {
    const std::uint64_t present = access_of(type_).groups[0].present(message_);
    if (present == 0) return fail(" holds nothing");
    const auto index = static_cast<std::size_t>(std::countr_zero(present));
    constexpr std::uint64_t infinity = float_layout(FieldType::float64).infinity;
    if (type_.fields[index].type == FieldType::float64 &&
        (get(index).bits & infinity) == infinity) {
      return fail(" holds a number that is not finite, which would read back as a string");
    }
    return writer_.write_value(type_.fields[index], get(index));
  }

  [[nodiscard]] bool write_time(bool (*is_valid)(TimeValue),
                                std::string (*to_text)(TimeValue)) const {
    const TimeValue time{from_cell<std::int64_t>(get(0)), from_cell<std::int32_t>(get(1))};
    if (!is_valid(time)) return fail(" has seconds or nanos out of range");
    return writer_.write_string(FieldType::string, to_text(time));
  }

  [[nodiscard]] bool write_field_mask() const {
    std::string joined;
    for (std::size_t index = 0; index < access_of(type_.fields[0]).size(message_); ++index) {
      const std::string_view path = get(0, index).text();
      const std::optional<std::string> camel_case = path_to_json(path);
      if (!camel_case) return fail(" has a path with no lowerCamelCase form: " + excerpt(path));
      joined.append(index == 0 ? "" : ",").append(*camel_case);
    }
    return writer_.write_string(FieldType::string, joined);
  }

  [[nodiscard]] bool write_any() const {
    const std::string_view type_url = get(0).text();
    writer_.open('{');
    if (type_url.empty() && get(1).text().empty()) return writer_.close('}');
    const AnyType* const held = find_any_type(writer_.options_.any_types, type_url);
    if (held == nullptr) return writer_.fail(ErrorCode::unknown_name, no_such_any_type(type_url));
    bool written = false;
    const auto write_held = [&](const void* inner) {
      const MessageDescriptor& type = *held->descriptor;
      return written = access_of(type).form == Form::object
                           ? writer_.write_members(type, inner)
                           : write_key("value") && writer_.write_message(type, inner);
    };
    if (!write_key("@type") || !writer_.write_string(FieldType::string, type_url) ||
        !writer_.enter()) {
      return false;
    }
    Result<void> unpacked =
        writer_.any_opener_.open(type_, message_, *held, writer_.options_.limits, write_held);
    if (!unpacked) writer_.error_ = std::move(unpacked).error();
    return written && writer_.leave() && writer_.close('}');
  }

  [[nodiscard]] bool write_key(std::string_view key) const {
    return writer_.write_key(FieldType::string, Cell::of(key));
  }

  [[nodiscard]] TFMEM_COLD bool fail(std::string_view fault) const {
    return writer_.fail(ErrorCode::bad_value, std::string(type_.full_name).append(fault));
  }

  JsonWriter& writer_;
  const MessageDescriptor& type_;
  const void* message_;
};

/// Only a program that can meet a well-known type compiles their forms.
template <bool with_forms>
Result<std::string> write_json(const MessageDescriptor& type, const void* message,
                               const JsonWriteOptions& options) {
  JsonWriter::WriteForm write_form = nullptr;
  if constexpr (with_forms) write_form = &JsonFormWriter::write;
  return JsonWriter(options, write_form).write(type, message);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
