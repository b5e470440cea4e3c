#pragma once

// The handler that reaches `Store`'s verdict and keeps nothing.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/binary/layout.hpp"
#include "tfmem/binary/read_packed.hpp"
#include "tfmem/binary/read_values.hpp"
#include "tfmem/binary/scan.hpp"
#include "tfmem/core/attributes.hpp"
#include "tfmem/schema/traits.hpp"
#include "tfmem/wire/kernel.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Whether the bytes from `at` to `end` would decode as a `T`, within the limits.
template <class T>
struct Verify {
  using Outcome = bool;

  template <class Bits>
  TFMEM_INLINE static bool run(const char* at, const char* end, Input* input);
};

template <class T>
struct Check : Passing<T> {
  template <class F, bool packed, class R>
  TFMEM_INLINE bool read(R& reader) {
    std::string_view body;
    if constexpr (packed) {
      return reader.payload(body) &&
             check_packed<wire_type_for(F::type)>(body, heap_cost<F>(),
                                                  this->tally.template of<F>(), reader.input);
    } else {
      if (heap_cost<F>() != 0 && !reader.input.charge(heap_cost<F>(), reader.at)) return false;
      if constexpr (F::shape == Shape::map || F::type == FieldType::message) {
        using Inner = std::conditional_t<F::shape == Shape::map, MapEntry<F>, typename F::Value>;
        return descend<Verify<Inner>, is_leaf<Inner>>(reader);
      } else if constexpr (is_string_like(F::type)) {
        return read_payload<typename F::Value>(reader, body) &&
               check_string<F::type>(body, reader.input);
      } else {
        std::uint64_t bits = 0;
        return read_number<F::type>(reader, bits);
      }
    }
  }

  static bool unknown(std::uint32_t tag, const char* start, Reader<>& reader) {
    return skip_unknown(tag, start, reader) &&
           (!KeepsUnknownFields<T> ||
            reader.input.charge(static_cast<std::size_t>(reader.at - start), start));
  }
};

template <class T>
template <class Bits>
TFMEM_INLINE bool Verify<T>::run(const char* at, const char* end, Input* input) {
  Check<T> check;
  return scan(check, Reader<Bits>{at, end, *input}, FieldsOf<T>{});
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
