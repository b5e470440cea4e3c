#pragma once

// What a descriptor holds for the library's own use: how to reach a message whose type is erased.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/print/printer.hpp"
#include "tfmem/reflection/forward.hpp"
#include "tfmem/schema/declare.hpp"
#include "tfmem/schema/unknown_fields.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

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
  bool (*contains)(const void* member, Cell key);
  void (*erase)(void* member, Cell key);
  bool (*each)(const void* member, Callback<Cell, Cell> visit);
};

/// The integer that a pointer to a data member is made of.
using MemberOffset = std::conditional_t<sizeof(&Cell::bits) == sizeof(int), int, std::ptrdiff_t>;

/// The Itanium ABI and Microsoft's both store a pointer to a data member as the member's offset.
/// Any such pointer that means more than that is larger.
#if defined(__GXX_ABI_VERSION) || defined(_MSC_VER)
inline constexpr bool abi_stores_offsets = true;
#else
inline constexpr bool abi_stores_offsets = false;
#endif

/// The address of `pointer`, from which `FieldAccess::offset` may read a `MemberOffset`.
template <class Pointer>
constexpr const void* as_offset(const Pointer* pointer) {
  static_assert(abi_stores_offsets && std::is_member_object_pointer_v<Pointer> &&
                    sizeof(Pointer) == sizeof(MemberOffset),
                "tfmem: reflection needs a pointer to a member to be that member's offset");
  return pointer;
}

/// Reaches one field of a message. A `place` is a list index or a map key, and is ignored
/// elsewhere.
struct FieldAccess {
  /// Where the field's pointer to member is kept, from `as_offset`.
  const void* member;
  // These take the address of the member.
  Cell (*get_at)(const void* member, Cell place);
  void* (*put_at)(void* member, Cell place, Cell value);
  void (*clear_at)(void* member);
  std::size_t (*size_at)(const void* member) = nullptr;
  const MapAccess* map = nullptr;
  /// The submessage's type, and the field's owner. Calls, because a message may contain itself.
  const MessageDescriptor& (*message_type)() = nullptr;
  const MessageDescriptor& (*owner)();
  std::size_t heap_cost;
  /// Whether JSON may write one of the field's names with an escape.
  bool has_unusual_name = false;

  [[nodiscard]] std::ptrdiff_t offset() const {
    MemberOffset bytes = 0;
    std::memcpy(&bytes, member, sizeof bytes);
    return bytes;
  }
  [[nodiscard]] const void* in(const void* message) const {
    return static_cast<const char*>(message) + offset();
  }
  [[nodiscard]] void* in(void* message) const { return static_cast<char*>(message) + offset(); }

  /// Requires a value at `place`, which a plain field always has.
  Cell get(const void* message, Cell place) const { return get_at(in(message), place); }
  /// Stores a number or a string that does not live in `message`. For a submessage it ignores
  /// `value`, makes a blank one if there is none, and returns its address.
  void* put(void* message, Cell place, Cell value) const {
    return put_at(in(message), place, value);
  }
  void clear(void* message) const { clear_at(in(message)); }
  /// Requires a list or a map.
  std::size_t size(const void* message) const { return size_at(in(message)); }

  // These require a map. `each` visits keys and values in key order.
  bool contains(const void* message, Cell key) const { return map->contains(in(message), key); }
  void erase(void* message, Cell key) const { map->erase(in(message), key); }
  bool each(const void* message, Callback<Cell, Cell> visit) const {
    return map->each(in(message), visit);
  }
};

/// Up to 64 neighbouring fields of a message, with a bit for each.
struct FieldGroup {
  static constexpr std::size_t size = 64;

  std::uint64_t (*present)(const void* message);
  /// Plain fields, lists and maps, which have a value even when they are absent.
  std::uint64_t always_readable;
};

/// A name in a field list that is no field's own.
struct OtherName {
  std::string_view name;
  std::string_view json_name;
  std::uint32_t number;
  Role role;
};

/// How JSON writes a message. All but the first are for the well-known types.
enum class Form : std::uint8_t { object, only_field, value, duration, timestamp, field_mask, any };

struct MessageAccess {
  Form form;
  std::span<const FieldGroup> groups;
  std::span<const OtherName> other_names;
  /// Gives null for a type that keeps none.
  const UnknownBytes* (*unknown_fields)(const void* message);
  /// Whether those bytes are an `UnknownFields`, and not a `BorrowedUnknownFields`.
  bool owns_unknown_fields;
  const void* (*default_instance)();
  /// Clears a message and frees its capacity. Only a message of `Form::any` has this.
  void (*release)(void* message);
  /// What `signature_of` gives for the C++ type, and its size.
  const char* signature;
  std::size_t size;
};

inline const UnknownFields* owned_unknown_fields(const MessageAccess& access, const void* message) {
  // Such an object has the address of its only member.
  static_assert(std::is_standard_layout_v<UnknownFields>);
  if (!access.owns_unknown_fields) return nullptr;
  return reinterpret_cast<const UnknownFields*>(access.unknown_fields(message));
}

struct EnumAccess {
  /// How many values, from the first, have their index for a number.
  std::size_t counted;
  /// Whether this is `google.protobuf.NullValue`.
  bool is_null;
  const char* signature;
};

/// A message and its type.
struct ErasedMessage {
  const MessageDescriptor* type;
  const void* address;
};

/// Opens the private parts of reflection's public types to the library.
struct ReflectionAccess {
  /// Calls a private constructor of a descriptor, a `MessageView` or a `MessageRef`.
  template <class Made, class... Arguments>
  static constexpr Made make(const Arguments&... arguments) {
    return Made(arguments...);
  }

  template <class Descriptor>
  TFMEM_INLINE static constexpr const auto& of(const Descriptor& descriptor) {
    return descriptor.access_;
  }
};

/// The `FieldAccess`, `MessageAccess` or `EnumAccess` of a descriptor.
template <class Descriptor>
TFMEM_INLINE constexpr const auto& access_of(const Descriptor& descriptor) {
  return ReflectionAccess::of(descriptor);
}

/// Each name in a descriptor is stored as `"name":`, with this many readable bytes after it.
inline constexpr std::size_t name_padding = print_block;

/// A name from a descriptor with its quotes and colon.
inline std::string_view as_key(std::string_view name) { return {name.data() - 1, name.size() + 3}; }

}  // namespace tfmem::inline TFMEM_RELEASE::detail
