#pragma once

// The names of an enum's values, as its `tfmem_schema` declares them.

#include <cstdint>
#include <optional>
#include <string_view>

#include "tfmem/detail/schema/checks.hpp"
#include "tfmem/schema/declare.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Such as `DT_FLOAT`. Of several names it gives the first, and for a number with none it is empty.
template <Enumeration Enum>
[[nodiscard]] constexpr std::string_view name_of(Enum value) {
  for (const EnumValue& named : detail::declaration_of<Enum>.values) {
    if (named.number == static_cast<std::int32_t>(value)) return named.name;
  }
  return {};
}

/// The value with exactly this name, if there is one.
template <Enumeration Enum>
[[nodiscard]] constexpr std::optional<Enum> enum_named(std::string_view name) {
  for (const EnumValue& named : detail::declaration_of<Enum>.values) {
    if (named.name == name) return static_cast<Enum>(named.number);
  }
  return std::nullopt;
}

}  // namespace tfmem::inline TFMEM_RELEASE
