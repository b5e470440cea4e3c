#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <tfmem/analysis.hpp>
#include <tfmem/files.hpp>
#include <vector>

#include "findings.hpp"
#include "gather.hpp"
#include "words.hpp"

namespace report {

/// Gives each allocator of an event file a step for each trace, and the details of its highest.
/// The operations are those of the highest trace of all.
class TraceMerger {
 public:
  explicit TraceMerger(Findings& findings) : findings_(findings) {}

  void add(const tfmem::EventTrace& trace) {
    const tfmem::TraceAnalysis analysis = tfmem::analyze_trace(trace.step_stats);
    const std::int64_t highest_before = highest_;
    if (analysis.allocators) {
      for (const tfmem::TracedAllocator& found : *analysis.allocators) {
        add(trace, found, analysis.start_time);
      }
    } else {
      set_text(add_step(findings_.empty_traces, trace).reason, analysis.allocators.error());
    }
    if (highest_ > highest_before || findings_.operations.empty()) {
      gather(findings_.operations, analysis.operations);
    }
  }

  /// A peak is exact only if that of every trace is.
  void finish() {
    for (Allocator& allocator : findings_.allocators) {
      for (const Step& step : allocator.steps) {
        if (!step.reason || !allocator.exact) continue;
        allocator.exact = false;
        set_text(allocator.reason, "in step {}, {}", {step.step, *step.reason});
      }
    }
  }

 private:
  static Step& add_step(std::vector<Step>& steps, const tfmem::EventTrace& trace) {
    Step& step = steps.emplace_back();
    step.step = trace.step;
    set_text(step.tag, trace.tag);
    return step;
  }

  void add(const tfmem::EventTrace& trace, const tfmem::TracedAllocator& found,
           std::int64_t start_time) {
    Allocator now;
    gather(now, found, start_time);
    const std::size_t next = findings_.allocators.size();
    const std::size_t at = position_of(index_, sentence("{}\n{}", {now.name, now.process}), next);
    Allocator& kept = at == next ? findings_.allocators.emplace_back() : findings_.allocators[at];

    Step& step = add_step(kept.steps, trace);
    step.peak_bytes = now.peak_bytes;
    step.bytes_at_end = now.bytes_at_end;
    if (now.reason) set_text(step.reason, *now.reason);
    const Figure reading = now.highest_reading_bytes > kept.highest_reading_bytes
                               ? now.highest_reading_bytes
                               : kept.highest_reading_bytes;
    if (now.peak_bytes > highest_) highest_ = *now.peak_bytes;
    if (at == next || now.peak_bytes > kept.peak_bytes) {
      set_text(now.peak_trace, "step {}, {}", {trace.step, name(trace.tag, 24)});
      now.steps.swap(kept.steps);
      replace(kept, now);
    }
    kept.highest_reading_bytes = reading;
  }

  Findings& findings_;
  Index index_;
  std::int64_t highest_ = -1;
};

}  // namespace report
