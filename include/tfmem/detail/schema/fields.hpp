#pragma once

// Going through the fields of a message, and finding one, at compile time.

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/schema/field.hpp"
#include "tfmem/schema/field_name.hpp"
#include "tfmem/schema/unknown_fields.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class T>
concept KeepsUnknownFields =
    OneOf<decltype(T::unknown_fields), UnknownFields, BorrowedUnknownFields>;

template <class T>
concept BorrowsUnknownFields = std::is_same_v<decltype(T::unknown_fields), BorrowedUnknownFields>;

template <class T>
TFMEM_INLINE bool has_unknown_fields([[maybe_unused]] const T& message) {
  if constexpr (KeepsUnknownFields<T>) {
    return !message.unknown_fields.empty();
  } else {
    return false;
  }
}

template <class... Fields>
struct FieldList {};

/// A selection has a `count` of fields, and each of them `At` an index, in number order.
template <class T>
struct EveryField {
  static constexpr std::size_t count = field_count<T>;
  template <std::size_t index>
  using At = Field<T, index>;
};

template <class Selection, std::size_t first, std::size_t... offsets>
FieldList<typename Selection::template At<first + offsets>...> list_fields(
    std::index_sequence<offsets...>);

template <class Selection, std::size_t first = 0, std::size_t count = Selection::count - first>
using ListOf = decltype(list_fields<Selection, first>(std::make_index_sequence<count>{}));

/// Every `Field` of `T`, in number order, to expand into an array.
template <class T>
using FieldsOf = ListOf<EveryField<T>>;

template <std::size_t capacity>
struct Positions {
  std::size_t at[capacity]{};
  std::size_t count = 0;
};

template <class Test, class... Fields>
constexpr auto find_accepted(FieldList<Fields...>) {
  const bool accepted[] = {Test::template accepts<Fields>..., false};
  Positions<sizeof...(Fields) + 1> found;
  for (std::size_t position = 0; position != sizeof...(Fields); ++position) {
    if (accepted[position]) found.at[found.count++] = position;
  }
  return found;
}

/// The selection of the fields of `T` that `Test` accepts.
template <class Test, class T>
struct Accepted {
  static constexpr auto positions = find_accepted<Test>(FieldsOf<T>{});
  static constexpr std::size_t count = positions.count;
  template <std::size_t index>
  using At = Field<T, positions.at[index]>;
};

/// For each part of a field list, where its field stands among those that `Test` accepts.
template <class Test, class T>
inline constexpr auto index_of_part = [] {
  std::array<std::uint32_t, declaration_of<T>.entries.size()> indices{};
  for (std::uint32_t index = 0; index != Accepted<Test, T>::count; ++index)
    indices[fields_of<T>[Accepted<Test, T>::positions.at[index]].part] = index;
  return indices;
}();

/// Clang refuses a fold over more than 256 terms.
inline constexpr std::size_t fold_size = 128;

template <class Selection, std::size_t first = 0>
auto fold_fields() {
  if constexpr (Selection::count - first <= fold_size) {
    return ListOf<Selection, first>{};
  } else {
    using Front = ListOf<Selection, first, fold_size>;
    return FieldList<Front, decltype(fold_fields<Selection, first + fold_size>())>{};
  }
}

/// `FieldsOf` for a fold. If there are many, its terms are shorter lists.
template <class T>
using FoldOf = decltype(fold_fields<EveryField<T>>());

template <class List>
struct AllFields;

template <class... Fields>
struct AllFields<FieldList<Fields...>> {
  template <class Step>
  TFMEM_INLINE constexpr bool operator()([[maybe_unused]] Step&& step) const {
    return (step(Fields{}) && ...);
  }
};

template <class... Front, class Rest>
struct AllFields<FieldList<FieldList<Front...>, Rest>> {
  template <class Step>
  TFMEM_INLINE constexpr bool operator()(Step&& step) const {
    return (step(Front{}) && ...) && AllFields<Rest>{}(step);
  }
};

/// `all_fields<T>(step)` calls `step(field)` with each `Field` of `T`, in number order, for as long
/// as it returns true. The scan and the writer fold for themselves: a compiler optimizes the whole
/// of a message's code again for each function that it is inlined through.
template <class T>
inline constexpr AllFields<FoldOf<T>> all_fields{};

/// `all_fields` for those that `Test` accepts. The step is not compiled for the others.
template <class Test, class T>
inline constexpr AllFields<decltype(fold_fields<Accepted<Test, T>>())> all_accepted{};

/// Takes a step for each field of a pack: `InTurn{(step<Fields>(), true)...}`. Unlike a fold, it
/// has no limit on their number, and unlike `all_fields`, it adds no function for each.
using InTurn = std::initializer_list<bool>;

/// Calls `visit(field, value)` for each field that is present, with what `Field::get` gives.
template <class T, class Visit>
TFMEM_INLINE constexpr void each_present_field(T& message, Visit&& visit) {
  all_fields<std::remove_const_t<T>>([&]<class F>(F field) TFMEM_INLINE_LAMBDA {
    if (F::has(message)) visit(field, F::get(message));
    return true;
  });
}

/// Whether `F` stands for its member: it is no alternative of a oneof, or is the first.
template <class F>
inline constexpr bool leads_member = F::alternative <= 1;

struct LeadsMember {
  template <class F>
  static constexpr bool accepts = leads_member<F>;
};

/// The field that leads each member of `T`, in number order.
template <class T>
using MembersOf = ListOf<Accepted<LeadsMember, T>>;

template <std::size_t part>
struct IsInPart {
  template <class F>
  static constexpr bool accepts = F::part == part;
};

/// All the alternatives of the oneof that `F` belongs to, in number order.
template <class F>
using AlternativesOf = ListOf<Accepted<IsInPart<F::part>, typename F::Owner>>;

/// Makes a table in which a wide oneof's `index()` finds the row of the alternative that it holds.
/// Each `Row` has that index as its `alternative`. Row 0, for a oneof that holds none, is blank.
template <class Row, std::size_t count>
constexpr std::array<Row, count + 1> by_alternative(const Row (&rows)[count]) {
  std::array<Row, count + 1> table{};
  for (const Row& row : rows) table[row.alternative] = row;
  return table;
}

/// Whether a field's absence differs from its zero.
template <class F>
inline constexpr bool has_presence = F::shape == Shape::optional || F::shape == Shape::oneof;

/// The position in number order of the first field of `T` that `matches`, or `field_count<T>`.
template <class T, class Matches>
constexpr std::size_t find_field(Matches matches) {
  std::size_t position = 0;
  while (position != field_count<T> && !matches(fields_of<T>[position])) ++position;
  return position;
}

template <class T, auto member, std::size_t alternative>
inline constexpr std::size_t position_of_member = find_field<T>([](const Entry& entry) {
  constexpr std::size_t part = part_with<T>(member);
  return entry.part == part && entry.alternative == alternative;
});

// After a failed assertion these give the first field, which spares the reader further errors.

template <class T, auto member, std::size_t alternative>
struct FindMember {
  static_assert(position_of_member<T, member, alternative> != field_count<T>,
                "tfmem: this member is not in the field list, or is a whole oneof");
  using Found = Field<T, position_of_member<T, member, alternative> % field_count<T>>;
};

/// The field that a member of `T` holds, or one of its alternatives.
template <class T, auto member, std::size_t alternative = 0>
using FieldOfMember = typename FindMember<T, member, alternative>::Found;

/// The field that a member of `T` holds, or the first alternative of its oneof.
template <class T, auto member>
using FirstFieldOfMember =
    FieldOfMember<T, member, is_variant<typename Pointee<decltype(member)>::Member> ? 1 : 0>;

template <class T, FieldName name>
struct FindName {
  static constexpr std::size_t position =
      find_field<T>([](const Entry& entry) { return entry.name == name.text; });
  static_assert(position != field_count<T>, "tfmem: the message has no field of this name");
  using Found = Field<T, position % field_count<T>>;
};

template <class T, FieldName name>
using FieldNamed = typename FindName<T, name>::Found;

template <class T, FieldName name>
struct FindOneof {
  static constexpr std::size_t position = find_field<T>(
      [](const Entry& entry) { return entry.alternative == 1 && entry.oneof == name.text; });
  static_assert(position != field_count<T>, "tfmem: the message has no oneof of this name");
  /// Its first alternative.
  using First = Field<T, position % field_count<T>>;

  /// The field number for each index of its variant.
  static constexpr auto numbers = [] {
    std::array<std::uint32_t, field_count<T> + 1> by_index{};
    for (const Entry& entry : fields_of<T>) {
      if (entry.part == First::part) by_index[entry.alternative] = entry.number;
    }
    return by_index;
  }();

  /// A variant that lost its value to an exception has no field.
  static constexpr std::uint32_t number_at(std::size_t index) {
    return index < numbers.size() ? numbers[index] : 0;
  }
};

/// What an absent number or string reads as.
template <class F>
constexpr auto default_of() {
  if constexpr (is_string_like(F::type)) {
    return F::default_value.text;
  } else if constexpr (std::is_floating_point_v<typename F::Value>) {
    return static_cast<typename F::Value>(F::default_value.real);
  } else if constexpr (F::closed_enum && !F::default_value.is_declared) {
    return static_cast<typename F::Value>(declaration_of<typename F::Value>.values[0].number);
  } else {
    return static_cast<typename F::Value>(F::default_value.integer);
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
