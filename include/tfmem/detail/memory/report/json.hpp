#pragma once

// The JSON keys of a report and of its allocators. Users' scripts read them, so they stay.

#include <cstddef>
#include <string>

#include "tfmem/detail/memory/report/json_failures.hpp"
#include "tfmem/detail/memory/report/json_object.hpp"
#include "tfmem/detail/memory/report/json_pool.hpp"
#include "tfmem/detail/memory/report/peaks.hpp"
#include "tfmem/report/contents.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline void write_steps(ResultsJson& json, const ReportedAllocator& allocator) {
  for (const TracedStep& trace : allocator.traces) json.element([&] { write_keys(json, trace); });
  for (std::size_t i = 0; i < allocator.steps.size(); ++i) {
    json.element([&] {
      const StepLevel& step = allocator.steps[i];
      json.key("step", step.step_id);
      json.key("peak_bytes", step.peak_bytes);
      json.key("bytes_at_start", step.bytes_at_start);
      json.key("bytes_at_end", step.bytes_at_end);
      json.key("growth_bytes", growth_in_step(allocator.steps, i));
    });
  }
}

inline void write_keys(ResultsJson& json, const MemoryDump& dump) {
  if (dump.stats) {
    write_counters(json, *dump.stats);
    json.key("fragmentation_metric", fragmentation_metric_of(*dump.stats));
  }
  write_chunks(json, dump, analyze_pool(dump));
}

inline void write_keys(ResultsJson& json, const ReportedAllocator& allocator) {
  // The lists are always there, so an unknown `use` gives empty ones.
  const MemoryUse unknown;
  const MemoryUse& use = allocator.use ? *allocator.use : unknown;
  const bool has_levels = allocator.use && allocator.has_history;
  json.key("name", allocator.name);
  json.key("process", allocator.process);
  json.key("peak_bytes", peak_bytes_of(allocator.use));
  json.key("exact", is_exact(allocator.use));
  if (!is_exact(allocator.use)) json.key("reason", why_inexact(allocator.use));
  if (has_peak_time(allocator)) json.key("peak_time", use.peak.time);
  json.key("peak_trace", allocator.peak_trace);
  if (has_levels) json.key("earlier_bytes", use.earlier_bytes);
  if (has_levels) json.key("reserved_bytes", use.reserved_bytes);
  json.key("lifetime_peak_bytes", allocator.lifetime_peak_bytes);
  json.key("highest_reading_bytes", allocator.highest_reported_bytes);
  json.key("capacity_bytes", allocator.capacity_bytes);
  json.key("fragmentation", allocator.fragmentation);
  if (allocator.has_history) json.key("allocations", allocator.allocations);
  if (allocator.has_history) json.key("frees", allocator.frees);
  if (has_levels) json.key("bytes_at_end", use.bytes_at_end);
  if (allocator.growth) json.key("rising_steps", allocator.growth->steps);
  if (allocator.growth) json.key("rising_bytes", allocator.growth->bytes);
  json.key("rising_holders", allocator.growth.value_or(Growth{}).holders);
  json.key("holders", use.holders_at_peak);
  json.key("buffers", allocator.buffers_at_peak);
  json.key("unrecorded", use.unrecorded);
  json.key("holders_at_end", use.holders_at_end);
  json.list("steps", [&] { write_steps(json, allocator); });
  json.key("timeline", use.timeline);
  json.key("pool", allocator.dump);
}

inline void write_keys(ResultsJson& json, const UnknownProgram& program) {
  json.key("name", program.name);
  json.key("buffers", std::vector<ProgramBuffer>());
  json.key("reason", program.reason.message());
}

inline void write_keys(ResultsJson& json, const PeakChange& change) {
  json.key("name", change.name);
  json.key("process", change.process);
  json.key("baseline_peak_bytes", change.baseline_peak_bytes);
  json.key("peak_bytes", change.peak_bytes);
  json.key_or_reason("change_bytes", change.change_bytes);
  json.key("earlier_change_bytes", change.earlier_change_bytes);
  json.key("reserved_change_bytes", change.reserved_change_bytes);
  json.key("holders", change.holders);
}

inline void write_keys(ResultsJson& json, const Report& report) {
  json.key("files", report.files);
  json.key("timed_by_line", report.timed_by_line);
  json.key("includes_earlier", report.includes_earlier);
  json.key("allocators", report.allocators);
  json.list("programs", [&] {
    for (const ProgramMemory& program : report.programs)
      json.element([&] { write_keys(json, program); });
    for (const UnknownProgram& program : report.unknown_programs)
      json.element([&] { write_keys(json, program); });
  });
  json.list("failures", [&] { write_failures(json, report.failures); });
  json.key("failures_left_out", report.failures_left_out);
  json.key("tolerated_failures", report.tolerated_failures);
  json.key("memory_warnings", report.memory_warnings);
  json.key("operations", report.operations);
  json.key("empty_traces", report.empty_traces);
  json.key("baseline_files", report.baseline_files);
  json.key("changes", report.is_about_programs ? report.program_changes : report.changes);
  json.key("program_changes", report.program_changes);
  std::vector<std::string> warnings = report.warnings;
  warnings.insert(warnings.end(), report.baseline_warnings.begin(), report.baseline_warnings.end());
  json.key("warnings", warnings);
  json.key("gate_met", report.gate_met);
  json.key("gate_reasons", report.gate_reasons);
}

inline std::string json_of(const Report& report) { return ResultsJson().text_of(report); }

}  // namespace tfmem::inline TFMEM_RELEASE::detail
