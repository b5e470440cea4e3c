#pragma once

// The few functions that are compiled for each field of a described message.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tfmem/core/bytes.hpp"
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

template <class F>
struct Accessors {
  using Owner = typename F::Owner;
  using Value = typename F::Value;
  using Key = typename F::Key;

  static const Owner& owner(const void* message) { return *static_cast<const Owner*>(message); }
  static Owner& owner(void* message) { return *static_cast<Owner*>(message); }

  static std::size_t size(const void* message) { return F::get(owner(message)).size(); }

  static Cell get(const void* message, [[maybe_unused]] Cell place) {
    const auto& held = F::get(owner(message));
    if constexpr (F::shape == Shape::map) {
      return to_cell(held.find(from_cell<Key>(place))->second);
    } else if constexpr (F::shape == Shape::list) {
      return to_cell<Value>(held[static_cast<std::size_t>(place.bits)]);
    } else {
      return to_cell(held);
    }
  }

  static void* put(void* message, [[maybe_unused]] Cell place, Cell value) {
    if constexpr (F::shape == Shape::map) {
      auto& map = F::get(owner(message));
      const std::size_t before = map.size();
      Value& target = map.try_emplace(map.end(), from_cell<Key>(place))->second;
      return assign(target, value, map.size() != before);
    } else if constexpr (F::shape == Shape::list) {
      auto& list = F::get(owner(message));
      const bool is_new = place.bits >= list.size();
      if (is_new) list.emplace_back();
      return assign(is_new ? list.back() : list[static_cast<std::size_t>(place.bits)], value,
                    is_new);
    } else {
      const bool is_new = !F::has(owner(message));
      return assign(F::ensure(owner(message)), value, is_new);
    }
  }

  template <class Target>
  static void* assign(Target&& target, [[maybe_unused]] Cell value, [[maybe_unused]] bool is_new) {
    if constexpr (F::type == FieldType::message) {
      if (is_new) tfmem::clear(target);
      return &target;
    } else if constexpr (is_string_like(F::type)) {
      assign_bytes(target, value.text());
      return nullptr;
    } else {
      target = from_cell<Value>(value);
      return nullptr;
    }
  }

  static void clear(void* message) { F::clear(owner(message)); }

  static bool contains(const void* message, Cell key) {
    const auto& map = F::get(owner(message));
    // Keys mostly arrive in order.
    using Compared = std::conditional_t<ByteRange<Key>, std::string_view, Key>;
    return !map.empty() && from_cell<Compared>(key) <= map.rbegin()->first &&
           map.contains(from_cell<Key>(key));
  }

  static void erase(void* message, Cell key) {
    if (contains(message, key)) F::get(owner(message)).erase(from_cell<Key>(key));
  }

  static bool each(const void* message, Callback<Cell, Cell> visit) {
    for (const auto& [key, value] : F::get(owner(message))) {
      if (!visit(to_cell(key), to_cell(value))) return false;
    }
    return true;
  }
};

template <class F>
inline constexpr MapAccess map_access{&Accessors<F>::contains, &Accessors<F>::erase,
                                      &Accessors<F>::each};

template <class F>
constexpr FieldAccess field_access() {
  using Functions = Accessors<F>;
  FieldAccess access{.size = nullptr,
                     .get = &Functions::get,
                     .put = &Functions::put,
                     .clear = &Functions::clear,
                     .map = nullptr,
                     .message_type = nullptr,
                     .owner = &describe_later<typename F::Owner>,
                     .heap_cost = heap_cost<F>(),
                     .member = &F::member};
  if constexpr (F::repeated) access.size = &Functions::size;
  if constexpr (F::shape == Shape::map) access.map = &map_access<F>;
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
const UnknownFields* unknown_fields_of([[maybe_unused]] const void* message) {
  if constexpr (KeepsUnknownFields<T>) {
    return &static_cast<const T*>(message)->unknown_fields;
  } else {
    return nullptr;
  }
}

template <class T>
const void* default_instance_of() {
  return &default_instance<T>();
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
