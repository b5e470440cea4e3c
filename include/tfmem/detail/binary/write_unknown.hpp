#pragma once

// Writing a message's unknown fields.

#include <cstddef>
#include <cstdint>

#include "tfmem/detail/binary/layout.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/wire/output.hpp"
#include "tfmem/schema/unknown_fields.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A map of closed enums is left out, since its unnamed entries are unknown fields by right.
template <class F>
inline constexpr bool takes_payload =
    wire_type_of(tag_for<F, is_packable<F>>) == WireType::length_delimited &&
    !(F::closed_enum && F::shape == Shape::map);

/// A number that an unknown payload shares with a declared one, or 0.
template <class T>
std::size_t find_clash(const UnknownFields& unknown) {
  constexpr std::uint64_t declared = []<class... Fields>(FieldList<Fields...>) {
    std::uint64_t all = 0;
    for (const std::uint64_t bit :
         {std::uint64_t{0}, (takes_payload<Fields> ? payload_bit(Fields::number) : 0)...})
      all |= bit;
    return all;
  }(FieldsOf<T>{});
  const std::uint64_t bits = UnknownStore::of(unknown).payload_bits() & declared;
  if (bits == 0) return 0;
  if constexpr (declared < payload_bit(first_shared_number)) {
    return trailing_zeros(bits);
  } else {
    for (const UnknownField& field : unknown) {
      const auto differs = [&]<class F>(F) {
        return !takes_payload<F> || field.number != F::number;
      };
      if (field.type == WireType::length_delimited && !all_fields<T>(differs)) return field.number;
    }
    return 0;
  }
}

/// A decoder would read an unknown payload under a declared number as that field, and might refuse
/// it. Only a caller can have added one.
template <class T>
TFMEM_NOINLINE char* write_unknown(const UnknownFields& unknown, char* at, Output& output) {
  if (const std::size_t clash = find_clash<T>(unknown); clash != 0) {
    output.fail(ErrorCode::duplicate);
    if (Error* const error = output.blamable())
      append_number(error->cause, "an unknown field has the number of declared field ", clash);
    return nullptr;
  }
  const int depth = UnknownStore::of(unknown).depth();
  if (!output.enter(depth)) return nullptr;
  output.leave(depth);
  return output.put(at, unknown.bytes());
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
