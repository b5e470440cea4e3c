#pragma once

#include <cstdint>
#include <string_view>

namespace strict {

/// Calls `value()` from an object file that has no exceptions.
std::int64_t temp_memory_size(std::string_view bytes);

}  // namespace strict
