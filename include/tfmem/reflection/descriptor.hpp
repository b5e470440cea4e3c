#pragma once

// Field lists as plain data, so that code which serves every message need not be a template.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "tfmem/detail/schema/member_types.hpp"
#include "tfmem/schema/declare.hpp"
#include "tfmem/schema/unknown_fields.hpp"

namespace tfmem::inline TFMEM_RELEASE {

struct MessageDescriptor;

namespace detail {

/// One value, map key or list index, whose type the field's descriptor knows.
struct Cell {
  /// What `bits_of` gives for a number, or the size of a string.
  std::uint64_t bits = 0;
  /// A string's bytes, or a message.
  const void* address = nullptr;

  static Cell of(std::string_view text) { return {text.size(), text.data()}; }
  [[nodiscard]] std::string_view text() const {
    return {static_cast<const char*>(address), static_cast<std::size_t>(bits)};
  }
};

/// The place after a list's last element.
inline constexpr Cell list_end{.bits = UINT64_MAX};

/// A reference to a function object that returns false to stop.
template <class... Arguments>
class Callback {
 public:
  template <class Function>
  Callback(const Function& function)
      : function_(&function), call_([](const void* erased, Arguments... arguments) -> bool {
          return (*static_cast<const Function*>(erased))(arguments...);
        }) {}

  bool operator()(Arguments... arguments) const { return call_(function_, arguments...); }

 private:
  const void* function_;
  bool (*call_)(const void*, Arguments...);
};

struct MapAccess {
  bool (*contains)(const void* message, Cell key);
  void (*erase)(void* message, Cell key);
  /// Visits keys and values in key order.
  bool (*each)(const void* message, Callback<Cell, Cell> visit);
  /// Has `fill` set the `key` and `value` fields of an entry, which then goes into the map.
  bool (*add_entry)(void* message, Callback<const MessageDescriptor&, void*> fill);
};

/// Reaches one field of a message. A `place` is a list index or a map key, and is ignored
/// elsewhere.
struct FieldAccess {
  /// The size of a list or map; otherwise 1 for a field that is present.
  std::size_t (*count)(const void* message);
  /// Requires a value at `place`, which a plain field always has.
  Cell (*get)(const void* message, Cell place);
  /// Stores a number or a string that does not live in `message`. For a submessage it ignores
  /// `value`, makes a blank one if there is none, and returns its address.
  void* (*put)(void* message, Cell place, Cell value);
  void (*clear)(void* message);
  const MapAccess* map;
  /// The submessage's type. Through a call, because a message may contain itself.
  const MessageDescriptor& (*message_type)();
  std::size_t heap_cost;
};

/// A name in a field list that is no field's own.
struct OtherName {
  std::string_view name;
  std::string_view json_name;
  std::uint32_t number;
  Role role;
};

/// A name from a descriptor with its quotes and colon, as in `"name":`. Each is stored that way,
/// with readable padding after it.
inline std::string_view as_key(std::string_view name) { return {name.data() - 1, name.size() + 3}; }

}  // namespace detail

struct EnumDescriptor {
  std::string_view full_name;
  /// In the order of declaration, aliases included.
  std::span<const EnumValue> values;

  /// Null if no value has this name.
  [[nodiscard]] constexpr const EnumValue* find(std::string_view name) const {
    for (const EnumValue& value : values) {
      if (value.name == name) return &value;
    }
    return nullptr;
  }

  /// The first value with this number, or null.
  [[nodiscard]] constexpr const EnumValue* find(std::int32_t number) const {
    for (const EnumValue& value : values) {
      if (value.number == number) return &value;
    }
    return nullptr;
  }
};

struct FieldDescriptor {
  std::string_view name;
  std::string_view json_name;
  std::uint32_t number;
  /// Of the value, of a list's elements or of a map's values.
  FieldType type;
  /// `FieldType::deduced` unless the field is a map.
  FieldType key_type;
  Shape shape;
  /// True for lists and maps.
  bool repeated;
  bool packed;
  bool deprecated;
  /// The name of the oneof that it belongs to, if any.
  std::string_view oneof;
  /// Null unless `type` is `FieldType::enumeration`.
  const EnumDescriptor* enum_type;
  detail::FieldAccess access;

  /// Null unless `type` is `FieldType::message`.
  [[nodiscard]] const MessageDescriptor* message_type() const {
    return type == FieldType::message ? &access.message_type() : nullptr;
  }
};

/// Each message type has one, so two messages are of the same type if its address is the same.
struct MessageDescriptor {
  /// Such as `tensorflow.MemoryStats`.
  std::string_view full_name;
  /// In number order.
  std::span<const FieldDescriptor> fields;

  struct {
    std::span<const detail::OtherName> other_names;
    /// Gives null for a type that keeps none.
    const UnknownFields* (*unknown_fields)(const void* message);
    const void* (*default_instance)();
  } access;

  /// The field with this name or JSON name, or null.
  [[nodiscard]] constexpr const FieldDescriptor* find(std::string_view name) const {
    for (const FieldDescriptor& field : fields) {
      if (field.name == name) return &field;
    }
    for (const FieldDescriptor& field : fields) {
      if (field.json_name == name) return &field;
    }
    return nullptr;
  }

  [[nodiscard]] constexpr const FieldDescriptor* find(std::uint32_t number) const {
    // Fields are mostly numbered from 1 with no gap.
    if (number - 1 < fields.size() && fields[number - 1].number == number) {
      return &fields[number - 1];
    }
    for (const FieldDescriptor& field : fields) {
      if (field.number == number) return &field;
    }
    return nullptr;
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE
