#pragma once

// Reading the fields of a message whose type is known only at run time.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/reflection/field_slot.hpp"
#include "tfmem/reflection/describe.hpp"
#include "tfmem/reflection/field_id.hpp"
#include "tfmem/reflection/forward.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// One value of any field. A string or a message in it points into the message that was read. An
/// enum's name is empty if its number has none.
using FieldValue = std::variant<bool, std::int32_t, std::int64_t, std::uint32_t, std::uint64_t,
                                float, double, std::string_view, EnumValue, MessageView>;

/// Points at a message, which must outlive it.
class MessageView {
 public:
  template <Message T>
  MessageView(const T& message) : message_{&tfmem::descriptor<T>(), &message} {}
  template <Message T>
  MessageView(const T&&) = delete;

  [[nodiscard]] const MessageDescriptor& descriptor() const { return *message_.type; }

  /// The message, or null if it is no `T`.
  template <Message T>
  [[nodiscard]] const T* as() const {
    return descriptor() == tfmem::descriptor<T>() ? static_cast<const T*>(message_.address)
                                                  : nullptr;
  }

  /// Whether the field would be written.
  Result<bool> has(FieldId field) const { return Slot(message_, field).has(); }
  Result<bool> has(FieldId field, const IndexOrKey& place) const {
    return Slot(message_, field, place).has();
  }

  /// Of a list or a map.
  Result<std::size_t> size(FieldId field) const {
    return Slot(message_, field, Wanted::repeated).size();
  }

  /// A singular field, or its default if it is absent. `Value` is the field's own C++ type,
  /// `std::string_view`, `EnumValue`, `MessageView` or `FieldValue`.
  template <class Value = FieldValue>
  TFMEM_INLINE Result<Value> get(FieldId field) const {
    return Slot::get_singular<Value>(message_, field);
  }
  template <class Value = FieldValue>
  Result<Value> get(FieldId field, const IndexOrKey& place) const {
    return Slot(message_, field, place).get<Value>();
  }

  /// A map's keys, in order.
  Result<std::vector<FieldValue>> keys(FieldId field) const {
    return Slot(message_, field, Wanted::map).keys<FieldValue>();
  }

  /// The fields that would be written, in number order.
  [[nodiscard]] std::vector<const FieldDescriptor*> present_fields() const {
    std::vector<const FieldDescriptor*> present;
    detail::each_field(descriptor(), message_.address, [&](const FieldDescriptor& field) {
      present.push_back(&field);
      return true;
    });
    return present;
  }

  /// Null unless the type has an `UnknownFields`.
  [[nodiscard]] const UnknownFields* unknown_fields() const {
    return detail::owned_unknown_fields(detail::access_of(descriptor()), message_.address);
  }

 private:
  friend class MessageRef;
  friend struct detail::ReflectionAccess;
  using Slot = detail::FieldSlot;
  using Wanted = detail::Wanted;

  explicit MessageView(detail::ErasedMessage message) : message_(message) {}

  detail::ErasedMessage message_;
};

}  // namespace tfmem::inline TFMEM_RELEASE
