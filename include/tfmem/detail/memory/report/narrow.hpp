#pragma once

// Narrowing a report to the allocators or programs that someone asks about.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "tfmem/detail/memory/program/name.hpp"
#include "tfmem/detail/memory/report/words.hpp"
#include "tfmem/report/contents.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Notes in the report, and gives, an error for the first of `names` that none of `present`
/// matches.
inline Result<void> check_names(Report& report, std::string_view noun,
                                std::span<const std::string> names,
                                const std::set<std::string_view>& present, auto matches) {
  const auto unmatched = std::ranges::find_if(names, [&](const std::string& name) {
    return std::ranges::none_of(present, [&](std::string_view one) { return matches(one, name); });
  });
  if (unmatched == names.end()) return {};
  constexpr std::size_t most_listed = 20;
  std::string cause = sentence("no {} is named {}; the file has", noun, *unmatched);
  std::size_t listed = 0;
  for (const std::string_view name : present) {
    if (++listed <= most_listed) cause += (listed == 1 ? " " : ", ") + abridged(name, 200);
  }
  if (listed == 0 || listed > most_listed) cause += listed == 0 ? " none" : " and more";
  return report.unmatched_name.emplace(Error{.code = ErrorCode::unknown_name, .cause = cause});
}

/// What names no allocator may be about any, such as a program's error or a host with no data.
inline bool is_narrowed_out(const Report& report, const std::string& allocator) {
  const std::vector<std::string>& names = report.chosen_allocators;
  return !names.empty() && !allocator.empty() && std::ranges::find(names, allocator) == names.end();
}

inline Result<void> keep_allocators(Report& report, std::span<const std::string> names) {
  if (names.empty()) return {};
  std::set<std::string_view> present;
  for (const ReportedAllocator& allocator : report.allocators) present.insert(allocator.name);
  for (const RepeatedFailure& failure : report.failures)
    present.insert(failure.first.dump.allocator_name);
  present.erase("");
  Result<void> checked = check_names(report, "allocator", names, present, std::equal_to());

  report.chosen_allocators = {names.begin(), names.end()};
  const auto is_another = [&](const auto& named) { return is_narrowed_out(report, named.name); };
  std::erase_if(report.allocators, is_another);
  std::erase_if(report.changes, is_another);
  std::erase_if(report.failures, [&](const RepeatedFailure& failure) {
    return is_narrowed_out(report, failure.first.dump.allocator_name);
  });
  report.programs.clear();
  report.unknown_programs.clear();
  report.program_changes.clear();
  report.operations.clear();
  return checked;
}

inline Result<void> keep_programs(Report& report, std::span<const std::string> names) {
  if (names.empty()) return {};
  const auto matches = [](std::string_view program, std::string_view name) {
    const ProgramName parts(program);
    return name == program || name == parts.module || name == parts.function;
  };
  std::set<std::string_view> present;
  for (const ProgramMemory& program : report.programs) present.insert(program.name);
  for (const UnknownProgram& program : report.unknown_programs) present.insert(program.name);
  Result<void> checked = check_names(report, "program", names, present, matches);

  report.is_about_programs = true;
  const auto is_another = [&](const auto& named) {
    return std::ranges::none_of(names, [&](const auto& name) { return matches(named.name, name); });
  };
  std::erase_if(report.programs, is_another);
  std::erase_if(report.unknown_programs, is_another);
  std::erase_if(report.program_changes, is_another);
  report.allocators.clear();
  report.changes.clear();
  for (ReportedFile& file : report.files) file.reason.reset();
  return checked;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
