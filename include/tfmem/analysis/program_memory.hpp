#pragma once

// What `analyze_program` tells about a program that XLA has compiled.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tfmem/analysis/program_buffer.hpp"
#include "tfmem/core/error.hpp"
#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// The memory that XLA planned for one device. Only `host_bytes` counts the host's memory.
struct ProgramMemory {
  /// In a profile it ends with an id, as in `jit_step(7)`.
  std::string name{};
  /// These four are those of JAX's `memory_analysis()`.
  std::int64_t argument_bytes = 0;
  std::int64_t output_bytes = 0;
  std::int64_t temporary_bytes = 0;
  /// Donated arguments that outputs reuse. They are part of both.
  std::int64_t aliased_bytes = 0;
  std::int64_t constant_bytes = 0;
  /// All of the above, each byte once. This decides whether the program fits.
  std::int64_t total_bytes = 0;
  std::int64_t host_bytes = 0;
  /// Whether it ran during the profile. Empty where the file does not show that.
  std::optional<bool> ran{};
  /// The most that the temporaries hold at once, without the gaps between them. Empty if there are
  /// none, or if `reason` is set.
  std::optional<std::int64_t> temporary_peak_bytes{};
  /// The temporaries that are live at that peak, largest first.
  std::vector<ProgramBuffer> buffers{};
  /// Why the last two are unknown, as when JAX loaded the program from its compilation cache.
  std::optional<std::string> reason{};
};

// clang-format off
constexpr auto tfmem_schema(Type<ProgramMemory>) {
  using T = ProgramMemory;
  return message("tfmem.ProgramMemory",
                 field(1, "name", &T::name),
                 field(2, "argument_bytes", &T::argument_bytes),
                 field(3, "output_bytes", &T::output_bytes),
                 field(4, "temporary_bytes", &T::temporary_bytes),
                 field(5, "aliased_bytes", &T::aliased_bytes),
                 field(6, "constant_bytes", &T::constant_bytes),
                 field(7, "total_bytes", &T::total_bytes),
                 field(8, "host_bytes", &T::host_bytes),
                 field(9, "ran", &T::ran),
                 field(10, "temporary_peak_bytes", &T::temporary_peak_bytes),
                 field(11, "buffers", &T::buffers),
                 field(12, "reason", &T::reason));
}
// clang-format on

/// A program of which only the name is known.
struct UnknownProgram {
  std::string name{};
  Error reason{};
};

}  // namespace tfmem::inline TFMEM_RELEASE
