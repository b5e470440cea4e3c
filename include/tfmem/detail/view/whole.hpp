#pragma once

// What a view does to a whole message: checking it, decoding it, and finding its unknown fields.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "tfmem/detail/binary/checker.hpp"
#include "tfmem/detail/binary/decoder.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/view/index.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The job that says whether a whole input would decode, with no limit on memory.
template <class T>
struct CheckForView {
  using Outcome = void;

  template <class Build>
  TFMEM_INLINE static void run(Bytes bytes, const Limits* limits, Result<void>* outcome) {
    const Limits no_memory_limit{limits->max_bytes, limits->max_depth, unlimited};
    Input input(bytes, no_memory_limit, outcome);
    if (input.fits())
      Scan<Checker<T, false>>::template run<Build>(input.begin(), input.end(), &input);
  }
};

/// Replaces the content of `message` with the one in `source`. Only a limit can make it fail.
template <class T>
bool decode_source(const ViewSource& source, T& message, Input& input) {
  const char* const first = source.bytes.data();
  if (!run_for<T, Scan<Decoder<T>>>(first, first + source.bytes.size(), &input, Guarded(message)))
    return false;
  if (source.pieces.get() == nullptr) return true;
  for (const std::string_view piece : std::span(source.pieces.get()->pieces).subspan(1)) {
    if (!merge_encoded<FallbackOf<T>>(Guarded(message), piece, input)) return false;
  }
  return true;
}

inline Bytes rest_of_input(const ViewSource& source) {
  return {source.bytes.data(), static_cast<std::size_t>(source.input_end - source.bytes.data())};
}

template <class T>
Result<T> decode_source(const ViewSource& source, const Limits& limits) {
  Result<T> result;
  Result<void> outcome;
  Input input(rest_of_input(source), limits, &outcome);
  if (!decode_source(source, *result, input)) result = std::move(outcome).error();
  return result;
}

/// For a closed enum. Its `place` is the `UnknownFields` that take the values with no name.
template <class F>
struct CollectUnnamed : SkipValues<KindOf<F>> {
  using K = KindOf<F>;
  static constexpr bool wants_whole = true;

  template <class R>
  static bool read(void* place, R& reader, std::size_t count, std::uint32_t tag) {
    if constexpr (F::shape == Shape::map) {
      typename K::Key key{};
      typename K::Value value{};
      return reader.resume(scan_entry<K, SoleBuild>(reader.at, reader.end, reader.input, key, value,
                                                    tag, Guarded<UnknownFields>::at(place))
                               .end);
    } else {
      return SkipValues<K>::read(place, reader, count, tag);
    }
  }

  static bool unnamed(void* place, auto& reader, std::uint64_t bits) {
    return keep_as_unknown(Guarded<UnknownFields>::at(place),
                           {.tag = tag_for<F, false>, .value = bits}, reader.input);
  }
};

/// The handler that keeps only the unknown fields.
template <class T>
struct UnknownCollector : Skipper<T> {
  template <class F>
  using For = std::conditional_t<F::closed_enum, CollectUnnamed<F>, SkipValues<KindOf<F>>>;
  static constexpr ReadUnknown read_unknown = decode_unknown<UnknownFields>;

  UnknownFields& fields;

  void* whole() { return &fields; }
  void* unknown_place() { return &fields; }
};

template <class T>
UnknownFields unknown_fields_in(const ViewSource& source) {
  UnknownFields fields;
  scan_pieces(UnknownCollector<T>{{}, fields}, source.bytes, source.pieces.get());
  return fields;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
