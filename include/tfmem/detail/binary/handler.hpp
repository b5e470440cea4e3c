#pragma once

// Decoding, merging, checking, indexing for a view and `for_each` must all walk the tags of an
// encoded message, and must agree on what those mean. So the walk is written once, as `Scan` in
// scan.hpp, and it leaves what is done with each field to two kinds of type, which this file
// specifies:
//
// - A handler is an object that lives for the scan of one message. It knows where the results go.
//   `Decoder`, for example, points at the struct that is being filled.
// - A field handler has static functions that read the values of a field. It gets their
//   destination from the handler as a `void*`, so that fields of the same type share its code.
//
// To write either, derive from `Skipper` or `SkipValues` below and replace the calls that differ.
//
// The scan first tries each field once, in number order, since that is how writers put them. A
// loop then reads whatever is left, in any order.
//
// A call that fails records its error in the `Input` and returns false, which stops the scan.
//
// A "plain" field is a single number or string that is absent when it is zero or empty.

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

/// Reads the values of one field. In each call, `place` is the destination that the handler gave,
/// and `count` is how many values the field has had in this message so far. For a plain field it is
/// always zero.
template <class Values>
concept FieldHandler = requires(void* place, Reader<PortableBuild>& reader, std::size_t& count,
                                std::uint32_t tag, std::uint64_t bits) {
  // The field's C++ type and options, as `KindOf` gives them.
  typename Values::Kind;

  // Reads one value. `reader` stands after the tag, and must be left after the value. The scan
  // then adds one to `count`.
  { Values::read(place, reader, count, tag) } -> std::same_as<bool>;

  // Reads the length and all the numbers of a packed list. The scan does not know how many there
  // were, so a field handler that relies on `count` adds them to it.
  { Values::read_packed(place, reader, count) } -> std::same_as<bool>;

  // Is called instead of `read` for a number that the field's closed enum has no name for. The scan
  // has already read the number, which is `bits`, and does not count it.
  { Values::unnamed(place, reader, bits) } -> std::same_as<bool>;
};

/// Reads a field that the message does not declare, or that has the wrong wire type. Its tag starts
/// at `start`, its value starts at `at`, and the message ends at `end`. Returns the field's end,
/// or null if it fails.
using ReadUnknown = const char* (*)(std::uint32_t tag, const char* start, const char* at,
                                    const char* end, Input& input, void* place);

/// What the scan needs from the handler `H`, for a field `F` of its message.
template <class H, class F>
concept Handler = requires(H handler, Input& input, bool present, std::uint64_t bits) {
  // `For<F>` is the field handler that reads `F`.
  requires FieldHandler<typename H::template For<F>>;

  // Is called before the first field is read.
  { handler.begin(input) } -> std::same_as<bool>;

  // Is called after the last field, unless the scan has failed.
  { handler.template end<SoleBuild>(input) } -> std::same_as<bool>;

  // Returns the `place` for the field handler of `F`, such as the address of its member.
  { handler.template member<F>() } -> std::same_as<void*>;

  // Returns the `place` for a field handler that sets `wants_whole`, such as the address of the
  // message.
  { handler.whole() } -> std::same_as<void*>;

  // Is called if the pass in number order does not find the plain string `F`. The loop may still
  // find it afterwards.
  { handler.template absent<F, SoleBuild>(input) } -> std::same_as<bool>;

  // The pass in number order reads a plain number itself, and gives its `bits` to this call instead
  // of the field handler. If the number is not there, `present` is false and `bits` is zero. Such a
  // call may also come just before the one that has the number.
  handler.template number<F>(present, bits);

  // The function that reads unknown fields, and the `place` that it is given.
  ReadUnknown{H::read_unknown};
  { handler.unknown_place() } -> std::same_as<void*>;

  // The message's `Counts`, in which the scan keeps each field's `count`.
  handler.counts;
};

/// Selects the fields that get an entry in `Counts`. The fields of a oneof share one entry. A plain
/// field has none, since each of its values just replaces the one before.
struct IsCounted {
  template <class F>
  static constexpr bool accepts = F::shape != Shape::plain && leads_member<F>;
};

/// How many values each member of `T` has had so far.
template <class T>
using Counts = std::array<std::size_t, Accepted<IsCounted, T>::count>;

/// The index of the entry for `F` in `Counts`. It means nothing for a plain field.
template <class F>
inline constexpr std::size_t count_index = index_of_part<IsCounted, typename F::Owner>[F::part];

/// The bytes charged to `Limits::max_memory` when a number that a closed enum has no name for is
/// kept as an unknown field.
inline constexpr std::size_t unnamed_cost = max_tag_size + max_varint_size;

/// The field handler that steps over each value and stores nothing. It does not look inside a
/// string, a submessage or a packed list.
template <class K>
struct SkipValues {
  using Kind = K;
  /// Whether `place` comes from the handler's `whole()` instead of its `member<F>()`.
  static constexpr bool wants_whole = false;
  /// Whether reading a value takes no more code than a call would, so that the scan inlines it in
  /// every build.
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

/// The `ReadUnknown` that steps over the field and stores nothing.
inline const char* skip_unknown(std::uint32_t tag, const char* start, const char* at,
                                const char* end, Input& input, void*) {
  return read_raw_field(tag, start, at, end, input, IgnoreTokens{});
}

/// The handler that steps over every field of a `T` and stores nothing.
template <class T>
struct Skipper {
  using Message = T;
  template <class F>
  using For = SkipValues<KindOf<F>>;
  /// Whether a small message keeps its pass in number order under `TFMEM_SMALL_CODE`, which
  /// otherwise leaves every field to the loop.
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
