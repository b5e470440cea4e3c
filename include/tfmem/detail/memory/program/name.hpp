#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <system_error>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The parts of a program's name, such as `jit_step(7)` in a profile. They borrow from it.
struct ProgramName {
  explicit ProgramName(std::string_view name) : module(name) {
    if (const std::size_t open = name.rfind('(');
        open != std::string_view::npos && name.ends_with(')')) {
      std::uint64_t number = 0;
      const auto [end, error] = std::from_chars(&name[open + 1], &name.back(), number);
      if (error == std::errc() && end == &name.back()) {
        module = name.substr(0, open);
        id = number;
      }
    }
    // TensorFlow's names are like `a_inference_step_1092__XlaMustCompile_true_..._.536`.
    function = module.substr(0, module.find("__XlaMustCompile"));
    if (function != module) function = function.substr(0, function.find_last_not_of("0123456789"));
    if (function.starts_with("jit_")) function.remove_prefix(4);
  }

  /// `jit_step`.
  std::string_view module;
  /// `step`: the name without all that differs from run to run.
  std::string_view function;
  std::optional<std::uint64_t> id;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
