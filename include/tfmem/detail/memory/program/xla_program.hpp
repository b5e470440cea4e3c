#pragma once

// The few fields of `xla.HloProto` that tell a compiled program's memory. A view passes over the
// rest, which is nearly all of it.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "tfmem/detail/memory/totals.hpp"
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

/// A `ProgramMemory` that borrows its name.
struct ProgramSums {
  std::string_view name;
  std::int64_t argument_bytes = 0;
  std::int64_t output_bytes = 0;
  std::int64_t temporary_bytes = 0;
};

/// Appends nothing for a program that was saved without its buffers.
inline Result<void> append_program(std::string_view name, std::string_view bytes,
                                   std::vector<ProgramSums>& programs) {
  const Result<View<XlaProgram>> program = view<XlaProgram>(bytes);
  if (!program) return program.error();
  if (!has<"buffer_assignment">(*program)) return {};
  ProgramSums& sums = programs.emplace_back(ProgramSums{name});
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

}  // namespace tfmem::inline TFMEM_RELEASE::detail
