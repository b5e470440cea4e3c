#pragma once

// Reading fields in any order. One loop serves every message and handler, from a constant table.

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "tfmem/detail/binary/handler.hpp"
#include "tfmem/detail/binary/scan_field.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct FieldRow {
  RunEnd (*read)(const char* at, const char* end, Input& input, void* place, std::size_t count,
                 std::uint32_t tag);
  std::string_view name;
  /// The tag of a value that is not packed.
  std::uint32_t tag;
  std::uint32_t place_index;
  std::uint32_t count_index;
  Shape shape;
};

/// What the loop knows of one message and its handler.
struct ScanTable {
  /// In number order.
  std::span<const FieldRow> rows;
  ReadUnknown read_unknown;
  /// The place for unknown fields, the whole, and then each member.
  void* const* places;
  std::size_t* counts;
  /// For a merge, the counts before it. An error's index leaves out the values that they stand for.
  const std::size_t* earlier_counts;
};

inline constexpr std::uint32_t unknown_place_index = 0;
inline constexpr std::uint32_t whole_place_index = 1;
inline constexpr std::uint32_t first_member_index = 2;

/// The row for a tag of one byte, if the fields up to it are numbered from 1 with no gap; or null.
TFMEM_INLINE const FieldRow* guess_row(std::span<const FieldRow> rows, unsigned byte) {
  const std::size_t index = std::size_t{number_of(byte)} - 1;
  return byte < 0x80 && index < rows.size() && rows[index].tag == byte ? &rows[index] : nullptr;
}

/// The row of the field that has this tag, or null.
TFMEM_INLINE const FieldRow* find_row(std::span<const FieldRow> rows, std::uint32_t tag) {
  const std::uint32_t number = number_of(tag);
  if (rows.empty() || number > number_of(rows.back().tag)) return nullptr;
  while (!rows.empty()) {
    const std::size_t middle = rows.size() / 2;
    const FieldRow& row = rows[middle];
    if (number_of(row.tag) == number) {
      const bool is_list_payload =
          row.shape == Shape::list && wire_type_of(tag) == WireType::length_delimited;
      return row.tag == tag || is_list_payload ? &row : nullptr;
    }
    rows = number < number_of(row.tag) ? rows.first(middle) : rows.subspan(middle + 1);
  }
  return nullptr;
}

TFMEM_COLD inline void blame_row(const ScanTable& table, const FieldRow& row, std::uint32_t tag,
                                 Input& input) {
  if ((row.shape == Shape::list || row.shape == Shape::map) && tag == row.tag) {
    const std::size_t* const earlier = table.earlier_counts;
    input.blame_element(table.counts[row.count_index] -
                        (earlier != nullptr ? earlier[row.count_index] : 0));
  }
  input.blame(row.name);
}

/// Reads the field of `row`, after its tag.
TFMEM_INLINE bool scan_row(const ScanTable& table, const FieldRow& row, std::uint32_t tag,
                           Reader<>& reader) {
  const auto read = [&](std::size_t count) TFMEM_INLINE_LAMBDA {
    return row.read(reader.at, reader.end, reader.input, table.places[row.place_index], count, tag);
  };
  if (row.shape == Shape::plain) {
    reader.at = read(0).at;
  } else {
    const RunEnd run = read(table.counts[row.count_index]);
    reader.at = run.at;
    table.counts[row.count_index] = run.count;
  }
  if (reader.at == nullptr) blame_row(table, row, tag, reader.input);
  return reader.at != nullptr;
}

TFMEM_NOINLINE inline bool scan_by_table(const ScanTable& table, const char* at, const char* end,
                                         Input& input) {
  Reader<> reader{at, end, input};
  while (!reader.done()) {
    const char* const start = reader.at;
    if (const FieldRow* const row = guess_row(table.rows, byte_at(start))) [[likely]] {
      ++reader.at;
      if (!scan_row(table, *row, row->tag, reader)) return false;
      continue;
    }
    std::uint32_t tag = 0;
    if (!reader.tag(tag)) return false;
    if (const FieldRow* const row = find_row(table.rows, tag)) {
      if (!scan_row(table, *row, tag, reader)) return false;
    } else if (!reader.resume(table.read_unknown(tag, start, reader.at, end, input,
                                                 table.places[unknown_place_index]))) {
      return false;
    }
  }
  return true;
}

template <class F>
inline constexpr std::uint32_t member_place_index =
    first_member_index + index_of_part<LeadsMember, typename F::Owner>[F::part];

template <class H, class Build, class Fields = FieldsOf<typename H::Message>>
inline constexpr auto field_rows = nullptr;

template <class H, class Build, class... Fields>
inline constexpr std::array<FieldRow, sizeof...(Fields)> field_rows<H, Build, FieldList<Fields...>>{
    FieldRow{read_run<typename H::template For<Fields>, Build>, Fields::name,
             tag_for<Fields, false>,
             H::template For<Fields>::wants_whole ? whole_place_index : member_place_index<Fields>,
             count_index<Fields>, Fields::shape}...};

/// Reads fields in any order, up to `end`.
template <class Build, class H, class... Members>
TFMEM_NOINLINE bool scan_any_order(H& handler, const char* at, const char* end, Input& input,
                                   const std::size_t* earlier_counts, FieldList<Members...>) {
  using T = typename H::Message;
  if constexpr (field_count<T> != 0) static_assert(Handler<H, Field<T, 0>>);
  void* const places[] = {handler.unknown_place(), handler.whole(),
                          handler.template member<Members>()...};
  return scan_by_table(
      {field_rows<H, Build>, H::read_unknown, places, handler.counts.data(), earlier_counts}, at,
      end, input);
}

template <class Build, class H>
TFMEM_INLINE bool scan_any_order(H& handler, const char* at, const char* end, Input& input,
                                 const std::size_t* earlier_counts = nullptr) {
  return scan_any_order<Build>(handler, at, end, input, earlier_counts,
                               MembersOf<typename H::Message>{});
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
