#pragma once

// The scan knows where each field is. A handler says what becomes of it: it is decoded, checked,
// noted in a view or searched.
//
// A handler serves one message type. For each of its fields it names a field handler, which reads
// the values. A field handler is mostly written for the field's kind, so that fields share its
// code.

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/binary/layout.hpp"
#include "tfmem/detail/binary/read_values.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/wire/raw_field.hpp"
#include "tfmem/detail/wire/reader.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Reads the values of one field into `place`, which its handler chose. A call that gives false has
/// failed. `count` is how many values the field has had so far.
template <class Values>
concept FieldHandler = requires(void* place, Reader<PortableBuild>& reader, std::size_t& count,
                                std::uint32_t tag, std::uint64_t bits) {
  typename Values::Kind;
  // Reads one value after its tag. The scan then adds one to `count`.
  { Values::read(place, reader, count, tag) } -> std::same_as<bool>;
  // Reads one packed run of numbers, and adds them to `count`.
  { Values::read_packed(place, reader, count) } -> std::same_as<bool>;
  // Takes a value that the field's closed enum does not name.
  { Values::unnamed(place, reader, bits) } -> std::same_as<bool>;
};

/// Reads the field whose tag stands from `start` to `at`, and gives its end or null.
using ReadUnknown = const char* (*)(std::uint32_t tag, const char* start, const char* at,
                                    const char* end, Input& input, void* place);

/// A handler of the message that has the field `F`. A call that gives false has failed.
template <class H, class F>
concept Handler = FieldHandler<typename H::template For<F>> &&
                  requires(H handler, Input& input, bool present, std::uint64_t bits) {
                    // Called before the first field, and after the last.
                    { handler.begin(input) } -> std::same_as<bool>;
                    { handler.template end<SoleBuild>(input) } -> std::same_as<bool>;
                    // The `place` for the field's handler: that of its member or, if it
                    // `wants_whole`, the whole.
                    { handler.template member<F>() } -> std::same_as<void*>;
                    { handler.whole() } -> std::same_as<void*>;
                    // Says that a plain string was not where number order puts it. It may still
                    // come later.
                    { handler.template absent<F, SoleBuild>(input) } -> std::same_as<bool>;
                    // Takes a plain number that comes in number order. A call that says it is
                    // absent may come before the one that says it is present.
                    handler.template number<F>(present, bits);
                    // The function that reads a field which the list lacks, and the `place` that it
                    // is given.
                    ReadUnknown{H::read_unknown};
                    { handler.unknown_place() } -> std::same_as<void*>;
                    handler.counts;
                  };

/// Accepts one field of each member that has a count. A plain field needs none.
struct IsCounted {
  template <class F>
  static constexpr bool accepts = F::shape != Shape::plain && leads_member<F>;
};

/// How many values each member of `T` has had so far.
template <class T>
using Counts = std::array<std::size_t, Accepted<IsCounted, T>::count>;

/// Where `Counts` has the count of `F`, unless that is a plain field.
template <class F>
inline constexpr std::size_t count_index = index_of_part<IsCounted, typename F::Owner>[F::part];

/// What an unnamed value of a closed enum counts against `Limits::max_memory`.
inline constexpr std::size_t unnamed_cost = max_tag_size + max_varint_size;

/// The field handler that checks only the framing of a value. The others start from it.
template <class K>
struct SkipValues {
  using Kind = K;
  /// Whether its `place` is the handler's `whole`, and not the field's `member`.
  static constexpr bool wants_whole = false;
  /// Whether reading a value takes no more code than a call would.
  static constexpr bool is_tiny = true;

  template <class R>
  TFMEM_INLINE static bool read(void*, R& reader, std::size_t, std::uint32_t) {
    if constexpr (K::shape == Shape::map || !is_numeric(K::type)) {
      std::string_view body;
      return reader.payload(body);
    } else {
      std::uint64_t bits = 0;
      return read_number<K>(reader, bits);
    }
  }

  template <class R>
  TFMEM_INLINE static bool read_packed(void*, R& reader, std::size_t) {
    std::string_view run;
    return reader.payload(run);
  }

  static bool unnamed(void*, auto&, std::uint64_t) { return true; }
};

inline const char* skip_unknown(std::uint32_t tag, const char* start, const char* at,
                                const char* end, Input& input, void*) {
  return read_raw_field(tag, start, at, end, input, IgnoreTokens{});
}

/// The handler that checks only the framing of each field. The others start from it.
template <class T>
struct Skipper {
  using Message = T;
  template <class F>
  using For = SkipValues<KindOf<F>>;
  /// Whether a field takes so little code that even `TFMEM_SMALL_CODE` has it straight-line.
  static constexpr bool has_little_code = true;
  static constexpr ReadUnknown read_unknown = skip_unknown;

  Counts<T> counts{};

  static bool begin(Input&) { return true; }
  template <class Build>
  static bool end(Input&) {
    return true;
  }

  template <class F>
  static void* member() {
    return nullptr;
  }
  static void* whole() { return nullptr; }
  static void* unknown_place() { return nullptr; }

  template <class F, class Build>
  static bool absent(auto&) {
    return true;
  }

  template <class F>
  static void number(bool, std::uint64_t) {}
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
