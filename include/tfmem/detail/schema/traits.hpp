#pragma once

// What follows from the field lists of a message and of everything that it can contain.

#include <cstddef>
#include <type_traits>

#include "tfmem/core/bytes.hpp"
#include "tfmem/schema/field.hpp"
#include "tfmem/schema/unknown_fields.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class T>
concept KeepsUnknownFields = std::is_same_v<decltype(T::unknown_fields), UnknownFields>;

template <class Test, class... Path, class... Fields>
constexpr bool any_field_below(FieldList<Fields...>);

template <class Test, class F, class... Path>
constexpr bool is_or_leads_to() {
  using Value = typename F::Value;
  if constexpr (Test::template accepts<F>) {
    return true;
  } else if constexpr (Message<Value> && !OneOf<Value, Path...>) {
    return any_field_below<Test, Path..., Value>(FieldsOf<Value>{});
  } else {
    return false;
  }
}

/// Whether `Test` accepts any field at any depth. `Path` holds the messages already entered.
template <class Test, class... Path, class... Fields>
constexpr bool any_field_below(FieldList<Fields...>) {
  return (is_or_leads_to<Test, Fields, Path...>() || ...);
}

struct IsView {
  template <class F>
  static constexpr bool accepts = is_byte_view<typename F::Value> || is_byte_view<typename F::Key>;
};

template <class Target>
struct HoldsType {
  template <class F>
  static constexpr bool accepts = std::is_same_v<typename F::Value, Target>;
};

/// Whether a decoded `T` can point into its input.
template <class T>
inline constexpr bool borrows = any_field_below<IsView, T>(FieldsOf<T>{});

/// Whether a `T` can have a `Target` somewhere inside it.
template <class T, class Target>
inline constexpr bool can_contain = any_field_below<HoldsType<Target>, T>(FieldsOf<T>{});

template <class T>
inline constexpr bool is_recursive = can_contain<T, T>;

/// For the calls whose input is gone, or never held the value, by the time they return.
template <class T>
constexpr void require_owning() {
  static_assert(
      !borrows<T>,
      "tfmem: this message borrows from its input and would dangle; decode it from binary "
      "bytes that outlive it");
}

/// For the calls that take their input as `Range&&`.
template <class T, class Range>
constexpr void require_lasting_input() {
  if constexpr (!std::is_lvalue_reference_v<Range> && !is_byte_view<std::remove_cvref_t<Range>>) {
    require_owning<T>();
  }
}

/// What one value of `F` counts against `Limits::max_memory`, apart from its strings.
template <class F>
constexpr std::size_t heap_cost() {
  if constexpr (F::shape == Shape::map) {
    constexpr std::size_t tree_links = 4 * sizeof(void*);
    return sizeof(typename F::Member::value_type) + tree_links;
  } else {
    return F::shape == Shape::list || F::boxed ? sizeof(typename F::Value) : 0;
  }
}

/// Zero if the field is absent. These are combined without a branch for each.
template <class F>
TFMEM_INLINE std::uint64_t presence_bits(const typename F::Owner& message) {
  if constexpr (F::shape == Shape::plain && is_numeric(F::type)) {
    return bits_of(F::get(message));
  } else if constexpr (F::shape == Shape::list && F::type != FieldType::boolean) {
    return address_of(F::get(message).data() + F::get(message).size()) -
           address_of(F::get(message).data());
  } else {
    return F::has(message) ? 1 : 0;
  }
}

template <class T, class First, class... Rest>
TFMEM_INLINE bool has_any_field(const T& message, FieldList<First, Rest...>) {
  return First::has(message) || (presence_bits<Rest>(message) | ... | 0U) != 0;
}

template <class T>
TFMEM_INLINE bool has_any_field(const T&, FieldList<>) {
  return false;
}

/// Whether `message` has no field, known or unknown.
template <class T>
TFMEM_INLINE bool is_blank(const T& message) {
  if (has_any_field(message, FieldsOf<T>{})) return false;
  if constexpr (KeepsUnknownFields<T>) {
    return message.unknown_fields.empty();
  } else {
    return true;
  }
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

}  // namespace tfmem::inline TFMEM_RELEASE::detail
