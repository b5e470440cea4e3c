#pragma once

// The handler that reaches `Store`'s verdict and keeps nothing.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/binary/layout.hpp"
#include "tfmem/detail/binary/read_packed.hpp"
#include "tfmem/detail/binary/read_values.hpp"
#include "tfmem/detail/binary/scan.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/traits.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class T>
struct Check;

/// The job that says whether bytes would decode as a `T`, within the limits.
template <class T>
using Verify = Scan<Check<T>, FieldsOf<T>>;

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
        return descend<Verify<Inner>, is_small<Inner>>(reader);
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
    return Passing<T>::unknown(tag, start, reader) &&
           (!KeepsUnknownFields<T> ||
            reader.input.charge(static_cast<std::size_t>(reader.at - start), start));
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
