#pragma once

// Views of a `Result` that can be compared whether it holds an error or not.

#include <optional>
#include <string>

#include "tfmem/core/result.hpp"

namespace support {

template <class T>
std::optional<tfmem::ErrorCode> code_of(const tfmem::Result<T>& result) {
  if (result) return std::nullopt;
  return result.error().code;
}

/// `ok`, or the error's message.
template <class T>
std::string outcome_of(const tfmem::Result<T>& result) {
  return result ? "ok" : result.error().message();
}

}  // namespace support
