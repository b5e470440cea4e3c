#pragma once

// An allocator's peak, chart, holders and steps, in prose.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tfmem/detail/memory/growth.hpp"
#include "tfmem/detail/memory/report/page.hpp"
#include "tfmem/detail/memory/report/peaks.hpp"
#include "tfmem/detail/memory/report/print_holders.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Such as `peak 340161496 bytes (324.4 MiB)`, `peak at least ...` or `peak unknown: ...`.
inline std::string peak_words(std::optional<std::int64_t> bytes, const std::string& reason) {
  if (!bytes) return "peak unknown: " + reason;
  return "peak " + amount(*bytes, reason.empty() ? "" : "at least ");
}

inline std::string peak_words(const Result<MemoryUse>& use) {
  return peak_words(peak_bytes_of(use), why_inexact(use));
}

/// Such as `line 12` or `602.123 ms`.
inline std::string moment(const Report& report, std::int64_t time) {
  if (report.timed_by_line) return sentence("line {}", time);
  return with_decimals(static_cast<double>(time) / 1000, 3) + " ms";
}

/// Each column is the highest level in its stretch of time.
inline void print_chart(Page& page, const Report& report, const std::vector<Sample>& timeline) {
  constexpr std::size_t columns = 64;
  constexpr int rows = 6;
  if (timeline.empty()) return;
  const auto start = static_cast<double>(timeline.front().time);
  const double duration = static_cast<double>(timeline.back().time) - start;
  std::int64_t levels[columns] = {};
  std::size_t column = 0;
  std::int64_t level = 0;
  std::int64_t peak = 0;
  for (const Sample& sample : timeline) {
    const double share = duration > 0 ? (static_cast<double>(sample.time) - start) / duration : 0;
    while (column + 1 < columns && static_cast<double>(column + 1) <= share * (columns - 1)) {
      levels[++column] = level;
    }
    level = sample.bytes;
    levels[column] = (std::max)(levels[column], level);
    peak = (std::max)(peak, level);
  }
  if (peak == 0 || duration <= 0) return;

  const std::string top = sentence("  {} MiB ", mebibytes(peak));
  page.say();
  for (int row = rows - 1; row >= 0; --row) {
    row == rows - 1 ? page.add(top) : page.repeat(top.size());
    page.add("|");
    for (const std::int64_t highest : levels) {
      const double fill = rows * static_cast<double>(highest) / static_cast<double>(peak) - row;
      page.repeat(1, fill <= 0 ? ' ' : fill > 0.5 ? '#' : '.');
    }
    page.say();
  }
  const std::string first = moment(report, timeline.front().time);
  const std::string last = moment(report, timeline.back().time);
  page.repeat(top.size() - 2);
  page.add("0 +");
  page.repeat(columns, '-');
  page.say();
  page.repeat(top.size() + 1);
  page.add(first);
  page.repeat(columns - first.size() - last.size());
  page.say(last);
}

/// The first steps and the last, which show growth.
inline void print_steps(Page& page, const ReportedAllocator& allocator) {
  const std::vector<StepLevel>& steps = allocator.steps;
  if (steps.empty()) return;
  page.say("\n  Level in each step, in bytes{}",
           is_exact(allocator.use) ? "" : ", as far as recorded");
  Table table("step", "peak", "MiB", "at the start", "at the end", "growth", "");
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (i == table_rows / 2 && steps.size() > table_rows) {
      table.add("...", "...", "...", "...", "...", "...", "");
      i = steps.size() - table_rows / 2;
    }
    const StepLevel& step = steps[i];
    table.add(step.step_id, step.peak_bytes, mebibytes(step.peak_bytes), step.bytes_at_start,
              step.bytes_at_end, growth_in_step(steps, i), "");
  }
  table.print(page);
}

inline void print_growth(Page& page, const Growth& growth) {
  // The shares are of the gains, which are more than the rise where some holders lost memory.
  std::int64_t gains = 0;
  for (const Holder& holder : growth.holders)
    add_saturating(gains, std::max<std::int64_t>(holder.bytes, 0));
  print_holders(page, "  Kept from step to step", growth.holders, gains);
}

/// Whether a profile that marks no steps would look like a leak if each sample were one.
inline bool rises_without_steps(const Report& report, const ReportedAllocator& allocator) {
  if (!report.includes_earlier || !allocator.use || !allocator.steps.empty()) return false;
  std::vector<StepLevel> levels;
  for (const Sample& sample : allocator.use->timeline)
    levels.push_back({.bytes_at_end = sample.bytes});
  return levels.size() >= trend_parts && rises_throughout(levels);
}

/// The lines under an allocator's peak.
inline void print_facts(Page& page, const Report& report, const ReportedAllocator& allocator) {
  const Result<MemoryUse>& use = allocator.use;
  if (use && !use->exact()) page.say("  The true peak may be higher: {}", use->lower_bound_reason);
  if (allocator.growth) {
    page.say("  The level keeps rising, as in a leak: by {} over the last {}",
             amount(allocator.growth->bytes), counted(allocator.growth->steps, "step"));
  }
  if (rises_without_steps(report, allocator)) {
    page.say(
        "  The level keeps rising, from {} to {}. To tell a leak from warming up, mark at least "
        "four steps with tf.profiler.experimental.Trace(\"train\", step_num=i, _r=1) or "
        "jax.profiler.StepTraceAnnotation(\"train\", step_num=i).",
        amount(use->timeline.front().bytes), amount(use->timeline.back().bytes));
  }
  if (allocator.lifetime_peak_bytes) {
    page.say("  Lifetime peak, which {}: {}",
             use && use->reserved_bytes > 0 ? "leaves out reserved bytes"
                                            : "may be from before the profile",
             amount(*allocator.lifetime_peak_bytes));
  }
  if (allocator.capacity_bytes && use) {
    page.say("  Capacity: {}, of which the peak is {}", amount(*allocator.capacity_bytes),
             percent(use->peak.bytes, *allocator.capacity_bytes));
  }
  if (allocator.fragmentation) {
    page.say("  Fragmentation at the peak: {} of the free bytes lie outside the largest free chunk",
             percent(*allocator.fragmentation));
  }
  if (!allocator.has_history) return;
  if (report.timed_by_line || report.includes_earlier) {
    page.say("  {}, {}", counted(allocator.allocations, "allocation"),
             counted(allocator.frees, "free"));
  }
  if (use) {
    page.say("  Still held at the end{}: {}", use->exact() ? "" : ", as far as recorded",
             amount(use->bytes_at_end));
  }
  if (allocator.highest_reported_bytes) {
    page.say("  Its own highest reading, earlier steps included: {}",
             amount(*allocator.highest_reported_bytes));
  }
}

inline void print_allocator(Page& page, const Report& report, const ReportedAllocator& allocator,
                            const std::string& label) {
  page.add("\n{}: {}", label, peak_words(allocator.use));
  if (has_peak_time(allocator)) {
    page.add(" at {}", moment(report, allocator.use->peak.time));
    if (allocator.peak_trace) page.add(" of {}", *allocator.peak_trace);
  }
  page.say();
  print_facts(page, report, allocator);
  if (!allocator.use) return;

  const MemoryUse& use = *allocator.use;
  print_chart(page, report, use.timeline);
  print_holders(page, "  Held at the peak", use.holders_at_peak, use.peak.bytes,
                {use.reserved_bytes, use.earlier_bytes, allocator.buffers_at_peak});
  print_holders(page, "  Taken without a record, at least", use.unrecorded, use.peak.bytes);
  if (report.timed_by_line)
    print_holders(page, "  Live at the end", use.holders_at_end, use.bytes_at_end);
  print_steps(page, allocator);
  if (allocator.growth) print_growth(page, *allocator.growth);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
