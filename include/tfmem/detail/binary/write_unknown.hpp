#pragma once

// Writing a message's unknown fields.

#include <cstddef>
#include <cstdint>

#include "tfmem/detail/binary/layout.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/wire/output.hpp"
#include "tfmem/schema/unknown_fields.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class F>
inline constexpr bool takes_payload =
    wire_type_of(tag_for<F, is_packable<F>>) == WireType::length_delimited;

/// A number that an unknown payload shares with a declared one, or 0.
template <class... Fields>
std::size_t find_clash(const UnknownFields& unknown, FieldList<Fields...>) {
  constexpr std::uint64_t declared =
      ((takes_payload<Fields> ? payload_bit(Fields::number) : 0) | ... | 0);
  const std::uint64_t bits = UnknownFieldsAccess::payload_bits(unknown) & declared;
  if (bits == 0) return 0;
  if constexpr (declared < payload_bit(first_shared_number)) {
    return trailing_zeros(bits);
  } else {
    for (const UnknownField& field : unknown) {
      if (field.type == WireType::length_delimited &&
          ((takes_payload<Fields> && field.number == Fields::number) || ...))
        return field.number;
    }
    return 0;
  }
}

/// A decoder would read an unknown payload under a declared number as that field, and might refuse
/// it. Only a caller can have added one.
template <class Fields>
TFMEM_NOINLINE char* write_unknown(const UnknownFields& unknown, char* at, Output& output,
                                   Fields fields) {
  if (const std::size_t clash = find_clash(unknown, fields); clash != 0) {
    output.fail(ErrorCode::duplicate);
    if (Error* const error = output.blamable())
      append_number(error->cause, "an unknown field has the number of declared field ", clash);
    return nullptr;
  }
  const int depth = UnknownFieldsAccess::depth(unknown);
  if (!output.enter(depth)) return nullptr;
  output.leave(depth);
  return output.put(at, unknown.bytes());
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
