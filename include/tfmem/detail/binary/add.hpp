#pragma once

// Adding one element to a list of a `Draft`.

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tfmem/detail/binary/draft.hpp"
#include "tfmem/detail/binary/write.hpp"
#include "tfmem/detail/binary/write_draft.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class T, auto member>
struct FindList {
  using Found = FirstFieldOfMember<T, member>;
  static_assert(IsList::accepts<Found>,
                "tfmem: add is for a list; set any other field, or a map, through ->");
  /// Text needs no `std::string` to be added.
  using Element = std::conditional_t<std::is_same_v<typename Found::Value, std::string>,
                                     std::string_view, typename Found::Value>;
};

/// Whether `Element` and the elements of `F` declare the same protobuf message.
template <class F, class Element>
constexpr bool is_element_of() {
  if constexpr (Message<typename F::Value>) {
    return declaration_of<Element>.full_name == declaration_of<typename F::Value>.full_name;
  } else {
    return false;
  }
}

template <class F, class Element>
constexpr void require_element_of() {
  static_assert(is_element_of<F, Element>(), "tfmem: this list does not hold this message");
}

/// The limits for writing an element, with its tag, that may have `levels` below it.
constexpr Limits limits_of_element(int levels) {
  return {.max_bytes = unlimited, .max_depth = levels + 1};
}

/// The job that writes one element of the list `F`, and returns its size, or 0 after a failure.
template <class F>
struct WriteElement {
  using Outcome = std::size_t;

  template <class Build, class Element>
  TFMEM_INLINE static std::size_t run(const Element* element, std::span<char> place, int levels,
                                      Result<void>* outcome) {
    const Limits limits = limits_of_element(levels);
    Output output(place, limits, outcome);
    output.omit_limits();
    Writer<Build> writer{place.data(), output};
    using Tag = std::conditional_t<F::packed, NoTag, TagOf<F>>;
    if (!detail::write_value<F::type, must_be_utf8<F>>(writer, Tag{}, *element)) return 0;
    return static_cast<std::size_t>(writer.at - place.data());
  }
};

template <class F, class Element>
TFMEM_INLINE std::size_t write_element(const Element& element, std::span<char> place, int levels,
                                       Result<void>* outcome) {
  if constexpr (F::type == FieldType::message) {
    return detail::run_for<Element, WriteElement<F>>(&element, place, levels, outcome);
  } else {
    return WriteElement<F>::template run<SoleBuild>(&element, place, levels, outcome);
  }
}

template <class Element>
TFMEM_INLINE Result<void> check_element([[maybe_unused]] const Element& element,
                                        [[maybe_unused]] int levels) {
  if constexpr (Message<Element>) {
    return detail::check_complete(element, levels);
  } else {
    return {};
  }
}

/// Adds an element of `size` bytes, or its faults. If anything throws, the list is as it was.
///
/// `check(levels)` looks for its required fields. `write(place, levels, reached)` fills a place of
/// `written_size` bytes, and may say how far it came before a failure. Returns whether it is kept.
template <class List, class Check, class Write>
bool add_and_note_faults(List& list, std::size_t size, std::size_t written_size, Check check,
                         Write write) {
  // On a throw, drops this element's faults. Once the element is counted it does nothing.
  const struct Undo {
    List& list;
    ~Undo() {
      list.incomplete.forget(list.count);
      list.unwritable.forget(list.count);
    }
  } undo{list};

  const auto passes = [&list](auto& faults, auto attempt) {
    while (!faults.is_final()) {
      std::size_t reached = 0;
      Result<void> outcome = attempt(faults.levels(), reached);
      if (outcome) return true;
      faults.add({std::move(outcome).error(), list.count, list.size() + reached});
    }
    return false;
  };
  passes(list.incomplete, [&](int levels, std::size_t&) { return check(levels); });
  const bool is_kept =
      !list.unwritable.is_final() && list.bytes.append(written_size, [&](std::span<char> place) {
        return passes(list.unwritable, [&](int levels, std::size_t& reached) {
          return write(place, levels, reached);
        });
      });
  if (!is_kept) list.unwritten += size;
  ++list.count;
  return is_kept;
}

/// For an element that needs more room or more levels than the list has, or that is faulty.
template <class F, class List, class Element>
TFMEM_NOINLINE void add_unusual(List& list, const Element& element) {
  const std::size_t size = (F::packed ? 0 : TagOf<F>::size) +
                           detail::value_size<F::type>(element, most_added_levels + 1);
  const auto check = [&](int levels) { return detail::check_element(element, levels); };
  const auto write = [&](std::span<char> place, int levels, std::size_t&) {
    Result<void> outcome;
    detail::write_element<F>(element, place, levels, &outcome);
    return outcome;
  };
  detail::add_and_note_faults(list, size, size, check, write);
}

template <class F, class Element>
TFMEM_INLINE void add_element(Draft<typename F::Owner>& draft, const Element& element) {
  auto& list = draft.lists[list_index<F>];
  const std::size_t size =
      detail::check_element(element, list.incomplete.levels())
          ? detail::write_element<F>(element, list.bytes.room(), list.unwritable.levels(), nullptr)
          : 0;
  if (TFMEM_RARELY(size == 0)) return detail::add_unusual<F>(list, element);
  list.bytes.advance(size);
  ++list.count;
}

/// Adds `inner` as an element of `list`, which is not one of its own, and takes the bytes of its
/// lists that are worth moving. If anything throws, both are as they were.
template <class F, class List, class Inner>
void move_into_list(List& list, Draft<Inner>& inner) {
  const std::size_t start = list.size();
  const std::size_t length = detail::draft_size(inner, most_added_levels);
  const std::size_t size = TagOf<F>::size + with_length(length);
  std::size_t moved_size = 0;
  std::size_t moved_pieces = 0;
  for (const auto& moved : inner.lists) {
    if (!is_worth_moving(moved)) continue;
    moved_size += moved.size();
    moved_pieces += moved.bytes.pieces_to_insert();
  }
  if (moved_pieces != 0) list.bytes.reserve_pieces(moved_pieces);

  std::array<std::size_t, list_count<Inner>> offsets{};
  const auto check = [&](int levels) { return detail::check_draft(inner, levels); };
  const auto write = [&](std::span<char> place, int levels, std::size_t& reached) {
    const Limits limits = limits_of_element(levels);
    Result<void> outcome;
    Output output(place, limits, &outcome);
    output.omit_limits();
    Writer<SoleBuild> writer{place.data(), output};
    ListPlaces places{offsets};
    const bool written =
        writer.number<WireType::varint>(TagOf<F>{}, length) && output.enter() &&
        writer.resume(DraftWriter<Inner>(inner, output, levels, &places).write(writer.at));
    if (written && length > max_field_length) output.fail(ErrorCode::bad_length);
    reached = places.reached;
    return outcome;
  };
  if (!detail::add_and_note_faults(list, size, size - moved_size, check, write)) return;
  for (std::size_t index = 0; index != offsets.size(); ++index) {
    auto& moved = inner.lists[index];
    if (is_worth_moving(moved)) list.bytes.insert(start + offsets[index], std::move(moved.bytes));
  }
}

/// Leaves `inner` as new. If it is `draft` itself, that then holds what it was as its one element.
template <class F, class Inner>
void add_draft(Draft<typename F::Owner>& draft, Draft<Inner>& inner) {
  const bool is_itself = static_cast<void*>(&draft) == &inner;
  auto& list = draft.lists[list_index<F>];
  std::remove_reference_t<decltype(list)> apart;
  // Made first, since the initializers of its message may allocate.
  Draft<Inner> fresh{};
  detail::move_into_list<F>(is_itself ? apart : list, inner);
  inner = std::move(fresh);
  if (is_itself) list = std::move(apart);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
