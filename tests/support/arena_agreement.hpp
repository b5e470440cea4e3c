#pragma once

#include <string>
#include <string_view>

#include "support/results.hpp"
#include "tfmem/binary.hpp"

namespace support {

/// Says how decoding `bytes` into an arena differs from decoding them as the `Owning` twin, and is
/// empty if it does not.
template <class Owning, class Borrowed>
std::string arena_fault(std::string_view bytes, tfmem::Arena& arena,
                        const tfmem::Limits& limits = {}) {
  const auto owning = tfmem::decode<Owning>(bytes, limits);
  const auto borrowed = tfmem::decode<Borrowed>(bytes, arena, limits);
  if (outcome_of(borrowed) != outcome_of(owning))
    return "an arena gives " + outcome_of(borrowed) + ", not " + outcome_of(owning);
  if (owning && tfmem::encode(*borrowed).value() != tfmem::encode(*owning).value())
    return "a message in an arena encodes to other bytes";
  return "";
}

}  // namespace support
