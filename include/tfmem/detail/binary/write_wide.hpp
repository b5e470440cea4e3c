#pragma once

// Writing a wide oneof, from a table with a row for each of its indexes.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/binary/write.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Writes a field of a message that only a wide oneof holds. A single number takes a call too.
template <class F, class T>
TFMEM_INLINE bool write_rare_field(Writer<SoleBuild>& writer, const T& message) {
  if constexpr (F::shape != Shape::plain) {
    return write_field<false>(writer, message, F{});
  } else {
    const auto& value = message.*F::member;
    if (!KindOf<F>::has(value) ||
        write_apart<WriteValue<F::type, must_be_utf8<F>>>(writer, tag_for<F>, value))
      return true;
    // As elsewhere, a full buffer is no number's fault.
    if constexpr (!is_numeric(F::type)) writer.blame(F::name);
    return false;
  }
}

template <class T, class... Fields>
TFMEM_INLINE char* write_rare_message(const T& message, Writer<SoleBuild> writer,
                                      FieldList<Fields...>) {
  bool written = true;
  static_cast<void>(InTurn{(written = written && write_rare_field<Fields>(writer, message))...});
  return written ? write_unknown_of(message, writer.at, writer.output) : nullptr;
}

template <FieldType type, bool is_text, class Value>
char* write_erased(const void* value, char* at, Output& output, OpenField* outer,
                   [[maybe_unused]] std::uint32_t tag) {
  const auto* const typed = static_cast<const Value*>(value);
  if constexpr (type != FieldType::message) {
    return WriteValue<type, is_text>::template run<SoleBuild>(typed, at, &output, outer, tag);
  } else if constexpr (stays_fast<Value>()) {
    return run_best<WriteMessage<Value>>(typed, at, &output, outer);
  } else {
    return write_rare_message(*typed, {at, output, outer}, FieldsOf<Value>{});
  }
}

struct AlternativeRow {
  WriteErased write = nullptr;
  std::string_view name{};
  std::uint32_t tag = 0;
  bool is_message = false;
  std::size_t alternative = 0;
  /// Where it stands among the message's fields, and where its run of alternatives starts.
  std::size_t position = 0;
  std::size_t run_start = SIZE_MAX;
};

template <class... Fields>
constexpr auto rows_by_index(FieldList<Fields...>) {
  AlternativeRow in_number_order[] = {
      {&write_erased<Fields::type, must_be_utf8<Fields>, typename Fields::Value>, Fields::name,
       tag_for<Fields>, Fields::type == FieldType::message, Fields::alternative, Fields::index}...};
  const AlternativeRow* before = nullptr;
  for (AlternativeRow& row : in_number_order) {
    const bool continues = before != nullptr && before->position + 1 == row.position;
    row.run_start = continues ? before->run_start : row.position;
    before = &row;
  }
  return by_alternative(in_number_order);
}

template <class Alternatives>
inline constexpr auto alternative_rows = rows_by_index(Alternatives{});

TFMEM_NOINLINE inline char* write_row(const AlternativeRow& row, const void* value, char* at,
                                      Output& output, OpenField* outer) {
  at = row.is_message ? write_submessage_apart<SoleBuild>(ErasedFields{value, row.write}, at,
                                                          output, outer, row.tag, 1)
                      : row.write(value, at, output, outer, row.tag);
  if (at == nullptr) output.blame(row.name);
  return at;
}

template <class First>
char* write_wide_run(const typename First::Member& oneof, char* at, Output& output,
                     OpenField* outer) {
  const AlternativeRow& row = alternative_rows<AlternativesOf<First>>[oneof.index()];
  if (row.run_start != First::index) return at;
  return write_row(row, WideAccess::value(oneof), at, output, outer);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
