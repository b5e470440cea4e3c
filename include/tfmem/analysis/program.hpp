#pragma once

// The memory of one compiled program, from the `HloProto` that XLA dumps as `*.hlo.pb`.

#include <string_view>

#include "tfmem/analysis/program_memory.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/program/sums.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// It fails if the program is damaged, or was saved before XLA had planned its memory.
inline Result<ProgramMemory> analyze_program(std::string_view hlo_proto) {
  const Result<View<detail::XlaProgram>> program = view<detail::XlaProgram>(hlo_proto);
  if (!program) return program.error();
  return detail::memory_of(*program);
}

}  // namespace tfmem::inline TFMEM_RELEASE
