#pragma once

// Clearing and merging, and the test for a message with nothing in it.

#include <cstdint>
#include <new>
#include <type_traits>
#include <utility>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/new_value.hpp"
#include "tfmem/detail/schema/traits.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class T, class... Members>
TFMEM_INLINE void clear_members([[maybe_unused]] T& message, FieldList<Members...>) {
  static_cast<void>(InTurn{(detail::clear_member(message.*Members::member), true)...});
}

template <class T>
TFMEM_INLINE void clear_message(T& message) {
  detail::clear_members(message, MembersOf<T>{});
  if constexpr (KeepsUnknownFields<T>) message.unknown_fields.clear();
}

/// Assigning to a string would keep its capacity.
template <class Member>
TFMEM_INLINE void reconstruct(Member& member) noexcept {
  member.~Member();
  ::new (static_cast<void*>(&member)) Member();
}

/// Frees all that the fields of `message` own, spare capacity included.
template <class T>
TFMEM_COLD void release_memory([[maybe_unused]] T& message) {
  all_accepted<LeadsMember, T>([&]<class F>(F) {
    if constexpr (std::is_class_v<typename F::Member>) reconstruct(message.*F::member);
    return true;
  });
  if constexpr (KeepsUnknownFields<T>) reconstruct(message.unknown_fields);
}

/// Zero, empty, or a message with no field present, whatever its members' initializers say.
template <class Value>
Value blank() {
  Value value{};
  if constexpr (Message<Value>) detail::clear_message(value);
  return value;
}

/// Whether a field that is present is an empty box in a oneof, which reads as a shared value.
template <class F>
bool is_empty_box([[maybe_unused]] const typename F::Owner& message) {
  if constexpr (F::shape == Shape::oneof && F::boxed) {
    return &F::get(message) == &shared_blank<typename F::Value>();
  } else {
    return false;
  }
}

/// Whether the member that `F` leads holds any field.
template <class F>
TFMEM_INLINE bool has_member(const typename F::Owner& message) {
  if constexpr (F::shape == Shape::oneof) {
    return detail::holds_field(message.*F::member);
  } else {
    return F::has(message);
  }
}

/// Zero unless `has_member`. These are combined without a branch for each.
template <class F>
TFMEM_INLINE std::uint64_t presence_bits(const typename F::Owner& message) {
  if constexpr (F::shape == Shape::plain && is_numeric(F::type)) {
    return bits_of(F::get(message));
  } else if constexpr (F::shape == Shape::list && F::type != FieldType::boolean) {
    return address_of(F::get(message).data() + F::get(message).size()) -
           address_of(F::get(message).data());
  } else {
    return has_member<F>(message) ? 1 : 0;
  }
}

/// Whether `message` has no field, known or unknown.
template <class T>
TFMEM_INLINE bool is_blank([[maybe_unused]] const T& message) {
  std::uint64_t others = 0;
  const bool lacks_first = all_accepted<LeadsMember, T>([&]<class F>(F) TFMEM_INLINE_LAMBDA {
    if constexpr (F::index != 0) others |= presence_bits<F>(message);
    return F::index != 0 || !has_member<F>(message);
  });
  return lacks_first && others == 0 && !has_unknown_fields(message);
}

/// Calls `visit` with the value of a present field, or with each value of its list or map.
template <class F, class Held, class Visit>
void for_each_value(Held& held, Visit&& visit) {
  if constexpr (F::shape == Shape::map) {
    for (auto& entry : held) visit(entry.second);
  } else if constexpr (F::shape == Shape::list) {
    for (auto&& element : held) visit(element);
  } else {
    visit(held);
  }
}

/// Requires that neither message is, or is part of, the other.
template <class T>
void merge_distinct(const T& from, T& into) {
  each_present_field(from, [&into]<class F>(F, const auto& source) {
    [[maybe_unused]] const bool is_new = !F::has(into);
    auto& target = F::ensure(into);
    if constexpr (F::shape == Shape::map) {
      for (const auto& [key, value] : source) target.insert_or_assign(key, value);
    } else if constexpr (F::shape == Shape::list) {
      target.insert(target.end(), source.begin(), source.end());
    } else if constexpr (F::type == FieldType::message) {
      // A new submessage starts with its members' initializers, which need not be zero.
      if (is_new) detail::clear_message(target);
      merge_distinct(source, target);
    } else {
      target = source;
    }
  });
  if constexpr (KeepsUnknownFields<T>) into.unknown_fields.append(from.unknown_fields);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
