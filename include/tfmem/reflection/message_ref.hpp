#pragma once

// Changing the fields of a message whose type is known only at run time.

#include <string>
#include <type_traits>
#include <utility>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/reflection/argument.hpp"
#include "tfmem/detail/schema/traits.hpp"
#include "tfmem/reflection/message_view.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A `MessageView` that can also write. A call that fails changes nothing.
///
/// A `value` is a number that the field can hold exactly, a bool, a string, an enum or its name, or
/// a message of the field's type. It may be part of the message that it goes into.
class MessageRef : public MessageView {
 public:
  template <Message T>
    requires(!std::is_const_v<T>)
  MessageRef(T& message) : MessageView(message) {
    detail::require_owning<T>();
  }

  template <Message T>
  [[nodiscard]] T* as() const {
    return const_cast<T*>(MessageView::as<T>());
  }

  template <class Value>
  Result<void> set(detail::FieldId id, const Value& value) const {
    return with_singular<void>(
        id, [&](const FieldDescriptor& field) { return this->store(field, {}, value); });
  }

  /// Replaces an element of a list, or adds or replaces an entry of a map.
  template <class Value>
  Result<void> set(detail::FieldId id, const detail::Argument& place, const Value& value) const {
    return with_element<void>(id, place, [&](const FieldDescriptor& field, detail::Cell at) {
      return this->store(field, at, value);
    });
  }

  /// Appends to a list.
  template <class Value>
  Result<void> add(detail::FieldId id, const Value& value) const {
    return with_list<void>(id, [&](const FieldDescriptor& field) {
      return this->store(field, detail::list_end, value);
    });
  }

  /// Appends a blank message to a list. Like a reference to an element of a `std::vector`, the
  /// result is good until the list grows again.
  Result<MessageRef> add(detail::FieldId id) const {
    return with_list<MessageRef>(
        id, [this](const FieldDescriptor& field) { return open(field, detail::list_end); });
  }

  /// A submessage, which is made present if it is not.
  Result<MessageRef> edit(detail::FieldId id) const {
    return with_singular<MessageRef>(
        id, [this](const FieldDescriptor& field) { return open(field, {}); });
  }

  /// A message in a list, or in a map, which gains the key if it lacks it.
  Result<MessageRef> edit(detail::FieldId id, const detail::Argument& place) const {
    return with_element<MessageRef>(
        id, place,
        [this](const FieldDescriptor& field, detail::Cell at) { return open(field, at); });
  }

  Result<void> clear(detail::FieldId id) const {
    return with_field<void>(id, [this](const FieldDescriptor& field) {
      field.access.clear(target());
      return Result<void>();
    });
  }

  /// Removes a key from a map, if it is there.
  Result<void> erase(detail::FieldId id, const detail::Argument& key) const {
    return with_place<void>(id, key, [this](const FieldDescriptor& field, detail::Cell at) {
      if (field.shape != Shape::map) {
        return Result<void>(detail::field_error(field, ErrorCode::wrong_type, "is no map"));
      }
      field.access.map->erase(target(), at);
      return Result<void>();
    });
  }

 private:
  friend class AnyMessage;

  MessageRef(const MessageDescriptor& type, void* message) : MessageView(type, message) {}

  [[nodiscard]] void* target() const { return const_cast<void*>(address()); }

  template <class Outcome, class Use>
  Result<Outcome> with_list(detail::FieldId id, Use use) const {
    return with_field<Outcome>(id, [&](const FieldDescriptor& field) -> Result<Outcome> {
      if (field.shape == Shape::list) return use(field);
      return detail::field_error(field, ErrorCode::wrong_type, "is no list");
    });
  }

  template <class Outcome, class Use>
  Result<Outcome> with_element(detail::FieldId id, const detail::Argument& place, Use use) const {
    return with_place<Outcome>(
        id, place, [&](const FieldDescriptor& field, detail::Cell at) -> Result<Outcome> {
          if (field.shape == Shape::list && !holds(field, at)) return no_element(field, at);
          return use(field, at);
        });
  }

  Result<MessageRef> open(const FieldDescriptor& field, detail::Cell place) const {
    if (field.type != FieldType::message) {
      return detail::type_error(field, detail::ValueKind::of(field), {FieldType::message});
    }
    return MessageRef(field.access.message_type(), field.access.put(target(), place, {}));
  }

  // Both copy first, since making room may move or destroy the value.

  Result<void> store(const FieldDescriptor& field, detail::Cell place,
                     const detail::Argument& value) const {
    Result<detail::Cell> cell = value.as_value(field);
    if (!cell) return std::move(cell).error();
    if (detail::is_string_like(field.type)) {
      field.access.put(target(), place, detail::Cell::of(std::string(cell->text())));
    } else {
      field.access.put(target(), place, *cell);
    }
    return {};
  }

  template <Message T>
  Result<void> store(const FieldDescriptor& field, detail::Cell place, const T& value) const {
    const auto held = detail::ValueKind::of(field);
    const auto given = detail::ValueKind::of<T>();
    if (!given.suits(held)) return detail::type_error(field, held, given);
    T copy = value;
    *static_cast<T*>(field.access.put(target(), place, {})) = std::move(copy);
    return {};
  }
};

/// A `MessageRef`, or a `MessageView` of a message that is `const` or borrows.
template <class T>
  requires Message<std::remove_const_t<T>>
auto reflect(T& message) {
  if constexpr (std::is_const_v<T> || detail::borrows<std::remove_const_t<T>>) {
    return MessageView(message);
  } else {
    return MessageRef(message);
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE
