#pragma once

// Adding the analysis of a trace, a profile or a dump to a report, whose last file is their source.

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <optional>
#include <string>
#include <utility>

#include "tfmem/analysis.hpp"
#include "tfmem/detail/memory/report/dump_figures.hpp"
#include "tfmem/detail/memory/report/words.hpp"
#include "tfmem/report/contents.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Makes an allocator's times count from `start_time`.
inline void count_time_from(std::int64_t start_time, AllocatorMemory& allocator) {
  if (!allocator.use) return;
  MemoryUse& use = *allocator.use;
  use.peak.time = saturated_difference(use.peak.time, start_time);
  for (Sample& sample : use.timeline) sample.time = saturated_difference(sample.time, start_time);
}

inline ReportedAllocator reported(TracedAllocator found, std::int64_t start_time) {
  count_time_from(start_time, found);
  const std::optional<std::int64_t> highest = found.highest_reported_bytes;
  return {{std::move(found)}, highest};
}

inline void gather(Report& report, TraceAnalysis trace) {
  report.operations = std::move(trace.operations);
  if (!trace.allocators) {
    report.files.back().reason = trace.allocators.error().message();
    return;
  }
  for (TracedAllocator& found : *trace.allocators) {
    report.allocators.push_back(reported(std::move(found), trace.start_time));
  }
}

/// `host` names the file's host, in a run that has several files.
inline void gather(Report& report, ProfileAnalysis profile,
                   const std::optional<std::string>& host) {
  report.includes_earlier = true;
  std::ranges::move(profile.programs, std::back_inserter(report.programs));
  std::ranges::move(profile.unknown_programs, std::back_inserter(report.unknown_programs));
  ReportedFile& file = report.files.back();
  for (const std::string& text : profile.errors)
    file.errors.push_back("the profiler says: " + text);
  for (const std::string& text : profile.warnings)
    file.warnings.push_back("the profiler says: " + text);
  if (!profile.allocators) {
    file.reason = profile.allocators.error().message();
    return;
  }
  for (ProfiledAllocator& found : *profile.allocators) {
    count_time_from(profile.start_time, found);
    if (host) {
      // That file may itself hold several processes.
      found.process =
          *host + (found.process == profile.process ? "" : sentence(": {}", found.process));
    }
    report.allocators.push_back({std::move(found)});
  }
}

inline void gather(Report& report, MemoryDump dump) {
  report.includes_earlier = true;
  ReportedAllocator& allocator = report.allocators.emplace_back();
  allocator.name = dump.allocator_name;
  allocator.use = peak_of_dump(dump);
  allocator.dump = std::move(dump);
  allocator.has_history = false;
}

inline void gather(Report& report, FailureAnalyzer failures) {
  report.failures_left_out = failures.left_out();
  report.tolerated_failures = failures.tolerated();
  report.memory_warnings = failures.warnings();
  report.failures = std::move(failures).failures();
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
