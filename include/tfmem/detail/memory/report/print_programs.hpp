#pragma once

// Compiled programs, in prose.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/detail/memory/report/page.hpp"
#include "tfmem/detail/memory/report/program_places.hpp"
#include "tfmem/report/contents.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Such as `train.py:18  attention/div`: a source without its folders, and what is done there.
inline std::string place_words(const ProgramPlace& place) {
  const ProgramBuffer& largest = *place.largest;
  const std::string& name = place.name;
  const bool is_added = largest.added_for.has_value();
  if (!is_source_line(name)) return is_added ? name + " (added)" : name;
  // An operation's name begins with all the functions around it, so its end says the most.
  std::string_view work = is_added ? "(added)" : std::string_view(largest.operation);
  while (std::ranges::count(work, '/') > 1) work.remove_prefix(work.find('/') + 1);
  return sentence("{}  {}", without_folders(name), work);
}

inline void print_temporaries(Page& page, const ProgramMemory& program) {
  if (program.reason)
    return page.say("  The temporaries at its peak are unknown: {}.", *program.reason);
  if (!program.temporary_peak_bytes) return;
  const std::int64_t peak = *program.temporary_peak_bytes;
  const std::vector<ProgramPlace> places = places_of(program);
  page.title(sentence("  Temporaries at their peak of {}", amount(peak)), places.size());
  Table table("bytes", "MiB", "share", "tensor +others", "source line or operation");
  for (const ProgramPlace& place : first_rows(places)) {
    table.add(place.bytes, mebibytes(place.bytes), percent(place.bytes, peak),
              sentence(place.buffers > 1 ? "{} +{}" : "{}",
                       place.largest->shape.empty() ? "?" : abridged(place.largest->shape, 28),
                       place.buffers - 1),
              place_words(place));
  }
  table.print(page);
  if (std::ranges::any_of(first_rows(places),
                          [](const auto& place) { return place.largest->added_for.has_value(); })) {
    page.say(
        "  (added): the compiler made that tensor for the work that is named, as a copy or for a "
        "loop.");
  }
}

inline void print_program(Page& page, const ProgramMemory& program) {
  page.say("\nProgram {}: total {}", abridged(program.name, 50), amount(program.total_bytes));
  if (program.ran == false) page.say("  It did not run during the profile.");
  const std::pair<const char*, std::int64_t> parts[] = {
      {"  arguments    {}", program.argument_bytes},
      {"  outputs      {}", program.output_bytes},
      {"  donated      {}, which outputs reuse, so the total has them once", program.aliased_bytes},
      {"  constants    {}", program.constant_bytes},
      {"  temporaries  {}", program.temporary_bytes},
      {"  on the host  {}, which the total leaves out", program.host_bytes}};
  for (const auto& [pattern, bytes] : parts) {
    if (bytes != 0) page.say(pattern, amount(bytes));
  }
  print_temporaries(page, program);
}

inline void print_program_table(Page& page, const std::vector<ProgramMemory>& programs) {
  const std::span<const ProgramMemory> listed = first_rows(programs);
  // Most programs have none of these three, and then their columns are left out.
  const auto cell = [&](std::int64_t ProgramMemory::* part, const auto& content) {
    return std::ranges::any_of(listed, [&](const auto& program) { return program.*part != 0; })
               ? word_for(content)
               : "";
  };
  constexpr auto host = &ProgramMemory::host_bytes;
  constexpr auto constants = &ProgramMemory::constant_bytes;
  constexpr auto donated = &ProgramMemory::aliased_bytes;
  page.title("Compiled XLA programs, in bytes", programs.size());
  Table table("total", cell(host, "host"), cell(constants, "constants"), cell(donated, "donated"),
              "arguments", "outputs", "temporaries", "program");
  for (const ProgramMemory& program : listed) {
    table.add(program.total_bytes, cell(host, program.*host), cell(constants, program.*constants),
              cell(donated, program.*donated), program.argument_bytes, program.output_bytes,
              program.temporary_bytes,
              sentence(program.ran == false ? "{} (did not run)" : "{}", abridged(program.name)));
  }
  table.print(page);
}

/// The largest program in detail, or each one that was asked for, and then all in a table.
inline void print_programs(Page& page, const Report& report) {
  for (const ProgramMemory& program : first_rows(report.programs)) {
    print_program(page, program);
    if (!report.is_about_programs) break;
  }
  if (report.programs.size() > 1) print_program_table(page, report.programs);
  for (const UnknownProgram& program : first_rows(report.unknown_programs)) {
    page.say("\nProgram {}: total unknown: {}", abridged(program.name, 50),
             program.reason.message());
  }
  if (report.unknown_programs.size() <= table_rows) return;
  page.say("and {}", counted(report.unknown_programs.size() - table_rows, "more damaged program"));
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
