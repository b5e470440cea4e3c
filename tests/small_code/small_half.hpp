#pragma once

// The half of a program that is compiled with `TFMEM_SMALL_CODE` and `NDEBUG`.

#include <string>

#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/messages/xplane.hpp"
#include "tfmem/view.hpp"

namespace small_half {

using Decode = tfmem::Result<tfmem::XLine> (*)(const std::string&, const tfmem::Limits&);

/// That half's own `tfmem::decode`.
Decode decoder();

std::string encode(const tfmem::View<tfmem::XLine>& line);

}  // namespace small_half
