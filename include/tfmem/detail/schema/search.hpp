#pragma once

// Counting and searching the fields of a message and of everything that it can contain, at compile
// time.

#include <cstddef>
#include <type_traits>

#include "tfmem/detail/schema/fields.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct HoldsMessages {
  template <class F>
  static constexpr bool accepts = F::type == FieldType::message;
};

template <class T>
using MessageFields = Accepted<HoldsMessages, T>;

/// More than any tree of fields that is worth counting.
inline constexpr std::size_t unbounded_size = 1 << 20;

template <int levels, class... Fields>
constexpr std::size_t count_fields(std::size_t own, FieldList<Fields...>);

/// The fields of a `T` and of each submessage below it, along every route; `unbounded_size` if they
/// go on for more than `levels`. A variable, so that each type is counted once at each level.
template <class T, int levels>
inline constexpr std::size_t fields_within =
    count_fields<levels>(field_count<T>, ListOf<MessageFields<T>>{});

template <int levels, class... Fields>
constexpr std::size_t count_fields(std::size_t own, FieldList<Fields...>) {
  if constexpr (levels == 0) {
    return sizeof...(Fields) == 0 ? own : unbounded_size;
  } else {
    const std::size_t count = sum_of({own, fields_within<typename Fields::Value, levels - 1>...});
    return count < unbounded_size ? count : unbounded_size;
  }
}

/// The size of a message's tree of fields. That of a recursive one is `unbounded_size`.
template <class T>
inline constexpr std::size_t tree_size = fields_within<T, 7>;

template <class Test, class... Fields>
constexpr bool any_field(FieldList<Fields...>) {
  return sum_of({0, std::size_t{Test::template accepts<Fields>}...}) != 0;
}

template <class Test, class T>
inline constexpr bool any_own_field = any_field<Test>(FieldsOf<T>{});

/// `any_field_below` for a `T` whose tree has an end. Each type is tested once for all its owners.
template <class Test, class T, class Fields = ListOf<MessageFields<T>>>
inline constexpr bool any_field_in_tree = false;
template <class Test, class T, class... Fields>
inline constexpr bool any_field_in_tree<Test, T, FieldList<Fields...>> =
    sum_of({std::size_t{any_own_field<Test, T>},
            std::size_t{any_field_in_tree<Test, typename Fields::Value>}...}) != 0;

// Messages that may be recursive are searched one at a time. The state of the search is `Matched`,
// or a `Searching` that has the messages which it has met, and those whose submessages still wait.

struct Matched {};

template <class MetSet, class WaitingList>
struct Searching;

/// The set has a base for each message. None is empty, since empty bases are slow to lay out.
template <class T>
struct Met {
  char filler;
};
template <class Others, class T>
struct AlsoMet : Others, Met<T> {};

/// A list that ends in `void`.
template <class T, class Rest>
struct Queued;

/// Whether `Test` accepts a field of `T` or, if its tree has an end, any field below it.
template <class Test, class T>
constexpr bool has_match() {
  if constexpr (tree_size<T> != unbounded_size) {
    return any_field_in_tree<Test, T>;
  } else {
    return any_own_field<Test, T>;
  }
}

/// In this and the next two, `After` is the state that follows. Here the search meets a `T`.
template <class Test, class State, class T>
struct Meet {
  using After = State;
};
template <class Test, class MetSet, class WaitingList, class T>
struct Meet<Test, Searching<MetSet, WaitingList>, T> {
  static constexpr bool is_new =
      tree_size<T> == unbounded_size && !std::is_base_of_v<Met<T>, MetSet>;
  using After = std::conditional_t<
      has_match<Test, T>(), Matched,
      std::conditional_t<is_new, Searching<AlsoMet<MetSet, T>, Queued<T, WaitingList>>,
                         Searching<MetSet, WaitingList>>>;
};

/// The search meets the messages of `count` of the `Fields`. Halving keeps the recursion shallow.
template <class Test, class State, class Fields, std::size_t first, std::size_t count>
struct MeetAll : MeetAll<Test, typename MeetAll<Test, State, Fields, first, count / 2>::After,
                         Fields, first + count / 2, count - count / 2> {};
template <class Test, class State, class Fields, std::size_t first>
struct MeetAll<Test, State, Fields, first, 1>
    : Meet<Test, State, typename Fields::template At<first>::Value> {};

/// The search looks below the next `2^doublings` messages that wait. A level of recursion for each
/// message would pass the compiler's limit.
template <class Test, class State, int doublings>
struct Search {
  using After = State;
};
template <class Test, class MetSet, class T, class Rest, int doublings>
struct Search<Test, Searching<MetSet, Queued<T, Rest>>, doublings>
    : Search<Test, typename Search<Test, Searching<MetSet, Queued<T, Rest>>, doublings - 1>::After,
             doublings - 1> {};
template <class Test, class MetSet, class T, class Rest>
struct Search<Test, Searching<MetSet, Queued<T, Rest>>, 0>
    : MeetAll<Test, Searching<MetSet, Rest>, MessageFields<T>, 0, MessageFields<T>::count> {};

/// Whether `Test` accepts any field of a `T`, at any depth.
template <class Test, class T>
inline constexpr bool any_field_below = std::is_same_v<
    typename Search<Test, typename Meet<Test, Searching<Met<void>, void>, T>::After, 20>::After,
    Matched>;

}  // namespace tfmem::inline TFMEM_RELEASE::detail
