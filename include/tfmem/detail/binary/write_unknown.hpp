#pragma once

// Writing a message's unknown fields.

#include <cstddef>
#include <cstdint>
#include <span>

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

/// The numbers of the fields of a message that take a payload.
struct PayloadNumbers {
  /// The `payload_bit` of each.
  std::uint64_t bits = 0;
  /// For each field, its number or 0.
  std::span<const std::uint32_t> numbers;
};

template <class... Fields>
inline constexpr std::uint32_t numbers_if_payload[] = {
    (takes_payload<Fields> ? Fields::number : 0)..., 0};

template <class T>
inline constexpr PayloadNumbers payload_numbers = []<class... Fields>(FieldList<Fields...>) {
  PayloadNumbers found{.numbers = numbers_if_payload<Fields...>};
  for (const std::uint32_t number : found.numbers) {
    if (number != 0) found.bits |= payload_bit(number);
  }
  return found;
}(FieldsOf<T>{});

/// Records a failure if an unknown payload has a declared number. A decoder would read it as that
/// field, and might refuse it. Only a caller can have added one.
TFMEM_COLD inline bool check_numbers(const UnknownBytes& unknown, const PayloadNumbers& declared,
                                     Output& output) {
  for (const UnknownField& field : unknown.fields()) {
    for (const std::uint32_t number : declared.numbers) {
      if (field.type != WireType::length_delimited || field.number != number) continue;
      output.fail(ErrorCode::duplicate);
      if (Error* const error = output.blamable())
        append_number(error->cause, "an unknown field has the number of declared field ", number);
      return false;
    }
  }
  return true;
}

TFMEM_NOINLINE inline char* write_unknown(const UnknownBytes& unknown,
                                          const PayloadNumbers& declared, char* at,
                                          Output& output) {
  const bool may_clash = (unknown.payload_bits() & declared.bits) != 0;
  if (may_clash && !check_numbers(unknown, declared, output)) return nullptr;
  const int depth = unknown.depth();
  if (!output.enter(depth)) return nullptr;
  output.leave(depth);
  return output.put(at, unknown.bytes());
}

/// Writes any unknown fields of `message`, which come after all its others.
template <class T>
TFMEM_INLINE char* write_unknown_of([[maybe_unused]] const T& message, char* at,
                                    [[maybe_unused]] Output& output) {
  if constexpr (KeepsUnknownFields<T>) {
    if (!message.unknown_fields.empty()) [[unlikely]] {
      return write_unknown(UnknownBytes::of(message.unknown_fields), payload_numbers<T>, at,
                           output);
    }
  }
  return at;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
