#pragma once

// What a caller passes to reflection, and its check against a field.

#include <cfloat>
#include <cstddef>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/utf8.hpp"
#include "tfmem/detail/reflection/descriptor_of.hpp"
#include "tfmem/detail/reflection/values.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

TFMEM_COLD inline Error field_error(const FieldDescriptor& field, ErrorCode code,
                                    std::string_view cause) {
  return {.code = code, .cause = std::string(cause), .path = std::string(field.name)};
}

/// A type as reflection compares it: `sint32` is `int32`, and `bytes` is `string`.
struct ValueKind {
  FieldType type = FieldType::deduced;
  /// Null also for a bare `EnumValue`, which suits any enum.
  const EnumDescriptor* enum_type = nullptr;
  /// Null also for a `MessageView`, which suits any message.
  const MessageDescriptor* message_type = nullptr;

  static constexpr FieldType plain(FieldType declared) {
    return declared == FieldType::bytes ? FieldType::string : value_type_of(declared);
  }

  template <class Value>
  static ValueKind of() {
    if constexpr (Enumeration<Value>) {
      return {.type = FieldType::enumeration, .enum_type = &enum_descriptor_of<Value>};
    } else if constexpr (Message<Value>) {
      return {.type = FieldType::message, .message_type = &descriptor_of<Value>};
    } else if constexpr (std::is_same_v<Value, EnumValue>) {
      return {.type = FieldType::enumeration};
    } else {
      return {.type = plain(natural_type<Value>())};
    }
  }

  static ValueKind of(const FieldDescriptor& field) {
    return {plain(field.type), field.enum_type, field.message_type()};
  }

  [[nodiscard]] bool suits(const ValueKind& held) const {
    return type == held.type && (enum_type == nullptr || same_type(*enum_type, *held.enum_type)) &&
           (message_type == nullptr || same_type(*message_type, *held.message_type));
  }

  [[nodiscard]] std::string_view words() const {
    if (enum_type != nullptr) return enum_type->full_name;
    if (message_type != nullptr) return message_type->full_name;
    return type == FieldType::boolean ? "a bool" : describe_type(type);
  }
};

TFMEM_COLD inline Error type_error(const FieldDescriptor& field, const ValueKind& held,
                                   const ValueKind& given) {
  return field_error(
      field, ErrorCode::wrong_type,
      std::string("takes ").append(held.words()).append(", not ").append(given.words()));
}

/// A number, bool, enum or string, given as a value, a list index or a map key.
class Argument {
 public:
  template <class Value>
    requires(is_numeric(natural_type<Value>()) && natural_type<Value>() != FieldType::deduced)
  Argument(Value value) : kind_(ValueKind::of<Value>()), cell_(to_cell(value)) {}
  Argument(EnumValue value) : kind_{FieldType::enumeration}, cell_(to_cell(value.number)) {}
  Argument(const char* text) : Argument(std::string_view(text)) {}
  template <ByteRange Range>
    requires(!std::is_array_v<Range>)
  Argument(const Range& bytes) : kind_{FieldType::string}, cell_(to_cell(bytes)) {}

  /// Takes a `FieldValue`. The message that one may hold suits no field.
  template <class... Values>
  Argument(const std::variant<Values...>& any) {
    const auto take = [this]<class Value>(const Value& value) {
      if constexpr (std::is_convertible_v<Value, Argument>) *this = value;
    };
    std::visit(take, any);
  }

  /// Whether it is a number or bool that `field` takes as it is, from `cell()`.
  [[nodiscard]] TFMEM_INLINE bool is_number_of(const FieldDescriptor& field) const {
    return kind_.type == field.type && is_numeric(kind_.type) &&
           kind_.type != FieldType::enumeration;
  }
  [[nodiscard]] Cell cell() const { return cell_; }

  /// Converts to a value of `field`, if that loses nothing.
  [[nodiscard]] Result<Cell> as_value(const FieldDescriptor& field) const {
    if (kind_.type == FieldType::deduced) {
      return field_error(field, ErrorCode::wrong_type,
                         "a MessageView cannot be stored; pass the message itself, or use edit");
    }
    if (field.type == FieldType::enumeration && kind_.type == FieldType::string) {
      if (const EnumValue* named = field.enum_type->find(cell_.text())) {
        return to_cell(named->number);
      }
      return field_error(field, ErrorCode::unknown_name,
                         no_such_value(*field.enum_type, cell_.text()));
    }
    Result<Cell> value = convert(field, ValueKind::of(field), field.type);
    if (!value || is_allowed(field, *value)) return value;
    return field_error(field, ErrorCode::bad_value, no_such_value(*field.enum_type, *value));
  }

  /// Converts to an index or key of a list or map, which need not hold it.
  [[nodiscard]] Result<Cell> as_place(const FieldDescriptor& field) const {
    const FieldType type = field.shape == Shape::map ? field.key_type : FieldType::uint64;
    return convert(field, {ValueKind::plain(type)}, type);
  }

 private:
  [[nodiscard]] Result<Cell> convert(const FieldDescriptor& field, const ValueKind& target,
                                     FieldType declared) const {
    if (kind_.suits(target)) {
      if (declared == FieldType::string && field.check_utf8 && !is_utf8(cell_.text())) {
        return field_error(field, ErrorCode::invalid_utf8, {});
      }
      return cell_;
    }
    Cell converted;
    bool exact = false;
    if (is_integer(kind_.type) && (is_integer(target.type) || target.enum_type != nullptr)) {
      const bool negative = is_signed_integer(kind_.type) && cell_.bits >> 63 != 0;
      exact =
          make_integer(target.type, negative, negative ? 0 - cell_.bits : cell_.bits, converted);
    } else if (is_float(kind_.type) && is_float(target.type)) {
      exact = change_width(converted);
    } else {
      return type_error(field, target, kind_);
    }
    if (exact) return converted;
    return field_error(field, ErrorCode::bad_value,
                       std::string("the number does not fit ").append(target.words()));
  }

  bool change_width(Cell& converted) const {
    if (kind_.type == FieldType::float32) {
      converted = to_cell(double{from_cell<float>(cell_)});
      return true;
    }
    constexpr FloatLayout layout = float_layout(FieldType::float64);
    const auto wide = from_cell<double>(cell_);
    const bool finite = (cell_.bits & layout.infinity) != layout.infinity;
    if (finite && (wide > double{FLT_MAX} || wide < -double{FLT_MAX})) return false;
    converted = to_cell(static_cast<float>(wide));
    return !finite || bits_of(double{from_cell<float>(converted)}) == cell_.bits;
  }

  ValueKind kind_;
  Cell cell_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
