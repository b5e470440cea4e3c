#pragma once

// Changing the fields of a message whose type is known only at run time.

#include <type_traits>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/reflection/field_slot.hpp"
#include "tfmem/detail/schema/traits.hpp"
#include "tfmem/reflection/message_view.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A `MessageView` that can also write. A call that fails changes nothing.
///
/// A `value` is a number that the field can hold exactly, a bool, a string, an enum or its name, or
/// a message of the field's type. It may be part of the message that it goes into.
///
/// The errors are `unknown_name` for a field or an enum name; `wrong_type` for a value of another
/// type, or a call that does not suit the field's shape; `invalid_utf8`; and `bad_value` for a
/// number that does not fit or that a closed enum lacks, an index past the end or a missing key.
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
  TFMEM_INLINE Result<void> set(FieldId field, const Value& value) const {
    return Slot::store_singular(message_, field, value);
  }

  /// Replaces an element of a list, or adds or replaces an entry of a map.
  template <class Value>
  Result<void> set(FieldId field, const IndexOrKey& place, const Value& value) const {
    return Slot(message_, field, place).store(value);
  }

  /// Appends to a list.
  template <class Value>
  Result<void> add(FieldId field, const Value& value) const {
    return Slot(message_, field, Wanted::list).store(value);
  }

  /// Appends a blank message to a list. Like a reference to an element of a `std::vector`, the
  /// result is good until the list grows again.
  Result<MessageRef> add(FieldId field) const {
    return Slot(message_, field, Wanted::list).open<MessageRef>();
  }

  /// A submessage, which is made present if it is not.
  Result<MessageRef> edit(FieldId field) const {
    return Slot(message_, field, Wanted::singular).open<MessageRef>();
  }

  /// A message in a list, or in a map, which gains the key if it lacks it.
  Result<MessageRef> edit(FieldId field, const IndexOrKey& place) const {
    return Slot(message_, field, place).open<MessageRef>();
  }

  Result<void> clear(FieldId field) const { return Slot(message_, field).clear(); }

  /// Removes a key from a map, if it is there.
  Result<void> erase(FieldId field, const IndexOrKey& key) const {
    return Slot(message_, field, key, Wanted::map).clear();
  }

 private:
  friend struct detail::ReflectionAccess;

  explicit MessageRef(detail::ErasedMessage message) : MessageView(message) {}
};

/// A `MessageRef`, or a `MessageView` of a message that is `const` or borrows.
template <class T>
  requires Message<std::remove_const_t<T>>
auto reflect(T& message) {
  if constexpr (std::is_const_v<T> || detail::borrows<std::remove_const_t<T>> ||
                detail::needs_arena<std::remove_const_t<T>>) {
    return MessageView(message);
  } else {
    return MessageRef(message);
  }
}
template <Message T>
void reflect(const T&&) = delete;

}  // namespace tfmem::inline TFMEM_RELEASE
