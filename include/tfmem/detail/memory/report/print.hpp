#pragma once

// A whole report in prose.

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "tfmem/detail/memory/report/page.hpp"
#include "tfmem/detail/memory/report/print_allocator.hpp"
#include "tfmem/detail/memory/report/print_failures.hpp"
#include "tfmem/detail/memory/report/print_pool.hpp"
#include "tfmem/detail/memory/report/print_programs.hpp"
#include "tfmem/files/file_type.hpp"
#include "tfmem/report/contents.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline void print_notes(Page& page, const char* kind, const std::vector<std::string>& notes) {
  for (const std::string& note : first_rows(notes)) page.say("  {}: {}", kind, note);
  if (notes.size() > table_rows) page.say("  and {} more", notes.size() - table_rows);
}

inline void print_file(Page& page, const char* role, const ReportedFile& file) {
  // A path is never shortened or broken, so that it can be copied.
  page.add(
      file.records || file.kind == name_of(FileKind::profile) ? "{}{}: {}\n" : "{}{}: {} ({})\n",
      role, file.name, file.kind, file.format);
  print_notes(page, "Error", file.errors);
  print_notes(page, "Warning", file.warnings);
  const std::int64_t records = file.records.value_or(0);
  if (file.traces) {
    page.add("{} read, with {}", counted(records, "event"), counted(*file.traces, "trace"));
  } else if (records > 0 || file.damaged_records != 0) {
    page.add("{} read", counted(records, "record"));
  } else {
    return;
  }
  page.say(file.damaged_records == 0 ? "" : "; the figures leave out {}",
           counted(file.damaged_records, "damaged record"));
}

inline void print_change(Page& page, const PeakChange& change, const std::string& label,
                         const char* change_heading, const char* holder_heading) {
  if (!change.change_bytes)
    return page.say("  {}: unknown: {}", label, change.change_bytes.error().message());
  const std::int64_t bytes = *change.change_bytes;
  const std::int64_t before = change.baseline_peak_bytes.value_or(0);
  page.add("  {}: {} bytes", label, with_sign(bytes));
  if (before != 0) page.add(" ({}{})", bytes >= 0 ? "+" : "", percent(bytes, before));
  page.say(", from {} to {}", before, change.peak_bytes.value_or(0));
  const std::int64_t earlier = change.earlier_change_bytes.value_or(0);
  const std::int64_t reserved = change.reserved_change_bytes.value_or(0);
  if (change.holders.empty() && earlier <= 0 && reserved <= 0) return;
  Table table(change_heading, "MiB", holder_heading);
  if (reserved > 0) table.add(with_sign(reserved), mebibytes(reserved), reserved_holder);
  if (earlier > 0) table.add(with_sign(earlier), mebibytes(earlier), earlier_holder);
  for (const auto& [holder, gain] : first_rows(change.holders)) {
    table.add(with_sign(gain), mebibytes(gain), holder_name(holder));
  }
  if (change.holders.size() > table_rows) table.add("...", "...", "...");
  table.print(page);
}

/// A process may have hundreds of programs, so this lists only the largest that changed.
inline void print_program_changes(Page& page, std::vector<PeakChange> changes) {
  if (changes.empty()) return;
  const std::size_t unchanged = std::erase_if(changes, [](const PeakChange& change) {
    return change.change_bytes == 0 && change.holders.empty();
  });
  const std::size_t gone =
      std::erase_if(changes, [](const PeakChange& change) { return !change.peak_bytes; });
  page.title("Change in each program's total since the baseline", changes.size());
  for (const PeakChange& change : first_rows(changes)) {
    print_change(page, change, abridged(change.name, 40), "change",
                 "source line, operation or part");
  }
  if (unchanged != 0) page.say("  No change in {}", counted(unchanged, "program"));
  if (gone != 0) page.say("  Only in the baseline: {}", counted(gone, "program"));
}

/// `label` is an allocator's with its colon, or empty.
inline void print_traces(Page& page, const std::vector<TracedStep>& traces,
                         const std::string& label) {
  for (const TracedStep& trace : traces) {
    page.say("  step {}, {}, {}{}", trace.step, abridged(trace.tag, 24), label,
             peak_words(trace.peak_bytes, trace.reason.value_or("")));
  }
}

/// Each trace of an event file, or else each allocator where there are many.
inline void print_overview(Page& page, const Report& report, const AllocatorLabels& labels) {
  if (!report.files.empty() && report.files[0].traces > 0) {
    page.say("\nPeak of each step");
    for (const ReportedAllocator& allocator : report.allocators) {
      print_traces(page, allocator.traces, labels.of(allocator) + ": ");
    }
    print_traces(page, report.empty_traces, "");
  } else if (report.allocators.size() > 3) {
    page.say("\nPeak of each allocator");
    for (const ReportedAllocator& allocator : report.allocators) {
      page.say("  {}: {}", labels.of(allocator), peak_words(allocator.use));
    }
  }
}

inline void print_operations(Page& page, const std::vector<OperationMemory>& operations) {
  if (operations.empty()) return;
  page.title("Operations that use most memory, in bytes", operations.size());
  Table table("allocated", "MiB", "output", "temporary", "persistent", "operation");
  for (const OperationMemory& operation : first_rows(operations)) {
    table.add(operation.allocated_bytes, mebibytes(operation.allocated_bytes),
              operation.output_bytes, operation.temporary_bytes, operation.persistent_bytes,
              sentence(operation.runs > 1 ? "{} ({} runs)" : "{}", operation.name, operation.runs));
  }
  table.print(page);
}

inline std::string prose_of(const Report& report) {
  Page page;
  const AllocatorLabels labels(report);
  for (const ReportedFile& file : report.files) print_file(page, "", file);
  for (const ReportedFile& file : report.baseline_files) print_file(page, "Baseline ", file);
  print_failures(page, report);
  if (!report.changes.empty()) page.say("\nChange in each peak since the baseline");
  for (const PeakChange& change : report.changes) {
    print_change(page, change, labels.of(change), "grew by", "holder at the peak");
  }
  print_program_changes(page, report.program_changes);
  print_programs(page, report);
  print_overview(page, report, labels);
  for (const ReportedFile& file : report.files) {
    if (!file.reason) continue;
    page.say();
    if (report.files.size() > 1) page.add("{}: ", abridged(file.name, 40));
    page.say("{}peak unknown: {}",
             report.programs.empty() && report.unknown_programs.empty() ? "" : "allocators: ",
             *file.reason);
  }
  for (const ReportedAllocator& allocator : report.allocators) {
    print_allocator(page, report, allocator, labels.of(allocator));
    if (!allocator.dump) continue;
    if (allocator.dump->stats) print_counters(page, *allocator.dump->stats);
    print_pool(page, *allocator.dump);
  }
  print_operations(page, report.operations);
  if (report.gate_met) page.say(*report.gate_met ? "\nThe gate is met." : "\nThe gate is not met.");
  return std::move(page).text();
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
