#pragma once

// The few fields of `xla.HloProto` that tell a compiled program's memory. A view passes over the
// rest, which is nearly all of it.

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "tfmem/analysis/operation.hpp"
#include "tfmem/detail/memory/answers.hpp"
#include "tfmem/detail/memory/saturating.hpp"
#include "tfmem/view.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// One block of memory, which several of the program's values may share.
struct XlaAllocation {
  std::int64_t size = 0;
  bool is_thread_local = false;
  bool is_argument = false;
  bool is_output = false;
  /// Its memory space.
  std::int64_t color = 0;
  bool is_constant = false;
};

inline constexpr std::int64_t host_memory_color = 5;

constexpr auto tfmem_schema(Type<XlaAllocation>) {
  using T = XlaAllocation;
  return message("xla.BufferAllocationProto", field(2, "size", &T::size),
                 field(3, "is_thread_local", &T::is_thread_local),
                 field(5, "is_entry_computation_parameter", &T::is_argument),
                 field(7, "maybe_live_out", &T::is_output), field(8, "color", &T::color),
                 field(12, "is_constant", &T::is_constant));
}

struct XlaAssignment {
  std::vector<XlaAllocation> allocations{};
};

constexpr auto tfmem_schema(Type<XlaAssignment>) {
  return message("xla.BufferAssignmentProto",
                 field(3, "buffer_allocations", &XlaAssignment::allocations));
}

struct XlaProgram {
  std::optional<XlaAssignment> assignment{};
};

constexpr auto tfmem_schema(Type<XlaProgram>) {
  return message("xla.HloProto", field(3, "buffer_assignment", &XlaProgram::assignment));
}

/// Appends nothing for a program that was saved without its buffers.
inline Result<void> append_program(std::string_view name, std::string_view bytes,
                                   std::vector<ProgramMemory>& programs) {
  const Result<View<XlaProgram>> program = view<XlaProgram>(bytes);
  if (!program) return program.error();
  if (!has<"buffer_assignment">(*program)) return {};
  ProgramMemory& sums = programs.emplace_back(ProgramMemory{std::string(name)});
  std::int64_t total = 0;
  for (const auto& block : get<"buffer_allocations">(get<"buffer_assignment">(*program))) {
    using T = XlaAllocation;
    const std::int64_t size = get<&T::size>(block);
    if (size < 0 || !add_saturating(total, size))
      return no_answer("a buffer has an impossible size");
    if (get<&T::color>(block) == host_memory_color) continue;
    if (get<&T::is_argument>(block)) sums.argument_bytes += size;
    if (get<&T::is_output>(block)) sums.output_bytes += size;
    if (!get<&T::is_argument>(block) && !get<&T::is_output>(block) &&
        !get<&T::is_constant>(block) && !get<&T::is_thread_local>(block)) {
      sums.temporary_bytes += size;
    }
  }
  return {};
}

/// Each device and each host may list the same program. One name may also be compiled for several
/// shapes, and those stay.
inline void drop_repeated_programs(std::vector<ProgramMemory>& programs) {
  std::set<std::tuple<std::string, std::int64_t, std::int64_t, std::int64_t>> seen;
  std::erase_if(programs, [&](const ProgramMemory& program) {
    return !seen.emplace(program.name, program.argument_bytes, program.output_bytes,
                         program.temporary_bytes)
                .second;
  });
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
