#pragma once

// The handlers that decode and merge into a message.
//
// Old content is overwritten in place, so that strings and lists keep their capacity, and what the
// input did not replace is dropped at the end.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "tfmem/detail/binary/decode_field.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/simd/kernel.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class Fields>
const char* decode_unknown(std::uint32_t tag, const char* start, const char* at, const char* end,
                           Input& input, void* place) {
  Fields* const fields = Guarded<Fields>::at(place).unlock(input);
  if (fields == nullptr) return nullptr;
  at = UnknownBytes::of(*fields).read(tag, start, at, end, input, arena_for<Fields>(input));
  return at != nullptr && input.charge(static_cast<std::size_t>(at - start), start) ? at : nullptr;
}

TFMEM_NOINLINE inline bool drop_unknown(Guarded<UnknownFields> fields, Input& input) {
  UnknownFields* const unknown = fields.unlock(input);
  if (unknown == nullptr) return false;
  unknown->clear();
  input.note_spare(UnknownBytes::of(*unknown).capacity());
  return true;
}

template <class T>
constexpr ReadUnknown unknown_reader_for() {
  if constexpr (KeepsUnknownFields<T>) {
    return decode_unknown<decltype(T::unknown_fields)>;
  } else {
    return skip_unknown;
  }
}

template <class T>
struct Decoder : Skipper<T> {
  template <class F>
  using For =
      std::conditional_t<F::closed_enum && KeepsUnknownFields<T>, DecodeClosedEnum<F>,
                         std::conditional_t<is_wide_alternative<F> && F::type == FieldType::message,
                                            DecodeWideMessage<KindOf<F>>, DecodeValues<KindOf<F>>>>;
  static constexpr bool has_little_code = false;
  static constexpr ReadUnknown read_unknown = unknown_reader_for<T>();

  Guarded<T> message;

  TFMEM_INLINE explicit Decoder(Guarded<T> target) : message(target) {}

  TFMEM_INLINE bool begin([[maybe_unused]] Input& input) {
    if constexpr (BorrowsUnknownFields<T>) {
      message.unknown_fields().unlock(input)->clear();
    } else if constexpr (KeepsUnknownFields<T>) {
      if (UnknownBytes::of(message->unknown_fields).is_allocated()) [[unlikely]] {
        return drop_unknown(message.unknown_fields(), input);
      }
    }
    return true;
  }

  template <class F>
  TFMEM_INLINE void* member() {
    return &(static_cast<T*>(message.place())->*F::member);
  }
  TFMEM_INLINE void* whole() { return message.place(); }

  TFMEM_INLINE void* unknown_place() {
    if constexpr (KeepsUnknownFields<T>) {
      return &static_cast<T*>(message.place())->unknown_fields;
    } else {
      return nullptr;
    }
  }

  template <class F, class Build>
  TFMEM_INLINE bool absent(Input& input) {
    return drop_absent_text<Build>(Guarded<typename F::Member>::at(member<F>()), input);
  }

  template <class F>
  TFMEM_INLINE void number(bool, std::uint64_t bits) {
    *static_cast<typename F::Value*>(member<F>()) = from_wire<F::type, typename F::Value>(bits);
  }

  /// Drops the old content that the input did not overwrite.
  template <class Build>
  TFMEM_INLINE bool end([[maybe_unused]] Input& input) {
    return all_accepted<IsCounted, T>([&]<class F>(F) TFMEM_INLINE_LAMBDA {
      return drop_leftover<KindOf<F>, Build>(Guarded<typename F::Member>::at(member<F>()),
                                             this->counts[count_index<F>], input);
    });
  }
};

/// `Decoder`, with the old content counted as already read.
template <class T>
struct Merger : Decoder<T> {
  TFMEM_INLINE explicit Merger(Guarded<T> target) : Decoder<T>(target) {}

  TFMEM_INLINE bool begin(Input&) {
    return all_accepted<IsCounted, T>([this]<class F>(F) TFMEM_INLINE_LAMBDA {
      if constexpr (F::repeated) {
        this->counts[count_index<F>] = ((*this->message).*F::member).size();
      } else {
        this->counts[count_index<F>] = 1;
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

template <class Build, class T>
TFMEM_NOINLINE bool merge_encoded(Guarded<T> message, std::string_view bytes, Input& input) {
  Merger<T> merger(message);
  merger.begin(input);
  const Counts<T> earlier = merger.counts;
  return scan_any_order<Build, Decoder<T>>(merger, bytes.data(), bytes.data() + bytes.size(), input,
                                           earlier.data());
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
