#pragma once

#include <cstddef>
#include <cstdint>
#include <ostream>
#include <string>
#include <tfmem/analysis.hpp>
#include <tfmem/files.hpp>
#include <utility>

#include "allocator.hpp"
#include "damage.hpp"
#include "trace.hpp"
#include "words.hpp"

namespace report {

/// A line for each allocator of each trace, and the whole analysis of the one with the top peak.
class StepPeaks {
 public:
  void add(const tfmem::EventTrace& trace) {
    constexpr std::size_t tag_width = 24;
    const std::string step =
        "step " + std::to_string(trace.step) + ", " + shown(trace.tag, tag_width);
    const std::string start = "  " + step + ", ";
    tfmem::TraceAnalysis analysis = tfmem::analyze_trace(trace.step_stats);
    ++traces_;
    if (!analysis.allocators) {
      lines_ += start + peak_unknown(analysis.allocators.error(), start.size()) + '\n';
      return;
    }
    const std::int64_t highest_before = highest_bytes_;
    for (const tfmem::TracedAllocator& allocator : *analysis.allocators) {
      lines_ += start + headline(allocator.name, allocator.use, start.size()) + '\n';
      if (allocator.use && allocator.use->peak.bytes > highest_bytes_) {
        highest_bytes_ = allocator.use->peak.bytes;
      }
    }
    if (highest_bytes_ == highest_before) return;
    highest_step_ = step;
    highest_ = std::move(analysis);
  }

  [[nodiscard]] std::uint64_t traces() const { return traces_; }

  void print(std::ostream& out) const {
    if (traces_ == 0) {
      out << "\npeak unknown: no event holds a trace; write one with FileWriter.add_run_metadata\n";
      return;
    }
    out << "\nPeak of each step\n" << lines_;
    if (highest_bytes_ == 0) return;
    out << "\nThe highest, in detail: " << highest_step_ << '\n';
    print_trace(out, highest_);
  }

 private:
  std::uint64_t traces_ = 0;
  std::string lines_;
  std::int64_t highest_bytes_ = 0;
  std::string highest_step_;
  tfmem::TraceAnalysis highest_;
};

inline tfmem::Result<void> report_events(tfmem::InputFile file, std::ostream& out, Damage& damage) {
  tfmem::EventReader reader(std::move(file));
  StepPeaks peaks;
  for (const auto& trace : reader) {
    if (trace) {
      peaks.add(*trace);
    } else if (trace.error().code == tfmem::ErrorCode::io) {
      return trace.error();
    } else {
      damage.add(trace.error());
    }
  }
  if (reader.events_read() == 0 && !damage.first_errors().empty()) {
    return damage.first_errors().front();
  }
  out << count(reader.events_read(), "event") << " read, with " << count(peaks.traces(), "trace")
      << damage.remark() << '\n';
  peaks.print(out);
  return {};
}

}  // namespace report
