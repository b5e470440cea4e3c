#pragma once

// An event file has a trace for each of many steps. This gives each allocator its peak in every
// trace, and the details of its highest, while holding only one trace at a time.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "tfmem/detail/memory/report/gather.hpp"
#include "tfmem/detail/memory/report/peaks.hpp"
#include "tfmem/files/event_trace.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class EventSteps {
 public:
  explicit EventSteps(Report& report) : report_(report) {}

  void add(const EventTrace& trace) {
    TraceAnalysis analysis = analyze_trace(trace.step_stats);
    const std::optional<std::int64_t> highest_before = highest_peak_;
    if (analysis.allocators) {
      for (TracedAllocator& found : *analysis.allocators) {
        add(trace, reported(std::move(found), analysis.start_time));
      }
    } else {
      report_.empty_traces.push_back(step_of(trace, analysis.allocators.error()));
    }
    if (highest_peak_ > highest_before || report_.operations.empty()) {
      report_.operations = std::move(analysis.operations);
    }
  }

  /// A peak is exact only if that of every trace is, and no record that may hold a trace is lost.
  void finish(std::int64_t damaged_records) {
    for (ReportedAllocator& allocator : report_.allocators) {
      for (const TracedStep& trace : allocator.traces) {
        if (!trace.reason || !is_exact(allocator.use)) continue;
        mark_lower_bound(allocator, sentence("in step {}, {}", trace.step, *trace.reason));
      }
      if (damaged_records == 0 || !is_exact(allocator.use)) continue;
      mark_lower_bound(allocator,
                       counted(damaged_records, "damaged record") + " may hold a higher one");
    }
  }

 private:
  static TracedStep step_of(const EventTrace& trace, const Result<MemoryUse>& use) {
    TracedStep step{trace.step, trace.tag, peak_bytes_of(use)};
    if (!is_exact(use)) step.reason = why_inexact(use);
    if (use) step.bytes_at_end = use->bytes_at_end;
    return step;
  }

  void add(const EventTrace& trace, ReportedAllocator now) {
    const auto [place, is_new] = places_.try_emplace({now.name, now.process}, places_.size());
    if (is_new) report_.allocators.emplace_back();
    ReportedAllocator& kept = report_.allocators[place->second];
    kept.traces.push_back(step_of(trace, now.use));
    kept.highest_reported_bytes =
        (std::max)(kept.highest_reported_bytes, now.highest_reported_bytes);
    highest_peak_ = (std::max)(highest_peak_, peak_bytes_of(now.use));
    if (!is_new && peak_bytes_of(now.use) <= peak_bytes_of(kept.use)) return;
    kept.peak_trace = sentence("step {}, {}", trace.step, abridged(trace.tag, 24));
    static_cast<AllocatorMemory&>(kept) = std::move(now);
  }

  Report& report_;
  /// Each allocator's place in the report, by its name and process.
  std::map<std::pair<std::string, std::string>, std::size_t> places_;
  std::optional<std::int64_t> highest_peak_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
