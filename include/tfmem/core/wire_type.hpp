#pragma once

#include <cstdint>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// The low three bits of a field's tag, which say how its value stands on the wire.
enum class WireType : std::uint8_t {
  varint = 0,
  fixed64 = 1,
  length_delimited = 2,
  start_group = 3,
  end_group = 4,
  fixed32 = 5,
};

}  // namespace tfmem::inline TFMEM_RELEASE
