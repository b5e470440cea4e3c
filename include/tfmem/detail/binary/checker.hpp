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

template <class T, bool counts_memory>
struct Checker;

template <class K, bool counts_memory, bool keeps_unnamed>
struct CheckValues : SkipValues<K> {
  static constexpr bool is_tiny = is_numeric(K::type) && !K::repeated;

  template <class R>
  TFMEM_INLINE static bool read(void*, R& reader, std::size_t, std::uint32_t) {
    if (counts_memory && heap_cost<K>() != 0 && !reader.input.charge(heap_cost<K>(), reader.at))
      return false;
    if constexpr (K::shape == Shape::map || K::type == FieldType::message) {
      using Inner = InnerMessage<K>;
      return descend<Scan<Checker<Inner, counts_memory>>, Inner>(reader);
    } else if constexpr (is_string_like(K::type)) {
      std::string_view body;
      return (counts_memory ? read_payload<typename K::Value>(reader, body)
                            : reader.payload(body)) &&
             check_string<K>(body, reader.input);
    } else {
      return SkipValues<K>::read(nullptr, reader, 0, 0);
    }
  }

  template <class R>
  TFMEM_INLINE static bool read_packed(void*, R& reader, std::size_t& count) {
    std::string_view run;
    return reader.payload(run) &&
           check_packed<wire_type_for(K::type)>(run, heap_cost<K>(), count, reader.input);
  }

  static bool unnamed(void*, auto& reader, std::uint64_t) {
    return !keeps_unnamed || reader.input.charge(unnamed_cost, reader.at);
  }
};

inline const char* check_kept_unknown(std::uint32_t tag, const char* start, const char* at,
                                      const char* end, Input& input, void*) {
  at = skip_unknown(tag, start, at, end, input, nullptr);
  return at != nullptr && input.charge(static_cast<std::size_t>(at - start), start) ? at : nullptr;
}

/// The handler that reaches `Decoder`'s verdict and keeps nothing.
template <class T, bool counts_memory>
struct Checker : Skipper<T> {
  template <class F>
  using For = CheckValues<KindOf<F>, counts_memory, F::closed_enum && KeepsUnknownFields<T>>;
  static constexpr ReadUnknown read_unknown =
      KeepsUnknownFields<T> ? check_kept_unknown : skip_unknown;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
