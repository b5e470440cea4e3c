#pragma once

// What `<<` and `std::format` write for a value that is no message.

#include <cstdint>
#include <string>
#include <string_view>

#include "tfmem/core/result.hpp"
#include "tfmem/schema/box.hpp"
#include "tfmem/schema/enums.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <Enumeration Enum>
std::string words_for(Enum value) {
  const std::string_view name = tfmem::name_of(value);
  return name.empty() ? std::to_string(static_cast<std::int32_t>(value)) : std::string(name);
}

inline std::string words_for(const Error& error) { return error.message(); }

/// Leaves out any value.
template <class T>
std::string words_for(const Result<T>& result) {
  return result ? "ok" : "error: " + result.error().message();
}

/// Requires an empty box.
template <class T>
std::string words_for(const Box<T>&) {
  return "(empty)";
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
