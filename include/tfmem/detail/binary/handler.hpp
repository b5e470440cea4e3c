#pragma once

// What the scan asks of the handler that says what becomes of each field.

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

/// A handler for the field `F` of its `Message`. Every call that gives false has failed.
template <class H, class F>
concept Handler = requires(H handler, Input& input, Reader<>& reader, std::uint32_t tag,
                           const char* start, bool present, std::uint64_t bits) {
  // Before the first field, and after the last.
  { handler.begin(input) } -> std::same_as<bool>;
  { handler.end(input) } -> std::same_as<bool>;
  // Reads one value after its tag or, with `true` for `false`, one packed run.
  { handler.template read<F, false>(reader) } -> std::same_as<bool>;
  // `F` was not where number order puts it, though it may come later.
  { handler.template absent<F>(input) } -> std::same_as<bool>;
  // Stands for the last two there, for a plain number. A call that says it is absent may come
  // before the one that says it is present.
  handler.template number<F>(present, bits);
  // Reads a field that the list lacks, or has with another wire type.
  { handler.unknown(tag, start, reader) } -> std::same_as<bool>;
  // Takes a value that the closed enum of `F` does not name.
  { handler.template unnamed<F>(bits, reader) } -> std::same_as<bool>;
  handler.counts;
};

/// For each part of a field list, its place in `Counts`; and last, how many places there are.
template <class T>
inline constexpr auto count_places = []<class... Fields>(FieldList<Fields...>) {
  std::array<std::size_t, declaration_of<T>.entries.size() + 1> places{};
  const std::size_t counted[] = {
      (Fields::shape != Shape::plain && leads_member<Fields> ? Fields::part : SIZE_MAX)...,
      SIZE_MAX};
  for (const std::size_t part : counted) {
    if (part != SIZE_MAX) places[part] = places.back()++;
  }
  return places;
}(FieldsOf<T>{});

/// How many values each member of `T` has had so far. Plain fields need no count.
template <class T>
struct Counts {
  std::array<std::size_t, count_places<T>.back()> values{};

  template <class F>
  TFMEM_INLINE std::size_t& of() {
    constexpr std::size_t place = count_places<T>[F::part];
    return values[place];
  }
};

/// What an unnamed value of a closed enum counts against `Limits::max_memory`.
inline constexpr std::size_t unnamed_cost = max_tag_size + max_varint_size;

/// The handler that checks only the framing of each field. The others start from it.
template <class T>
struct Skipper {
  using Message = T;
  /// Whether a field takes so little code that even `TFMEM_SMALL_CODE` has it straight-line.
  static constexpr bool has_little_code = true;

  /// The scan adds one for each `read` but that of a packed run.
  Counts<T> counts{};

  static bool begin(Input&) { return true; }
  static bool end(Input&) { return true; }

  template <class F, bool packed, class R>
  TFMEM_INLINE static bool read(R& reader) {
    if constexpr (wire_type_of(tag_for<F, packed>) == WireType::length_delimited) {
      std::string_view body;
      return reader.payload(body);
    } else {
      std::uint64_t bits = 0;
      return read_number<F>(reader, bits);
    }
  }

  template <class F>
  static bool absent(auto&) {
    return true;
  }

  template <class F>
  static void number(bool, std::uint64_t) {}

  static bool unknown(std::uint32_t tag, const char* start, Reader<>& reader) {
    return reader.resume(
        read_raw_field(tag, start, reader.at, reader.end, reader.input, IgnoreTokens{}));
  }

  template <class F>
  static bool unnamed(std::uint64_t, auto&) {
    return true;
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
