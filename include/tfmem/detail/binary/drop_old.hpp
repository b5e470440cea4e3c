#pragma once

// Dropping the old content of a member, where the input has not overwritten it. The sole build has
// only a test in place for each member, and calls the rest.

#include <cstddef>
#include <type_traits>

#include "tfmem/detail/binary/decode_value.hpp"
#include "tfmem/detail/binary/guarded.hpp"
#include "tfmem/detail/binary/read_packed.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Makes a field, or its whole oneof, absent.
template <class Member>
TFMEM_NOINLINE bool drop_member(Guarded<Member> member, Input& input) {
  return member.clear(input);
}

template <class Text>
TFMEM_INLINE bool drop_text(Guarded<Text> text, Input& input) {
  if (!text->empty() && !text.clear(input)) return false;
  note_spare(*text, input);
  return true;
}

template <class Text>
TFMEM_NOINLINE bool drop_text_apart(Guarded<Text> text, Input& input) {
  return drop_text(text, input);
}

/// For a plain string that the input leaves out.
template <class Build, class Text>
TFMEM_INLINE bool drop_absent_text(Guarded<Text> text, Input& input) {
  if constexpr (is_byte_view<Text>) {
    return text.clear(input);
  } else if constexpr (is_sole<Build>) {
    return !TFMEM_RARELY(!text->empty() || has_spare(*text)) || drop_text_apart(text, input);
  } else {
    return drop_text(text, input);
  }
}

template <class List>
TFMEM_NOINLINE bool shorten(Guarded<List> list, std::size_t kept, Input& input) {
  return list.shorten(kept, input);
}

/// Drops the old elements after the `count` that the input had.
template <class List>
TFMEM_INLINE bool drop_unread(Guarded<List> list, std::size_t count, Input& input) {
  if constexpr (!std::is_class_v<typename List::value_type>) {
    keep_first(*list.unlock(input), count);
  } else if (count != list->size() && !shorten(list, count, input)) {
    return false;
  }
  note_spare(*list, input);
  return true;
}

template <class List>
TFMEM_NOINLINE bool drop_unread_apart(Guarded<List> list, std::size_t count, Input& input) {
  return drop_unread(list, count, input);
}

/// Whether a list has room for just `count` elements, so that there is nothing to drop or to note.
template <class List>
TFMEM_INLINE bool is_filled(const List& list, std::size_t count) {
  if constexpr (requires { list.data(); }) {
    return list.data() + count == list.data() + list.capacity();
  } else {
    return count == list.capacity();
  }
}

/// Drops what is left of a member's old content, now that the input has given it `count` values.
template <class K, class Build>
TFMEM_INLINE bool drop_leftover(Guarded<typename K::Member> member, std::size_t count,
                                Input& input) {
  if constexpr (std::is_trivially_destructible_v<typename K::Member>) {
    return count != 0 || member.clear(input);
  } else if constexpr (K::shape == Shape::oneof) {
    return count != 0 || member->index() == 0 || drop_member(member, input);
  } else if constexpr (K::shape != Shape::list) {
    return count != 0 || !K::has(*member) || drop_member(member, input);
  } else if constexpr (is_sole<Build>) {
    return !TFMEM_RARELY(!is_filled(*member, count)) || drop_unread_apart(member, count, input);
  } else {
    // Whether a used list of numbers is exactly full is hard to predict, and cutting it is cheap.
    if (is_numeric(K::type) ? member->capacity() == 0 : is_filled(*member, count)) [[likely]] {
      return true;
    }
    return drop_unread(member, count, input);
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
