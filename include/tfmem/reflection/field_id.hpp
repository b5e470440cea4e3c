#pragma once

// How a call on a `MessageView` or a `MessageRef` names a field, and a place in it. Both types are
// meant as parameters: like `std::string_view`, they keep no copy of a string.

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tfmem/core/error.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/reflection/argument.hpp"
#include "tfmem/reflection/descriptor.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class FieldSlot;

}  // namespace tfmem::inline TFMEM_RELEASE::detail

namespace tfmem::inline TFMEM_RELEASE {

/// Says which field is meant. A string with its name or JSON name converts to this, and so do its
/// number and its `FieldDescriptor`.
class FieldId {
 public:
  template <class Name>
    requires std::is_convertible_v<const Name&, std::string_view>
  FieldId(const Name& name) : name_(name) {}
  template <class Number>
    requires(detail::is_integer(detail::natural_type<Number>()))
  FieldId(Number number) : number_(static_cast<std::int64_t>(number)), by_number_(true) {}
  FieldId(const FieldDescriptor& field) : field_(&field) {}

 private:
  friend class detail::FieldSlot;

  /// Null if `type` has no such field.
  [[nodiscard]] TFMEM_INLINE const FieldDescriptor* find_in(const MessageDescriptor& type) const {
    if (field_ != nullptr) {
      return detail::same_type(detail::access_of(*field_).owner(), type) ? type.find(field_->number)
                                                                         : nullptr;
    }
    if (!by_number_) return type.find(name_);
    return std::in_range<std::uint32_t>(number_) ? type.find(static_cast<std::uint32_t>(number_))
                                                 : nullptr;
  }

  [[nodiscard]] TFMEM_COLD Error missing_from(const MessageDescriptor& type) const {
    const std::string name = field_ != nullptr
                                 ? "of another message, such as " + detail::excerpt(field_->name)
                             : by_number_ ? std::to_string(number_)
                                          : detail::excerpt(name_);
    return {.code = ErrorCode::unknown_name, .cause = detail::no_such_field(type, name)};
  }

  const FieldDescriptor* field_ = nullptr;
  std::string_view name_;
  std::int64_t number_ = 0;
  bool by_number_ = false;
};

/// An index into a list, or a key of a map. An integer, a `bool` or a string converts to this, and
/// so does a `FieldValue`, such as one from `keys`. The call that takes it checks it against the
/// field.
class IndexOrKey {
 public:
  template <class Value>
    requires std::is_convertible_v<const Value&, detail::Argument>
  IndexOrKey(const Value& value) : value_(value) {}

 private:
  friend class detail::FieldSlot;

  detail::Argument value_;
};

}  // namespace tfmem::inline TFMEM_RELEASE
