#pragma once

// Reading one field, once its tag has been read.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/binary/handler.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/wire/reader.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Reads one value or one packed run of a closed enum. Each value is judged alone.
template <class Values, bool packed, class R>
TFMEM_INLINE bool scan_closed_enum(void* place, R& reader, std::size_t& count) {
  using K = typename Values::Kind;
  if constexpr (packed) {
    std::string_view run;
    if (!reader.payload(run)) return false;
    for (R inner{run.data(), reader.at, reader.input}; !inner.done();) {
      if (!scan_closed_enum<Values, false>(place, inner, count)) return false;
    }
  } else {
    R ahead = reader;
    std::uint64_t bits = 0;
    if (!read_number<K>(ahead, bits)) return false;
    if (const auto value = from_wire<K::type, typename K::Value>(bits); !is_named(value)) {
      reader.at = ahead.at;
      return Values::unnamed(place, reader, bits_of(value));
    }
    if (!Values::read(place, reader, count, 0)) return false;
    ++count;
  }
  return true;
}

/// Reads an occurrence of a field and, if it is repeated, those that follow it directly.
template <class Values, bool packed, class R, class Tag>
TFMEM_INLINE bool scan_run(void* place, R& reader, std::size_t& count, [[maybe_unused]] Tag tag) {
  using K = typename Values::Kind;
  for (;;) {
    if constexpr (K::closed_enum && K::shape != Shape::map) {
      if (!scan_closed_enum<Values, packed>(place, reader, count)) return false;
    } else if constexpr (packed) {
      if (TFMEM_RARELY(!Values::read_packed(place, reader, count))) return false;
    } else {
      if (TFMEM_RARELY(!Values::read(place, reader, count, tag))) return false;
      ++count;
    }
    if (!K::repeated || packed || !reader.accept(tag)) return true;
  }
}

struct RunEnd {
  /// Null on a failure.
  const char* at;
  std::size_t count;
};

/// `scan_run` as a function, which all the fields of one kind share.
template <class Values, class Build>
TFMEM_ONE_COPY RunEnd scan_shared_run(const char* at, const char* end, Input& input, void* place,
                                      std::size_t count, std::uint32_t tag) {
  Reader<Build> reader{at, end, input};
  if constexpr (is_packable<typename Values::Kind>) {
    if (wire_type_of(tag) == WireType::length_delimited)
      return {scan_run<Values, true>(place, reader, count, tag) ? reader.at : nullptr, count};
  }
  return {scan_run<Values, false>(place, reader, count, tag) ? reader.at : nullptr, count};
}

/// The function that reads a field through a table: its handler's own, if that has one.
template <class Values, class Build>
inline constexpr auto read_run = &scan_shared_run<Values, Build>;
template <class Values, class Build>
  requires requires { Values::read_run; }
inline constexpr auto read_run<Values, Build> = &Values::read_run;

}  // namespace tfmem::inline TFMEM_RELEASE::detail
