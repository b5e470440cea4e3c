#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <system_error>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A profile names a program as in `jit_step(7)`. The id differs from run to run.
struct ProgramName {
  explicit ProgramName(std::string_view name) : base(name) {
    const std::size_t open = name.rfind('(');
    if (open == std::string_view::npos || !name.ends_with(')')) return;
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(&name[open + 1], &name.back(), number);
    if (error != std::errc() || end != &name.back()) return;
    base = name.substr(0, open);
    id = number;
  }

  std::string_view base;
  std::optional<std::uint64_t> id;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
