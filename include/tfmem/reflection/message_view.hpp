#pragma once

// Reading the fields of a message whose type is known only at run time.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/reflection/argument.hpp"
#include "tfmem/detail/reflection/descriptor_of.hpp"

namespace tfmem::inline TFMEM_RELEASE {

class MessageView;

/// One value of any field. A string or a message in it points into the message that was read. An
/// enum's name is empty if its number has none.
using FieldValue = std::variant<bool, std::int32_t, std::int64_t, std::uint32_t, std::uint64_t,
                                float, double, std::string_view, EnumValue, MessageView>;

/// Points at a message, which must outlive it. A field is given by its name, JSON name, number or
/// descriptor, and a `place` is a list index or a map key.
class MessageView {
 public:
  template <Message T>
  MessageView(const T& message) : MessageView(tfmem::descriptor<T>(), &message) {}
  template <Message T>
  MessageView(const T&&) = delete;

  [[nodiscard]] const MessageDescriptor& descriptor() const { return *type_; }

  /// The message, or null if it is no `T`.
  template <Message T>
  [[nodiscard]] const T* as() const {
    return type_ == &tfmem::descriptor<T>() ? static_cast<const T*>(message_) : nullptr;
  }

  /// Whether the field would be written.
  Result<bool> has(detail::FieldId id) const {
    return with_field<bool>(id, [this](const FieldDescriptor& field) { return count(field) != 0; });
  }

  Result<bool> has(detail::FieldId id, const detail::Argument& place) const {
    return with_place<bool>(id, place, [this](const FieldDescriptor& field, detail::Cell at) {
      return holds(field, at);
    });
  }

  /// Of a list or a map.
  Result<std::size_t> size(detail::FieldId id) const {
    return with_field<std::size_t>(id, [this](const FieldDescriptor& field) -> Result<std::size_t> {
      if (field.repeated) return count(field);
      return detail::field_error(field, ErrorCode::wrong_type, "is no list or map");
    });
  }

  /// A singular field, or its default if it is absent. `Value` is the field's own C++ type,
  /// `std::string_view`, `EnumValue`, `MessageView` or `FieldValue`.
  template <class Value = FieldValue>
  Result<Value> get(detail::FieldId id) const {
    return with_singular<Value>(id, [this](const FieldDescriptor& field) {
      if (field.shape == Shape::plain || count(field) != 0) return read<Value>(field, {});
      const MessageDescriptor* const inner = field.message_type();
      return convert<Value>(field, {.address = inner ? inner->access.default_instance() : nullptr});
    });
  }

  template <class Value = FieldValue>
  Result<Value> get(detail::FieldId id, const detail::Argument& place) const {
    return with_place<Value>(id, place, [this](const FieldDescriptor& field, detail::Cell at) {
      return holds(field, at) ? read<Value>(field, at) : Result<Value>(no_element(field, at));
    });
  }

  /// A map's keys, in order.
  Result<std::vector<FieldValue>> keys(detail::FieldId id) const;

  /// The fields that would be written, in number order.
  [[nodiscard]] std::vector<const FieldDescriptor*> present_fields() const {
    std::vector<const FieldDescriptor*> present;
    for (const FieldDescriptor& field : type_->fields) {
      if (count(field) != 0) present.push_back(&field);
    }
    return present;
  }

  /// Null if the type keeps none.
  [[nodiscard]] const UnknownFields* unknown_fields() const {
    return type_->access.unknown_fields(message_);
  }

 protected:
  friend class AnyMessage;

  MessageView(const MessageDescriptor& type, const void* message)
      : type_(&type), message_(message) {}

  [[nodiscard]] const void* address() const { return message_; }

  template <class Outcome, class Use>
  Result<Outcome> with_field(detail::FieldId id, Use use) const {
    const FieldDescriptor* const field = id.find_in(*type_);
    if (field == nullptr) return id.missing_from(*type_);
    return use(*field);
  }

  template <class Outcome, class Use>
  Result<Outcome> with_singular(detail::FieldId id, Use use) const {
    return with_field<Outcome>(id, [&](const FieldDescriptor& field) -> Result<Outcome> {
      if (!field.repeated) return use(field);
      return detail::field_error(field, ErrorCode::wrong_type, "needs an index or a key");
    });
  }

  template <class Outcome, class Use>
  Result<Outcome> with_place(detail::FieldId id, const detail::Argument& place, Use use) const {
    return with_field<Outcome>(id, [&](const FieldDescriptor& field) -> Result<Outcome> {
      Result<detail::Cell> at = place.as_place(field);
      if (!at) return std::move(at).error();
      return use(field, *at);
    });
  }

  [[nodiscard]] bool holds(const FieldDescriptor& field, detail::Cell place) const {
    return field.shape == Shape::map ? field.access.map->contains(message_, place)
                                     : place.bits < count(field);
  }

  TFMEM_COLD static Error no_element(const FieldDescriptor& field, detail::Cell place) {
    const bool is_map = field.shape == Shape::map;
    Error error{.code = ErrorCode::bad_value, .cause = is_map ? "no such key" : "no such element"};
    detail::prepend_key(error, is_map ? field.key_type : FieldType::uint64, place);
    detail::prepend_field(error, field.name);
    return error;
  }

 private:
  [[nodiscard]] std::size_t count(const FieldDescriptor& field) const {
    return field.access.count(message_);
  }

  template <class Value>
  Result<Value> read(const FieldDescriptor& field, detail::Cell place) const {
    return convert<Value>(field, field.access.get(message_, place));
  }

  template <class Value>
  static Result<Value> convert(const FieldDescriptor& field, detail::Cell cell) {
    if constexpr (std::is_same_v<Value, FieldValue>) {
      return to_value(field, field.type, cell);
    } else {
      static_assert(std::is_class_v<Value> ? Message<Value> || ByteRange<Value> ||
                                                 detail::OneOf<Value, MessageView, EnumValue>
                                           : detail::natural_type<Value>() != FieldType::deduced,
                    "tfmem: no field has this type");
      const auto wanted = detail::ValueKind::of<Value>();
      const auto held = detail::ValueKind::of(field);
      if (!wanted.suits(held)) return detail::type_error(field, held, wanted);
      if constexpr (Message<Value>) {
        return *static_cast<const Value*>(cell.address);
      } else if constexpr (detail::OneOf<Value, MessageView, EnumValue>) {
        return std::get<Value>(to_value(field, field.type, cell));
      } else {
        return detail::from_cell<Value>(cell);
      }
    }
  }

  /// `type` is that of the field's values or of its keys.
  static FieldValue to_value(const FieldDescriptor& field, FieldType type, detail::Cell cell);

  const MessageDescriptor* type_;
  const void* message_;
};

inline FieldValue MessageView::to_value(const FieldDescriptor& field, FieldType type,
                                        detail::Cell cell) {
  using detail::from_cell;
  switch (detail::ValueKind::plain(type)) {
    case FieldType::boolean:
      return from_cell<bool>(cell);
    case FieldType::int32:
      return from_cell<std::int32_t>(cell);
    case FieldType::int64:
      return from_cell<std::int64_t>(cell);
    case FieldType::uint32:
      return from_cell<std::uint32_t>(cell);
    case FieldType::uint64:
      return from_cell<std::uint64_t>(cell);
    case FieldType::float32:
      return from_cell<float>(cell);
    case FieldType::float64:
      return from_cell<double>(cell);
    case FieldType::string:
      return cell.text();
    case FieldType::enumeration: {
      const EnumValue* const named = field.enum_type->find(from_cell<std::int32_t>(cell));
      return named != nullptr ? *named : EnumValue{{}, from_cell<std::int32_t>(cell)};
    }
    default:
      return MessageView(field.access.message_type(), cell.address);
  }
}

inline Result<std::vector<FieldValue>> MessageView::keys(detail::FieldId id) const {
  using Keys = std::vector<FieldValue>;
  return with_field<Keys>(id, [this](const FieldDescriptor& field) -> Result<Keys> {
    if (field.shape != Shape::map) {
      return detail::field_error(field, ErrorCode::wrong_type, "is no map");
    }
    Keys found;
    field.access.map->each(message_, [&](detail::Cell key, detail::Cell) {
      found.push_back(to_value(field, field.key_type, key));
      return true;
    });
    return found;
  });
}

}  // namespace tfmem::inline TFMEM_RELEASE
