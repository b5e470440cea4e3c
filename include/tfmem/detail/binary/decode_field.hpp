#pragma once

// The field handlers that decode into a member.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "tfmem/detail/binary/arena_list.hpp"
#include "tfmem/detail/binary/decode_map.hpp"
#include "tfmem/detail/binary/decode_value.hpp"
#include "tfmem/detail/binary/drop_old.hpp"
#include "tfmem/detail/binary/read_packed.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/simd/kernel.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Reserves once for the run of elements that starts at `at`.
template <class List>
TFMEM_NOINLINE bool grow(Guarded<List> list, const char* at, const char* end, Input& input,
                         std::uint32_t tag) {
  const std::size_t more = room_to_make(at, end, input, tag, sizeof(typename List::value_type));
  List* const elements = more != 0 ? list.unlock(input) : nullptr;
  if (elements != nullptr) elements->reserve(grown_capacity(list->size(), more));
  return elements != nullptr;
}

/// Its `place` is the member.
template <class K>
struct DecodeValues : SkipValues<K> {
  using Member = typename K::Member;
  static constexpr bool is_tiny = K::shape == Shape::optional && is_numeric(K::type);

  /// `unknown` is for `scan_entry`.
  template <class R, class Unknown = std::nullptr_t>
  TFMEM_INLINE static bool read(void* place, R& reader, [[maybe_unused]] std::size_t& count,
                                [[maybe_unused]] std::uint32_t tag,
                                [[maybe_unused]] Unknown unknown = nullptr) {
    const auto member = Guarded<Member>::at(place);
    if constexpr (K::shape == Shape::plain) {
      return decode_value<K>(reader, member);
    } else if constexpr (K::shape == Shape::map) {
      return decode_entries<K>(reader, member, count, tag, unknown);
    } else {
      if (heap_cost<K>() != 0 && !reader.input.charge(heap_cost<K>(), reader.at)) return false;
      if constexpr (K::borrowed) {
        return read_borrowed(*member.unlock(reader.input), reader, count, tag);
      } else if constexpr (K::shape == Shape::list) {
        return read_element(member, reader, count, tag);
      } else {
        const bool is_piece = count != 0 && K::has(*member);
        if constexpr (K::shape == Shape::oneof && is_sole<typename R::Build> &&
                      !std::is_trivially_destructible_v<Member>) {
          if (!K::has(*member) && !member.template select<K>(drop_member<Member>, reader.input))
            return false;
        } else if (!member.template make_present<K>(reader.input)) {
          return false;
        }
        return decode_value<K>(reader, member.template value<K>(), is_piece);
      }
    }
  }

  template <class R>
  TFMEM_INLINE static bool read_packed(void* place, R& reader, std::size_t& count) {
    using Work = ReadPacked<K::type, Member>;
    std::string_view run;
    if (!reader.payload(run)) return false;
    count = Work::template read<typename R::Build>(Guarded<Member>::at(place).unlock(reader.input),
                                                   count, run, &reader.input);
    return count != Work::failed;
  }

 private:
  /// Reads into a new element or a new box in the arena. What the member pointed to before this
  /// decode is not the decoder's to change.
  template <class R>
  TFMEM_INLINE static bool read_borrowed(Member& member, R& reader, std::size_t count,
                                         [[maybe_unused]] std::uint32_t tag) {
    using Value = typename K::Value;
    Input& input = reader.input;
    if constexpr (K::shape == Shape::list) {
      ArenaList list(member, count, input.arena());
      return make_room(list, reader, tag) &&
             decode_value<K>(reader, Guarded(list.push_back(NewValue<Value>())));
    } else {
      const bool is_piece = count != 0 && K::has(member);
      Value& value = is_piece ? K::get(member) : K::emplace(member, input.arena());
      return decode_value<K>(reader, Guarded(value), is_piece);
    }
  }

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

/// What reading a submessage of a wide oneof needs to know of its type.
struct WideSteps {
  std::size_t cost;
  /// Empties the oneof at `place`.
  bool (*drop)(void* place, Input& input);
  /// Merges `bytes` into the submessage, which it first makes if the oneof is empty.
  bool (*merge)(void* place, std::string_view bytes, Input& input);
};

TFMEM_NOINLINE inline RunEnd read_wide_message(const char* at, const char* end, Input& input,
                                               void* place, std::size_t count, bool is_piece,
                                               const WideSteps& steps) {
  Reader<> reader{at, end, input};
  std::string_view body;
  const bool is_read = input.charge(steps.cost, at) && (is_piece || steps.drop(place, input)) &&
                       reader.enter(body) && reader.leave(steps.merge(place, body, input));
  return {is_read ? reader.at : nullptr, count + 1};
}

template <class Oneof>
bool drop_oneof_at(void* place, Input& input) {
  return Guarded<Oneof>::at(place).clear(input);
}

/// For a submessage in a wide oneof. It starts blank and is merged into, so that its type needs no
/// straight-line pass.
template <class K>
struct DecodeWideMessage : DecodeValues<K> {
  using Oneof = typename K::Member;
  using Value = typename K::Value;

  static bool merge(void* place, std::string_view bytes, Input& input) {
    Oneof& oneof = *static_cast<Oneof*>(place);
    if (oneof.index() == 0) {
      if constexpr (K::borrowed) {
        detail::clear_message(K::emplace(oneof, input.arena()));
      } else {
        detail::clear_message(oneof.template emplace<K::alternative>());
      }
    }
    // It lies on the heap or in an arena, and is not `const` itself.
    auto* const value = const_cast<void*>(WideAccess::value(oneof));
    return merge_encoded<FallbackIn<SoleBuild, Value>>(Guarded<Value>::at(value), bytes, input);
  }

  static constexpr WideSteps steps{heap_cost<K>(), drop_oneof_at<Oneof>, merge};

  static RunEnd read_run(const char* at, const char* end, Input& input, void* place,
                         std::size_t count, std::uint32_t) {
    const bool is_piece = count != 0 && static_cast<const Oneof*>(place)->index() == K::alternative;
    return read_wide_message(at, end, input, place, count, is_piece, steps);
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
                                         message.unknown_fields());
  }

  static bool unnamed(void* place, auto& reader, std::uint64_t bits) {
    return reader.input.charge(unnamed_cost, reader.at) &&
           keep_as_unknown(Message::at(place).unknown_fields(),
                           {.tag = tag_for<F, false>, .value = bits}, reader.input);
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
