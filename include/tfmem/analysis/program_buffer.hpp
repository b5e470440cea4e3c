#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// One value that a compiled program holds. A text is empty where the file does not give it.
struct ProgramBuffer {
  /// With the padding of its layout.
  std::int64_t bytes = 0;
  /// As XLA spells it, such as `f32[8,512]`.
  std::string shape{};
  /// The framework's name for the work, such as `jit(step)/dot_general`.
  std::string operation{};
  /// XLA's own name for it, such as `fusion.3`.
  std::string instruction{};
  /// As `file:line`.
  std::optional<std::string> source{};
  /// For a value that the compiler added, and that so has no operation: the source or else the
  /// operation of the nearest work that it serves. This is a guess.
  std::optional<std::string> added_for{};
  /// Its size without the padding, where an error tells that.
  std::optional<std::int64_t> unpadded_bytes{};
  /// Set to true if an error gave the sizes in short, as in `8.00G`.
  std::optional<bool> approximate{};
  /// Where `source` is in an installed package, the user's own line that led there.
  std::optional<std::string> called_from{};
};

// clang-format off
constexpr auto tfmem_schema(Type<ProgramBuffer>) {
  using T = ProgramBuffer;
  return message("tfmem.ProgramBuffer",
                 field(1, "bytes", &T::bytes),
                 field(2, "shape", &T::shape),
                 field(3, "operation", &T::operation),
                 field(4, "instruction", &T::instruction),
                 field(5, "source", &T::source),
                 field(6, "added_for", &T::added_for),
                 field(7, "unpadded_bytes", &T::unpadded_bytes),
                 field(8, "approximate", &T::approximate),
                 field(9, "called_from", &T::called_from));
}
// clang-format on

}  // namespace tfmem::inline TFMEM_RELEASE
