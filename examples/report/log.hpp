#pragma once

#include <cstddef>
#include <cstdint>
#include <ostream>
#include <string>
#include <tfmem/analysis.hpp>
#include <tfmem/files.hpp>
#include <utility>
#include <vector>

#include "allocator.hpp"
#include "damage.hpp"
#include "table.hpp"
#include "words.hpp"

namespace report {

/// The first steps and the last, which show growth.
inline void print_steps(std::ostream& out, const std::vector<tfmem::StepLevel>& steps) {
  if (steps.empty()) return;
  out << "\n  Level in each step, in bytes\n";
  Table table({"step", "peak", "MiB", "at the start", "at the end", "growth"}, false);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (i == table_rows / 2 && steps.size() > table_rows) {
      table.add({"...", "...", "...", "...", "...", "..."});
      i = steps.size() - table_rows / 2;
    }
    const tfmem::StepLevel& step = steps[i];
    table.add({std::to_string(step.step_id), std::to_string(step.peak_bytes),
               mebibytes(step.peak_bytes), std::to_string(step.bytes_at_start),
               std::to_string(step.bytes_at_end),
               std::to_string(step.bytes_at_end - step.bytes_at_start)});
  }
  table.print(out);
}

inline void print_allocator(std::ostream& out, const tfmem::LoggedAllocator& allocator) {
  const auto line = [](const tfmem::Sample& sample) {
    return "line " + std::to_string(sample.time);
  };
  const auto& use = allocator.use;
  out << '\n'
      << headline(allocator.name, use) << (use ? " at " + line(use->peak) : "") << "\n  "
      << count(allocator.allocations, "allocation") << ", " << count(allocator.frees, "free")
      << '\n';
  if (!use) return;
  if (allocator.unmatched_frees != 0) {
    out << "  Not counted: " << count(allocator.unmatched_frees, "freed buffer")
        << " whose allocation is not in the log; true levels may be higher\n";
  }
  out << "  Still live at the end: " << amount(use->bytes_at_end) << '\n';
  print_chart(out, *use, line(use->timeline.front()), line(use->timeline.back()));
  print_holders(out, "  Held at the peak", use->holders_at_peak, use->peak.bytes);
  print_holders(out, "  Live at the end", use->holders_at_end, use->bytes_at_end);
  print_steps(out, allocator.steps);
}

inline tfmem::Result<void> report_log(tfmem::InputFile file, std::ostream& out, Damage& damage) {
  tfmem::Error no_records = file.named(
      {.code = tfmem::ErrorCode::wrong_type,
       .cause = "another kind of file: it is not a trace or dump, and has no __LOG_MEMORY__ "
                "records; TensorFlow logs those with TF_CPP_VMODULE=log_memory=2"});
  tfmem::MemoryLogReader reader(std::move(file));
  tfmem::LogAnalyzer analyzer;
  std::uint64_t records = 0;
  for (const auto& record : reader) {
    if (record) {
      analyzer.add(*record, reader.line());
      ++records;
    } else if (record.error().code == tfmem::ErrorCode::io) {
      return record.error();
    } else {
      damage.add(record.error());
    }
  }
  if (records == 0) {
    if (damage.first_errors().empty()) return no_records;
    tfmem::Error error = damage.first_errors().front();
    error.file.clear();
    no_records.cause = "not a memory log, or a damaged one: " + error.message();
    return no_records;
  }

  out << count(records, "record") << " read" << damage.remark() << '\n';
  if (const auto allocators = analyzer.allocators()) {
    for (const tfmem::LoggedAllocator& allocator : *allocators) print_allocator(out, allocator);
  } else {
    out << '\n' << peak_unknown(allocators.error()) << '\n';
  }
  return {};
}

}  // namespace report
