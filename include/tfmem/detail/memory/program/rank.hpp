#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "tfmem/analysis/program_memory.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// What tells two programs of one name apart.
inline auto program_sizes(const ProgramMemory& program) {
  return std::tuple(program.total_bytes, program.temporary_bytes, program.argument_bytes,
                    program.output_bytes);
}

/// For a program that several hosts list: it ran if one says so, and did not if all say so.
inline std::optional<bool> ran_on_either(std::optional<bool> first, std::optional<bool> second) {
  if (first == true || second == true) return true;
  return first == second ? first : std::nullopt;
}

/// Puts the largest total first. Each device and each host may list a program, so those that are
/// equal in name, id and sizes are kept once.
inline void rank_programs(std::vector<ProgramMemory>& programs) {
  std::vector<ProgramMemory> distinct;
  std::map<std::pair<std::string, decltype(program_sizes({}))>, std::size_t> places;
  for (ProgramMemory& program : programs) {
    const auto [place, is_new] =
        places.try_emplace({program.name, program_sizes(program)}, distinct.size());
    if (is_new) {
      distinct.push_back(std::move(program));
    } else {
      distinct[place->second].ran = ran_on_either(distinct[place->second].ran, program.ran);
    }
  }
  std::ranges::stable_sort(distinct, std::greater(), program_sizes);
  programs = std::move(distinct);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
