#pragma once

// Groups a program's buffers by what its author can change.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/analysis/program_memory.hpp"
#include "tfmem/detail/memory/program/origins.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The user's source line if the buffer has one, or else its operation.
inline std::string place_of(const ProgramBuffer& buffer) {
  std::string place = own_place_of(buffer);
  return !place.empty() ? place : buffer.added_for.value_or("(added by the compiler)");
}

/// Whether a place is `file:line`, and not an operation.
inline bool is_source_line(std::string_view place) {
  const std::size_t last = place.find_last_not_of("0123456789");
  return last != std::string_view::npos && place[last] == ':';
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

}  // namespace tfmem::inline TFMEM_RELEASE::detail
