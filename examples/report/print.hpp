#pragma once

// The findings in prose.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "findings.hpp"
#include "label.hpp"
#include "page.hpp"
#include "print_allocator.hpp"
#include "print_failures.hpp"
#include "print_pool.hpp"
#include "words.hpp"

namespace report {

inline void print_notes(Page& page, const char* kind, const std::vector<std::string>& notes) {
  for (std::size_t i = 0; i < notes.size() && i < table_rows; ++i) {
    page.say("  {}: {}", {kind, notes[i]});
  }
  if (notes.size() <= table_rows) return;
  page.say("  and {} more", {static_cast<std::int64_t>(notes.size() - table_rows)});
}

inline void print_files(Page& page, const char* role, const std::vector<File>& files) {
  for (const File& file : files) {
    // A path is never shortened or broken, so that it can be copied.
    page.add(file.records || file.kind == "profile" ? "{}{}: {}\n" : "{}{}: {} ({})\n",
             {role, file.name, file.kind, file.format});
    print_notes(page, "Error", file.errors);
    print_notes(page, "Warning", file.warnings);
    if (file.traces) {
      page.add("{} read, with {}", {count(*file.records, "event"), count(*file.traces, "trace")});
    } else if (file.records > 0 || file.damaged_records != 0) {
      page.add("{} read", {count(*file.records, "record")});
    } else {
      continue;
    }
    page.say(file.damaged_records == 0 ? "" : "; the figures leave out {}",
             {count(file.damaged_records, "damaged record")});
  }
}

inline void print_change(Page& page, const Change& found, const std::string& label) {
  if (!found.change_bytes) return page.say("  {}: unknown: {}", {label, *found.reason});
  const std::int64_t bytes = *found.change_bytes;
  page.add("  {}: {} bytes", {label, change(bytes)});
  if (*found.baseline_peak_bytes != 0) {
    page.add(" ({}{})", {bytes >= 0 ? "+" : "", percent(bytes, *found.baseline_peak_bytes)});
  }
  page.say(", from {} to {}", {*found.baseline_peak_bytes, *found.peak_bytes});
  const std::int64_t earlier = found.earlier_change_bytes.value_or(0);
  const std::int64_t reserved = found.reserved_change_bytes.value_or(0);
  if (found.holders.empty() && earlier <= 0 && reserved <= 0) return;
  Table table({"grew by", "MiB", "holder at the peak"});
  if (reserved > 0) table.add({change(reserved), mebibytes(reserved), reserved_holder});
  if (earlier > 0) table.add({change(earlier), mebibytes(earlier), earlier_holder});
  for (std::size_t i = 0; i < found.holders.size() && i < table_rows; ++i) {
    const auto& [holder, gain] = found.holders[i];
    table.add({change(gain), mebibytes(gain), holder_name(holder)});
  }
  if (found.holders.size() > table_rows) table.add({"...", "...", "..."});
  table.print(page);
}

[[gnu::noinline]] inline void print_traces(Page& page, const std::vector<Step>& steps,
                                           const std::string& label) {
  for (const Step& step : steps) {
    page.add(label.empty() ? "  step {}, {}, " : "  step {}, {}, {}: ",
             {step.step, name(*step.tag, 24), label});
    add_peak(page, step.peak_bytes, step.reason);
    page.say();
  }
}

/// Each trace of an event file, or else each allocator where there are many.
inline void print_overview(Page& page, const Findings& findings, const Labels& labels) {
  if (findings.files[0].traces > 0) {
    page.say("\nPeak of each step");
    for (const Allocator& allocator : findings.allocators) {
      print_traces(page, allocator.steps, labels.of(allocator.name, allocator.process));
    }
    print_traces(page, findings.empty_traces, {});
  } else if (findings.allocators.size() > 3) {
    page.say("\nPeak of each allocator");
    for (const Allocator& allocator : findings.allocators) {
      page.add("  {}: ", {labels.of(allocator.name, allocator.process)});
      add_peak(page, allocator.peak_bytes, allocator.reason);
      page.say();
    }
  }
}

inline void print_programs(Page& page, const std::vector<Program>& programs) {
  if (programs.empty()) return;
  page.title("Compiled XLA programs, in bytes", programs.size());
  Table table({"arguments", "output", "temporary", "program"});
  for (std::size_t i = 0; i < programs.size() && i < table_rows; ++i) {
    const Program& program = programs[i];
    table.add({program.argument_bytes, program.output_bytes, program.temporary_bytes,
               name(program.name)});
  }
  table.print(page);
}

inline void print_operations(Page& page, const std::vector<Operation>& operations) {
  if (operations.empty()) return;
  page.title("Operations that use most memory, in bytes", operations.size());
  Table table({"allocated", "MiB", "output", "temporary", "persistent", "operation"});
  for (std::size_t i = 0; i < operations.size() && i < table_rows; ++i) {
    const Operation& operation = operations[i];
    table.add({operation.allocated_bytes, mebibytes(operation.allocated_bytes),
               operation.output_bytes, operation.temporary_bytes, operation.persistent_bytes,
               sentence(operation.runs > 1 ? "{} ({})" : "{}",
                        {operation.name, count(operation.runs, "run")})});
  }
  table.print(page);
}

inline void print(Page& page, const Findings& findings) {
  const Labels labels(findings);
  print_files(page, "", findings.files);
  print_files(page, "Baseline ", findings.baseline_files);
  print_failures(page, findings);
  if (!findings.changes.empty()) page.say("\nChange in each peak since the baseline");
  for (const Change& found : findings.changes) {
    print_change(page, found, labels.of(found.name, found.process));
  }
  print_overview(page, findings, labels);
  for (const File& file : findings.files) {
    if (!file.reason) continue;
    page.say();
    if (findings.files.size() > 1) page.add("{}: ", {name(file.name, 40)});
    add_peak(page, {}, file.reason);
    page.say();
  }
  for (const Allocator& allocator : findings.allocators) {
    print_allocator(page, findings, allocator, labels.of(allocator.name, allocator.process));
    if (!allocator.pool) continue;
    print_counters(page, *allocator.pool);
    print_pool(page, *allocator.pool);
  }
  print_programs(page, findings.programs);
  print_operations(page, findings.operations);
  if (findings.gate_met)
    page.say(*findings.gate_met ? "\nThe gate is met." : "\nThe gate is not met.");
}

}  // namespace report
