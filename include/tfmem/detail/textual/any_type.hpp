#pragma once

// How JSON and text reach the message in a `google.protobuf.Any`, without knowing the binary
// format.

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/excerpt.hpp"
#include "tfmem/reflection/descriptor.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct AnyType {
  const MessageDescriptor* descriptor;
  /// Decodes `bytes`, and calls `use` with the message and what it counts against `max_memory`.
  Result<void> (*unpack)(std::string_view bytes, const Limits& limits,
                         Callback<void*, std::size_t> use);
  /// Has `fill` fill a blank message, and encodes it. Gives no bytes if `fill` fails.
  Result<std::string> (*pack)(Callback<void*> fill, const Limits& limits);
};

/// What follows the last slash, or nothing if there is none.
constexpr std::string_view type_name_of(std::string_view type_url) {
  const std::size_t slash = type_url.rfind('/');
  return slash == std::string_view::npos ? std::string_view() : type_url.substr(slash + 1);
}

inline const AnyType* find_any_type(std::span<const AnyType> types, std::string_view type_url) {
  const std::string_view name = type_name_of(type_url);
  for (const AnyType& type : types) {
    if (type.descriptor->full_name == name) return &type;
  }
  return nullptr;
}

TFMEM_COLD inline std::string no_such_any_type(std::string_view type_url) {
  const std::string_view name = type_name_of(type_url);
  return name.empty() ? excerpt(type_url).append(" is no type URL")
                      : excerpt(name).append(" is not listed in the option any_types");
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
