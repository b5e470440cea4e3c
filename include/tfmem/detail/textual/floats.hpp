#pragma once

// Reading the values of float and double fields, in JSON and text.

#include <cstdint>

#include "tfmem/detail/reflection/values.hpp"
#include "tfmem/detail/textual/decimal.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline std::uint64_t float_bits(FieldType type, const Decimal& number) {
  return type == FieldType::float32 ? bits_of(to_float<float>(number))
                                    : bits_of(to_float<double>(number));
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
