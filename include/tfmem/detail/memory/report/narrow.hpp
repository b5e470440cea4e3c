#pragma once

// Narrowing a report to the allocators or programs that someone asks about.

#include <algorithm>
#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "tfmem/detail/memory/program/name.hpp"
#include "tfmem/detail/memory/report/words.hpp"
#include "tfmem/report/contents.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// An error that says that none of `present` is `wanted`.
inline Error no_such_name(std::string_view noun, std::string_view wanted,
                          const std::set<std::string_view>& present) {
  constexpr std::size_t most_listed = 20;
  std::string cause = sentence("no {} is named {}; the file has", noun, wanted);
  std::size_t listed = 0;
  for (const std::string_view name : present) {
    if (++listed <= most_listed) cause += (listed == 1 ? " " : ", ") + abridged(name, 40);
  }
  if (listed == 0 || listed > most_listed) cause += listed == 0 ? " none" : " and more";
  return {.code = ErrorCode::unknown_name, .cause = cause};
}

inline Result<void> check_allocator_names(const Report& report,
                                          std::span<const std::string> names) {
  std::set<std::string_view> present;
  for (const ReportedAllocator& allocator : report.allocators) present.insert(allocator.name);
  for (const RepeatedFailure& failure : report.failures)
    present.insert(failure.first.dump.allocator_name);
  present.erase("");
  for (const std::string& name : names) {
    if (!present.contains(name)) return no_such_name("allocator", name, present);
  }
  return {};
}

inline void keep_allocators(Report& report, std::span<const std::string> names) {
  if (names.empty()) return;
  // What names no allocator may be about any, such as a program's error or a host with no data.
  const auto is_another = [&](const std::string& name) {
    return !name.empty() && std::ranges::find(names, name) == names.end();
  };
  std::erase_if(report.allocators,
                [&](const auto& allocator) { return is_another(allocator.name); });
  std::erase_if(report.failures,
                [&](const auto& failure) { return is_another(failure.first.dump.allocator_name); });
  report.programs.clear();
  report.unknown_programs.clear();
  report.operations.clear();
}

inline bool is_named(std::string_view program, std::string_view name) {
  return program == name || ProgramName(program).base == name;
}

inline Result<void> check_program_names(const Report& report, std::span<const std::string> names) {
  std::set<std::string_view> present;
  for (const ProgramMemory& program : report.programs) present.insert(program.name);
  for (const UnknownProgram& program : report.unknown_programs) present.insert(program.name);
  for (const std::string& name : names) {
    const auto matches = [&](std::string_view program) { return is_named(program, name); };
    if (std::ranges::none_of(present, matches)) return no_such_name("program", name, present);
  }
  return {};
}

inline void keep_programs(Report& report, std::span<const std::string> names) {
  if (names.empty()) return;
  const auto is_another = [&](const auto& program) {
    return std::ranges::none_of(names,
                                [&](const auto& name) { return is_named(program.name, name); });
  };
  std::erase_if(report.programs, is_another);
  std::erase_if(report.unknown_programs, is_another);
  report.is_about_programs = true;
  report.allocators.clear();
  for (ReportedFile& file : report.files) file.reason.reset();
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
