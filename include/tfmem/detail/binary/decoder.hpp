#pragma once

// The handlers that decode and merge into a message.
//
// Old content is overwritten in place, so that strings and lists keep their capacity, and what the
// input did not replace is dropped at the end.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/binary/decode_map.hpp"
#include "tfmem/detail/binary/decode_value.hpp"
#include "tfmem/detail/binary/read_packed.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/simd/kernel.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// How many elements of `F` a list should make room for, from the one that `reader` is at.
template <class F, class R>
TFMEM_INLINE std::size_t count_ahead([[maybe_unused]] const R& reader) {
  if constexpr (is_numeric(F::type)) {
    return 1;
  } else {
    return count_run<tag_for<F>>(reader.at, reader.end, reader.input);
  }
}

/// Reserves once for a run of `more` elements that starts at `at`. One of them has been charged.
template <class List>
TFMEM_NOINLINE bool grow(Guarded<List> list, std::size_t more, const char* at, Input& input) {
  constexpr std::size_t cost = sizeof(typename List::value_type);
  if (more - 1 > input.memory_left() / cost) return input.fail(ErrorCode::memory_limit, at);
  if (!input.reserve(std::uint64_t{more} * cost, at)) return false;
  List* const elements = list.unlock(input);
  if (elements != nullptr) reserve_more(*elements, list->size(), more);
  return elements != nullptr;
}

template <class List>
TFMEM_NOINLINE bool shorten(Guarded<List> list, std::size_t kept, Input& input) {
  return list.shorten(kept, input);
}

template <class T>
struct Decoder : Skipper<T> {
  static constexpr bool has_little_code = false;
  using Skipper<T>::counts;
  Guarded<T> message;

  TFMEM_INLINE explicit Decoder(Guarded<T> target) : message(target) {}

  TFMEM_INLINE bool begin([[maybe_unused]] Input& input) {
    if constexpr (KeepsUnknownFields<T>) {
      if (UnknownStore::of(message->unknown_fields).is_allocated()) [[unlikely]] {
        UnknownFields* const unknown = message.unknown_fields().unlock(input);
        if (unknown == nullptr) return false;
        unknown->clear();
        input.note_spare(UnknownStore::of(*unknown).capacity());
      }
    }
    return true;
  }

  template <class F, bool packed, class R>
  TFMEM_INLINE bool read(R& reader) {
    Input& input = reader.input;
    if constexpr (F::shape == Shape::plain) {
      return decode_value<F>(reader, message.template field<F>());
    } else if constexpr (packed) {
      std::string_view run;
      if (!reader.payload(run)) return false;
      count<F>() = run_best<ReadPacked<F::type, typename F::Member>>(
          message.template field<F>().unlock(input), count<F>(), run, &input);
      return count<F>() != ReadPacked<F::type, typename F::Member>::failed;
    } else if constexpr (F::shape == Shape::map) {
      const auto last = run_outlined<DecodeEntries<F>>(PortableBuild{}, reader.at, reader.end,
                                                       &input, message, count<F>());
      count<F>() = last.index;
      return reader.resume(last.end);
    } else {
      if (heap_cost<F>() != 0 && !input.charge(heap_cost<F>(), reader.at)) return false;
      if constexpr (F::shape == Shape::list) {
        return read_element<F>(reader, message.template field<F>());
      } else {
        const bool is_piece = count<F>() != 0 && F::has(*message);
        return message.template make_present<F>(input) &&
               decode_value<F>(reader, message.template field<F>(), is_piece);
      }
    }
  }

  template <class F>
  TFMEM_INLINE bool absent([[maybe_unused]] Input& input) {
    if constexpr (F::shape == Shape::plain) {
      if (F::has(*message) && !message.template clear<F>(input)) return false;
      note_spare(F::get(*message), input);
    }
    return true;
  }

  template <class F>
  TFMEM_INLINE void number(bool, std::uint64_t bits) {
    message.template set_number<F>(from_wire<F::type, typename F::Value>(bits));
  }

  bool unknown(std::uint32_t tag, const char* start, Reader<>& reader) {
    if constexpr (KeepsUnknownFields<T>) {
      UnknownFields* const fields = message.unknown_fields().unlock(reader.input);
      return fields != nullptr &&
             reader.resume(
                 UnknownStore::of(*fields).read(tag, start, reader.at, reader.end, reader.input)) &&
             reader.input.charge(static_cast<std::size_t>(reader.at - start), start);
    } else {
      return Skipper<T>::unknown(tag, start, reader);
    }
  }

  template <class F>
  bool unnamed(std::uint64_t bits, auto& reader) {
    return (!KeepsUnknownFields<T> || reader.input.charge(unnamed_cost, reader.at)) &&
           keep_as_unknown(message, {.tag = tag_for<F, false>, .value = bits}, reader.input);
  }

  /// Drops the old content that the input did not overwrite.
  TFMEM_INLINE bool end([[maybe_unused]] Input& input) {
    return all_fields<T>([&]<class F>(F) TFMEM_INLINE_LAMBDA {
      if constexpr (F::shape == Shape::plain || !leads_member<F>) {
        return true;
      } else if constexpr (F::shape == Shape::list) {
        return this->template drop_unread_elements<F>(message.template field<F>(), input);
      } else if constexpr (F::shape == Shape::oneof) {
        return this->template count<F>() != 0 || ((*message).*F::member).index() == 0 ||
               drop<F>(message, input);
      } else {
        return this->template count<F>() != 0 || !F::has(*message) || drop<F>(message, input);
      }
    });
  }

 private:
  template <class F>
  TFMEM_INLINE std::size_t& count() {
    return counts.template of<F>();
  }

  template <class F>
  TFMEM_NOINLINE static bool drop(Guarded<T> owner, Input& input) {
    return owner.template clear<F>(input);
  }

  template <class F>
  TFMEM_INLINE bool drop_unread_elements(Guarded<typename F::Member> list, Input& input) {
    if constexpr (is_numeric(F::type)) {
      keep_first(*list.unlock(input), count<F>());
    } else if (list->data() + count<F>() == list->data() + list->capacity()) [[likely]] {
      return true;
    } else if (count<F>() != list->size() && !shorten(list, count<F>(), input)) {
      return false;
    }
    note_spare(*list, input);
    return true;
  }

  template <class F, class R>
  TFMEM_INLINE bool read_element(R& reader, Guarded<typename F::Member> list) {
    const std::size_t index = count<F>();
    if (list->begin() + static_cast<std::ptrdiff_t>(index) == list->end()) {
      if (list->size() == list->capacity() &&
          !grow(list, count_ahead<F>(reader), reader.at, reader.input))
        return false;
      list.append();
    }
    if constexpr (F::type == FieldType::boolean) {
      bool value = false;
      if (!decode_value<F>(reader, Guarded(value))) return false;
      (*list.unlock(reader.input))[index] = value;
      return true;
    } else {
      return decode_value<F>(reader, list[index]);
    }
  }
};

/// `Decoder`, with the old content counted as already read.
template <class T>
struct Merger : Decoder<T> {
  TFMEM_INLINE explicit Merger(Guarded<T> target) : Decoder<T>(target) {}

  TFMEM_INLINE bool begin(Input&) {
    return all_fields<T>([this]<class F>(F) TFMEM_INLINE_LAMBDA {
      if constexpr (F::repeated) {
        this->counts.template of<F>() = F::get(*this->message).size();
      } else if constexpr (has_presence<F>) {
        this->counts.template of<F>() = 1;
      }
      return true;
    });
  }

  template <class F>
  TFMEM_INLINE void number(bool present, std::uint64_t bits) {
    if (present) Decoder<T>::template number<F>(present, bits);
  }

  using Skipper<T>::absent;
  using Skipper<T>::end;
};

template <class T>
bool merge_encoded(Guarded<T> message, std::string_view bytes, Input& input) {
  Merger<T> merger(message);
  merger.begin(input);
  Counts<T> earlier = merger.counts;
  return Scan<Decoder<T>>::any_order(merger, bytes.data(), bytes.data() + bytes.size(), input,
                                     &earlier);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
