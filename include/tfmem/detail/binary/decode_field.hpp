#pragma once

// The field handlers that decode into a member, and what is done to a member that the input leaves
// out.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/binary/decode_map.hpp"
#include "tfmem/detail/binary/decode_value.hpp"
#include "tfmem/detail/binary/read_packed.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/simd/kernel.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// How many elements of `cost` bytes each a list should make room for, from the one at `at`, which
/// has been charged; or 0, and a failure, if they would pass the limit on memory.
TFMEM_NOINLINE inline std::size_t room_to_make(const char* at, const char* end, Input& input,
                                               std::uint32_t tag, std::size_t cost) {
  const std::size_t more =
      wire_type_of(tag) == WireType::length_delimited ? count_run(at, end, input, tag) : 1;
  const std::uint64_t bytes = std::uint64_t{more} * cost;
  const bool fits = bytes - cost <= input.memory_left() || input.fail(ErrorCode::memory_limit, at);
  return fits && input.reserve(bytes, at) ? more : 0;
}

/// Reserves once for the run of elements that starts at `at`.
template <class List>
TFMEM_NOINLINE bool grow(Guarded<List> list, const char* at, const char* end, Input& input,
                         std::uint32_t tag) {
  const std::size_t more = room_to_make(at, end, input, tag, sizeof(typename List::value_type));
  List* const elements = more != 0 ? list.unlock(input) : nullptr;
  if (elements != nullptr) reserve_more(*elements, list->size(), more);
  return elements != nullptr;
}

template <class Member>
TFMEM_NOINLINE bool drop(Guarded<Member> member, Input& input) {
  return member.clear(input);
}

/// Its `place` is the member.
template <class K>
struct DecodeValues : SkipValues<K> {
  using Member = typename K::Member;
  static constexpr bool is_tiny = K::shape == Shape::optional && is_numeric(K::type);

  /// `unknown` is for `decode_any_entry`.
  template <class R>
  TFMEM_INLINE static bool read(void* place, R& reader, [[maybe_unused]] std::size_t& count,
                                [[maybe_unused]] std::uint32_t tag,
                                [[maybe_unused]] void* unknown = nullptr) {
    const auto member = Guarded<Member>::at(place);
    if constexpr (K::shape == Shape::plain) {
      return decode_value<K>(reader, member);
    } else if constexpr (K::shape == Shape::map) {
      return decode_entries<K>(reader, member, count, tag, unknown);
    } else {
      if (heap_cost<K>() != 0 && !reader.input.charge(heap_cost<K>(), reader.at)) return false;
      if constexpr (K::shape == Shape::list) {
        return read_element(member, reader, count, tag);
      } else {
        const bool is_piece = count != 0 && K::has(*member);
        if constexpr (K::shape == Shape::oneof && is_sole<typename R::Build>) {
          // One call in place of the code that drops any other alternative.
          if (!K::has(*member) && member->index() != 0 && !drop(member, reader.input)) return false;
          if (!K::has(*member) && member->index() != 0) TFMEM_UNREACHABLE();
        }
        return member.template make_present<K>(reader.input) &&
               decode_value<K>(reader, member.template value<K>(), is_piece);
      }
    }
  }

  template <class R>
  TFMEM_INLINE static bool read_packed(void* place, R& reader, std::size_t& count) {
    using Work = ReadPacked<K::type, Member>;
    std::string_view run;
    if (!reader.payload(run)) return false;
    count = run_best<Work, typename R::Build>(Guarded<Member>::at(place).unlock(reader.input),
                                              count, run, &reader.input);
    return count != Work::failed;
  }

 private:
  template <class R>
  TFMEM_INLINE static bool read_element(Guarded<Member> list, R& reader, std::size_t index,
                                        std::uint32_t tag) {
    Input& input = reader.input;
    if (list->begin() + static_cast<std::ptrdiff_t>(index) == list->end()) {
      if (list->size() == list->capacity() && !grow(list, reader.at, reader.end, input, tag))
        return false;
      list.append();
    }
    if constexpr (K::type == FieldType::boolean) {
      bool value = false;
      if (!decode_value<K>(reader, Guarded(value))) return false;
      (*list.unlock(input))[index] = value;
      return true;
    } else {
      return decode_value<K>(reader, list[index]);
    }
  }
};

/// For a closed enum in a message that keeps the unnamed values as unknown fields. Its `place` is
/// the message.
template <class F>
struct DecodeClosedEnum : DecodeValues<KindOf<F>> {
  using Message = Guarded<typename F::Owner>;
  static constexpr bool wants_whole = true;

  template <class R>
  TFMEM_INLINE static bool read(void* place, R& reader, std::size_t& count, std::uint32_t tag) {
    const Message message = Message::at(place);
    return DecodeValues<KindOf<F>>::read(message.template member<F>().place(), reader, count, tag,
                                         message.unknown_fields().place());
  }

  static bool unnamed(void* place, auto& reader, std::uint64_t bits) {
    return reader.input.charge(unnamed_cost, reader.at) &&
           keep_as_unknown(Message::at(place).unknown_fields(),
                           {.tag = tag_for<F, false>, .value = bits}, reader.input);
  }
};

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
  if constexpr (is_sole<Build>) {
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
TFMEM_INLINE bool finish(Guarded<typename K::Member> member, std::size_t count, Input& input) {
  if constexpr (K::shape == Shape::oneof) {
    return count != 0 || member->index() == 0 || drop(member, input);
  } else if constexpr (K::shape != Shape::list) {
    return count != 0 || !K::has(*member) || drop(member, input);
  } else if constexpr (is_sole<Build>) {
    return !TFMEM_RARELY(!is_filled(*member, count)) || drop_unread_apart(member, count, input);
  } else {
    if (!is_numeric(K::type) && is_filled(*member, count)) [[likely]] {
      return true;
    }
    return drop_unread(member, count, input);
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
