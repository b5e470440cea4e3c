#pragma once

// Tells how each program's total has changed since a baseline, and where.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

#include "tfmem/detail/memory/program/name.hpp"
#include "tfmem/detail/memory/report/compare.hpp"
#include "tfmem/detail/memory/report/program_parts.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Each part that grew or shrank, the largest change first.
inline std::vector<Holder> changed_parts(const ProgramMemory& before, const ProgramMemory& now) {
  const bool by_place = !before.reason && !now.reason;
  ByName<std::int64_t> changes;
  for (const auto& [name, bytes] : parts_of(now, by_place)) add_saturating(changes[name], bytes);
  for (const auto& [name, bytes] : parts_of(before, by_place)) {
    changes[name] = saturated_difference(changes[name], bytes);
  }
  std::vector<Holder> parts;
  for (const auto& [name, bytes] : changes) {
    if (bytes != 0) parts.push_back({name, bytes});
  }
  std::ranges::stable_sort(parts, std::greater(), [](const Holder& part) {
    return std::max(part.bytes, saturated_difference(0, part.bytes));
  });
  return parts;
}

inline PeakChange change_of(Versions<ProgramMemory> program) {
  const auto [before, now] = program;
  PeakChange change{(now != nullptr ? now : before)->name};
  if (before != nullptr) change.baseline_peak_bytes = before->total_bytes;
  if (now != nullptr) change.peak_bytes = now->total_bytes;
  if (before == nullptr) {
    change.change_bytes = no_answer("the baseline has no total for such a program");
  } else if (now == nullptr) {
    change.change_bytes = no_answer("only the baseline has a total for this program");
  } else {
    change.change_bytes = saturated_difference(now->total_bytes, before->total_bytes);
    change.holders = changed_parts(*before, *now);
  }
  return change;
}

/// One name may be compiled for several shapes, so programs with equal arguments pair first.
inline void add_program_changes(Report& report, const Report& baseline) {
  const auto name = [](const ProgramMemory& program) { return ProgramName(program.name).base; };
  const auto name_and_arguments = [&](const ProgramMemory& program) {
    return std::pair(name(program), program.argument_bytes);
  };
  report.program_changes.clear();
  if (!report.narrowed_to.empty()) return;
  for (const auto pair :
       pair_versions(baseline.programs, report.programs, name_and_arguments, name)) {
    if (pair.now != nullptr || !report.is_about_programs)
      report.program_changes.push_back(change_of(pair));
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
