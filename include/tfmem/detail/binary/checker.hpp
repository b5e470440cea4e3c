#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/binary/read_packed.hpp"
#include "tfmem/detail/binary/read_values.hpp"
#include "tfmem/detail/binary/scan.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/traits.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The handler that reaches `Decoder`'s verdict and keeps nothing.
template <class T, bool counts_memory>
struct Checker : Skipper<T> {
  template <class F, bool packed, class R>
  TFMEM_INLINE bool read(R& reader) {
    std::string_view body;
    if constexpr (packed) {
      return reader.payload(body) &&
             check_packed<wire_type_for(F::type)>(body, heap_cost<F>(),
                                                  this->counts.template of<F>(), reader.input);
    } else {
      if (counts_memory && heap_cost<F>() != 0 && !reader.input.charge(heap_cost<F>(), reader.at))
        return false;
      if constexpr (F::shape == Shape::map || F::type == FieldType::message) {
        using Inner = InnerMessage<F>;
        return descend<Scan<Checker<Inner, counts_memory>>, is_small<Inner>>(reader);
      } else if constexpr (is_string_like(F::type)) {
        return (counts_memory ? read_payload<typename F::Value>(reader, body)
                              : reader.payload(body)) &&
               check_string<F>(body, reader.input);
      } else {
        return Skipper<T>::template read<F, false>(reader);
      }
    }
  }

  static bool unknown(std::uint32_t tag, const char* start, Reader<>& reader) {
    return Skipper<T>::unknown(tag, start, reader) &&
           (!KeepsUnknownFields<T> ||
            reader.input.charge(static_cast<std::size_t>(reader.at - start), start));
  }

  template <class F>
  static bool unnamed(std::uint64_t, auto& reader) {
    return !KeepsUnknownFields<T> || reader.input.charge(unnamed_cost, reader.at);
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
