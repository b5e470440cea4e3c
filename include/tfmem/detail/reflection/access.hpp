#pragma once

// The few functions that are compiled for a described message, and for each type of member.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "tfmem/core/bytes.hpp"
#include "tfmem/detail/core/key_order.hpp"
#include "tfmem/detail/schema/traits.hpp"
#include "tfmem/reflection/descriptor.hpp"
#include "tfmem/schema/edit.hpp"
#include "tfmem/schema/field.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Not `constexpr`, so that describing a message does not wait for the messages inside it.
template <class T>
const MessageDescriptor& describe_later();

template <class Value>
Cell to_cell(const Value& value) {
  if constexpr (Message<Value>) {
    return {.address = &value};
  } else if constexpr (ByteRange<Value>) {
    return Cell::of(Bytes(value).view());
  } else {
    return {.bits = bits_of(value)};
  }
}

/// For every type but a message.
template <class Value>
Value from_cell(Cell cell) {
  if constexpr (std::is_same_v<Value, std::string>) {
    return Value(cell.text());
  } else if constexpr (ByteRange<Value>) {
    Value value;
    assign_bytes(value, cell.text());
    return value;
  } else if constexpr (std::is_same_v<Value, float>) {
    return std::bit_cast<float>(static_cast<std::uint32_t>(cell.bits));
  } else if constexpr (std::is_same_v<Value, double>) {
    return std::bit_cast<double>(cell.bits);
  } else {
    return static_cast<Value>(cell.bits);
  }
}

/// Most lists are short. This moves them less often than doubling would, and still leaves at most
/// half of a list unused. For large elements a second way to grow is not worth its code.
template <class Value>
TFMEM_INLINE void lengthen(std::vector<Value>& list) {
  if constexpr (sizeof(Value) <= 64) {
    if (list.size() == list.capacity()) list.reserve(2 * list.size() + 2);
  }
  list.emplace_back();
}

/// A new message starts with its members' initializers, which need not be zero.
template <class T>
TFMEM_NOINLINE void make_blank(T& message) {
  tfmem::clear(message);
}

/// Reaches a field through the address of its member. All fields with one type of member share
/// these, which is what keeps a large schema cheap to compile.
template <class Member, std::size_t alternative, Shape shape, class Value, class Key>
struct Accessors {
  static const Member& held(const void* member) { return *static_cast<const Member*>(member); }
  static Member& held(void* member) { return *static_cast<Member*>(member); }

  static std::size_t size(const void* member) { return held(member).size(); }

  static Cell get(const void* member, [[maybe_unused]] Cell place) {
    if constexpr (shape == Shape::map) {
      return to_cell(held(member).find(from_cell<Key>(place))->second);
    } else if constexpr (shape == Shape::list) {
      return to_cell<Value>(held(member)[static_cast<std::size_t>(place.bits)]);
    } else if constexpr (shape == Shape::oneof) {
      return to_cell(alternative_of<alternative>(held(member)));
    } else if constexpr (shape == Shape::optional) {
      const Member& optional = held(member);
      return optional.has_value() ? to_cell(*optional) : Cell{};
    } else {
      return to_cell(held(member));
    }
  }

  static void* put(void* member, [[maybe_unused]] Cell place, Cell value) {
    Member& all = held(member);
    if constexpr (shape == Shape::map) {
      const std::size_t before = all.size();
      // Keys are mostly new and in order. This builds the key in its node, and compares it least.
      const auto entry = all.emplace_hint(all.end(), std::piecewise_construct,
                                          std::tuple(from_cell<KeyView>(place)), std::tuple<>());
      return assign(entry->second, value, all.size() != before);
    } else if constexpr (shape == Shape::list) {
      const bool is_new = place.bits >= all.size();
      if (is_new) lengthen(all);
      return assign(is_new ? all.back() : all[static_cast<std::size_t>(place.bits)], value, is_new);
    } else if constexpr (shape == Shape::oneof) {
      const bool is_new = all.index() != alternative;
      if (is_new) all.template emplace<alternative>();
      return assign(alternative_of<alternative>(all), value, is_new);
    } else {
      return assign(all, value, false);
    }
  }

  static void clear(void* member) {
    if constexpr (shape == Shape::oneof) {
      if (held(member).index() != alternative) return;
    }
    detail::clear_member(held(member));
  }

  static bool contains(const void* member, Cell key) {
    const Member& map = held(member);
    auto last = map.end();
    // Keys mostly arrive in order.
    return !map.empty() && !precedes<KeyView>((--last)->first, from_cell<KeyView>(key)) &&
           map.contains(from_cell<Key>(key));
  }

  static void erase(void* member, Cell key) {
    if (contains(member, key)) held(member).erase(from_cell<Key>(key));
  }

  static bool each(const void* member, Callback<Cell, Cell> visit) {
    for (const auto& [key, value] : held(member)) {
      if (!visit(to_cell(key), to_cell(value))) return false;
    }
    return true;
  }

 private:
  using KeyView = std::conditional_t<std::is_class_v<Key>, std::string_view, Key>;

  template <class Target>
  static constexpr bool is_optional = MemberTraits<Target>::shape == Shape::optional;

  template <class Target>
  TFMEM_INLINE static void* assign(Target&& target, [[maybe_unused]] Cell value,
                                   [[maybe_unused]] bool is_new) {
    if constexpr (is_optional<std::remove_cvref_t<Target>>) {
      return target ? assign(*target, value, false) : assign(target.emplace(), value, true);
    } else if constexpr (Message<Value>) {
      if (is_new) make_blank(target);
      return &target;
    } else if constexpr (ByteRange<Value>) {
      assign_bytes(target, value.text());
      return nullptr;
    } else {
      target = from_cell<Value>(value);
      return nullptr;
    }
  }
};

template <class Functions, bool is_borrowed>
inline constexpr MapAccess map_access{&Functions::contains, &Functions::erase, &Functions::each};
template <class Functions>
inline constexpr MapAccess map_access<Functions, true>{&Functions::contains, nullptr,
                                                       &Functions::each};

/// As a member of the message itself, even if a base class declares it. A member of a virtual base
/// has no fixed offset, and `Field` refuses it.
template <class F>
inline constexpr typename F::Member F::Owner::* own_member = F::member;

template <class F>
constexpr FieldAccess field_access() {
  using Functions =
      Accessors<typename F::Member, F::alternative, F::shape, typename F::Value, typename F::Key>;
  FieldAccess access{.member = as_offset(&own_member<F>),
                     .get_at = &Functions::get,
                     .put_at = nullptr,
                     .clear_at = &Functions::clear,
                     .owner = &describe_later<typename F::Owner>,
                     .heap_cost = heap_cost<F>()};
  // Reflection only reads a message that has a borrowed field.
  if constexpr (!F::borrowed) access.put_at = &Functions::put;
  if constexpr (F::repeated) access.size_at = &Functions::size;
  if constexpr (F::shape == Shape::map) access.map = &map_access<Functions, F::borrowed>;
  if constexpr (Message<typename F::Value>) {
    access.message_type = &describe_later<typename F::Value>;
  }
  return access;
}

template <class T, std::size_t first, std::size_t... bits>
constexpr FieldGroup field_group(std::index_sequence<bits...>) {
  const auto present = [](const void* message) {
    return ((std::uint64_t{Field<T, first + bits>::has(*static_cast<const T*>(message))} << bits) |
            ...);
  };
  return {present, ((std::uint64_t{Field<T, first + bits>::repeated ||
                                   Field<T, first + bits>::shape == Shape::plain}
                     << bits) |
                    ...)};
}

template <class T>
const UnknownBytes* unknown_fields_of([[maybe_unused]] const void* message) {
  if constexpr (KeepsUnknownFields<T>) {
    return &UnknownBytes::of(static_cast<const T*>(message)->unknown_fields);
  } else {
    return nullptr;
  }
}

template <class T>
const void* default_instance_of() {
  return &default_instance<T>();
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
