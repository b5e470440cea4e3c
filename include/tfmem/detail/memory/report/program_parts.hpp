#pragma once

// Groups a program's memory by what its author can change.

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "tfmem/analysis/program_memory.hpp"
#include "tfmem/detail/memory/program/origins.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The user's source line if the buffer has one, or else its operation.
inline std::string place_of(const ProgramBuffer& buffer) {
  if (is_users_source(buffer.source)) return buffer.source.value_or("");
  if (!buffer.operation.empty()) return buffer.operation;
  return buffer.added_for.value_or("(added by the compiler)");
}

/// The buffers at a program's peak that come from one place.
struct ProgramPlace {
  std::string name{};
  std::int64_t bytes = 0;
  std::size_t buffers = 0;
  const ProgramBuffer* largest = nullptr;
};

/// Largest first. They borrow from `program`.
inline std::vector<ProgramPlace> places_of(const ProgramMemory& program) {
  ByName<ProgramPlace> by_name;
  for (const ProgramBuffer& buffer : program.buffers) {
    const std::string name = place_of(buffer);
    ProgramPlace& place =
        by_name.try_emplace(name, ProgramPlace{name, 0, 0, &buffer}).first->second;
    add_saturating(place.bytes, buffer.bytes);
    ++place.buffers;
  }
  std::vector<ProgramPlace> places;
  for (auto& [name, place] : by_name) places.push_back(std::move(place));
  return sorted_by_bytes(std::move(places));
}

/// Parts that add up to the program's total. With `by_place`, the temporaries are split up.
inline std::vector<Holder> parts_of(const ProgramMemory& program, bool by_place) {
  std::vector<Holder> parts = {{"(arguments)", program.argument_bytes},
                               {"(outputs that reuse no argument)",
                                saturated_difference(program.output_bytes, program.aliased_bytes)},
                               {"(constants)", program.constant_bytes}};
  std::int64_t rest = program.temporary_bytes;
  for (ProgramPlace& place : by_place ? places_of(program) : std::vector<ProgramPlace>()) {
    rest = saturated_difference(rest, place.bytes);
    parts.push_back({std::move(place.name), place.bytes});
  }
  parts.push_back({by_place ? "(gaps between temporaries)" : "(temporaries)", rest});
  return parts;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
