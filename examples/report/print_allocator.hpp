#pragma once

// An allocator's peak, chart, holders and steps.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "findings.hpp"
#include "numbers.hpp"
#include "page.hpp"
#include "words.hpp"

namespace report {

inline constexpr std::string_view earlier_holder = "(earlier: allocated before the profile began)";
inline constexpr std::string_view reserved_holder = "(reserved for compiled programs)";

inline std::string_view holder_name(std::string_view operation) {
  return operation.empty() ? "(no operation named)" : operation;
}

/// Such as `peak 340161496 bytes (324.4 MiB)`, `peak at least ...` or `peak unknown: ...`.
[[gnu::noinline]] inline void add_peak(Page& page, const Figure& bytes, const Reason& reason) {
  if (!bytes) return page.add("peak unknown: {}", {*reason});
  page.add("peak {}", {amount(*bytes, reason ? "at least " : "")});
}

[[gnu::noinline]] inline std::string moment(const Findings& findings, std::int64_t time) {
  return findings.timed_by_line ? sentence("line {}", {time})
                                : sentence("{}", {milliseconds(time)});
}

/// Each column is the highest level in its stretch of time.
inline void print_chart(Page& page, const Findings& findings, const std::vector<Sample>& timeline) {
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
    if (level > levels[column]) levels[column] = level;
    if (level > peak) peak = level;
  }
  if (peak == 0 || duration <= 0) return;

  const std::string top = sentence("  {} MiB ", {mebibytes(peak)});
  page.say();
  for (int row = rows - 1; row >= 0; --row) {
    row == rows - 1 ? page.add(top) : page.add(top.size(), ' ');
    page.add("|");
    for (const std::int64_t highest : levels) {
      const double fill = rows * static_cast<double>(highest) / static_cast<double>(peak) - row;
      page.add(1, fill <= 0 ? ' ' : fill > 0.5 ? '#' : '.');
    }
    page.say();
  }
  const std::string first = moment(findings, timeline.front().time);
  const std::string last = moment(findings, timeline.back().time);
  page.add(top.size() - 2, ' ');
  page.add("0 +");
  page.add(columns, '-');
  page.say();
  page.add(top.size() + 1, ' ');
  page.add(first);
  page.add(columns - first.size() - last.size(), ' ');
  page.say(last);
}

/// The type and shape of an operation's largest buffers, such as `float[256,784] +2`.
inline std::string tensor_of(const std::string& operation, const std::vector<Buffers>& groups) {
  const Buffers* largest = nullptr;
  std::int64_t others = -1;
  for (const Buffers& group : groups) {
    if (group.operation != operation) continue;
    others += group.count;
    if (largest == nullptr && !group.shape.empty()) largest = &group;
  }
  if (largest == nullptr) return {};
  const std::string tensor = sentence("{}{}", {largest->data_type, largest->shape});
  return sentence(others > 0 ? "{} +{}" : "{}", {name(tensor, 28), others});
}

[[gnu::noinline]] inline void add_share(Table& table, std::int64_t bytes, std::int64_t whole,
                                        std::string_view tensor, std::string_view holder) {
  if (bytes != 0) table.add({bytes, mebibytes(bytes), percent(bytes, whole), tensor, holder});
}

/// The largest holders and the rest, each with its share of `whole`. With `at_peak`, also what
/// makes up the remainder of that allocator's peak.
[[gnu::noinline]] inline void print_holders(Page& page, std::string_view title,
                                            const std::vector<Holder>& holders, std::int64_t whole,
                                            const Allocator* at_peak = nullptr) {
  const bool has_tensors = at_peak != nullptr && !at_peak->buffers.empty();
  const std::int64_t earlier = at_peak != nullptr ? at_peak->earlier_bytes.value_or(0) : 0;
  const std::int64_t reserved = at_peak != nullptr ? at_peak->reserved_bytes.value_or(0) : 0;
  if (holders.empty() && earlier == 0 && reserved == 0) return;
  page.title(title, holders.size());
  Table table({"bytes", "MiB", "share", has_tensors ? "tensor +others" : "", "operation"});
  add_share(table, reserved, whole, "", reserved_holder);
  add_share(table, earlier, whole, "", earlier_holder);
  std::int64_t rest = 0;
  for (std::size_t i = 0; i < holders.size(); ++i) {
    const auto& [holder, bytes] = holders[i];
    if (i >= table_rows) {
      rest = difference(rest, difference(0, bytes));
    } else {
      add_share(table, bytes, whole,
                has_tensors ? tensor_of(holder, at_peak->buffers) : std::string(),
                holder_name(holder));
    }
  }
  add_share(
      table, rest, whole, "",
      sentence("({})", {count(static_cast<std::int64_t>(holders.size() - table_rows), "other")}));
  table.print(page);
}

/// The first steps and the last, which show growth.
inline void print_steps(Page& page, const Allocator& allocator) {
  const std::vector<Step>& steps = allocator.steps;
  if (steps.empty() || allocator.peak_trace) return;
  page.say("\n  Level in each step, in bytes{}", {allocator.exact ? "" : ", as far as recorded"});
  Table table({"step", "peak", "MiB", "at the start", "at the end", "growth", ""});
  for (std::size_t i = 0; i < steps.size(); ++i) {
    if (i == table_rows / 2 && steps.size() > table_rows) {
      table.add({"...", "...", "...", "...", "...", "...", ""});
      i = steps.size() - table_rows / 2;
    }
    const Step& step = steps[i];
    table.add({step.step, *step.peak_bytes, mebibytes(*step.peak_bytes), *step.bytes_at_start,
               *step.bytes_at_end, *step.growth_bytes, ""});
  }
  table.print(page);
}

/// More than the rise where some holders lost memory.
inline std::int64_t sum_of_gains(const std::vector<Holder>& holders) {
  std::int64_t sum = 0;
  for (const Holder& holder : holders) {
    if (holder.bytes > 0) sum = difference(sum, -holder.bytes);
  }
  return sum;
}

/// A line for a figure that is known.
[[gnu::noinline]] inline void print_figure(Page& page, std::string_view pattern,
                                           const Figure& bytes) {
  if (bytes) page.say(pattern, {amount(*bytes)});
}

inline void print_allocator(Page& page, const Findings& findings, const Allocator& allocator,
                            const std::string& label) {
  page.add("\n{}: ", {label});
  add_peak(page, allocator.peak_bytes, allocator.reason);
  if (allocator.peak_bytes && allocator.peak_time) {
    page.add(" at {}", {moment(findings, *allocator.peak_time)});
    if (allocator.peak_trace) page.add(" of {}", {*allocator.peak_trace});
  }
  page.say();
  if (allocator.peak_bytes && allocator.reason) {
    page.say("  The true peak may be higher: {}", {*allocator.reason});
  }
  if (const Figure& steps = allocator.rising_steps) {
    page.say("  The level keeps rising, as in a leak: by {} over the last {}",
             {amount(*allocator.rising_bytes), count(*steps, "step")});
  }
  print_figure(page,
               allocator.reserved_bytes > 0
                   ? "  Lifetime peak, which leaves out reserved bytes: {}"
                   : "  Lifetime peak, which may be from before the profile: {}",
               allocator.lifetime_peak_bytes);
  if (const Figure& capacity = allocator.capacity_bytes; capacity && allocator.peak_bytes) {
    page.say("  Capacity: {}, of which the peak is {}",
             {amount(*capacity), percent(*allocator.peak_bytes, *capacity)});
  }
  if (allocator.fragmentation) {
    page.say("  Fragmentation at the peak: {} of the free bytes lie outside the largest free chunk",
             {percent(*allocator.fragmentation)});
  }
  if (allocator.allocations && (findings.timed_by_line || findings.includes_earlier)) {
    page.say("  {}, {}",
             {count(*allocator.allocations, "allocation"), count(*allocator.frees, "free")});
  }
  print_figure(page,
               allocator.exact ? "  Still held at the end: {}"
                               : "  Still held at the end, as far as recorded: {}",
               allocator.bytes_at_end);
  print_figure(page, "  Its own highest reading, earlier steps included: {}",
               allocator.highest_reading_bytes);
  if (!allocator.peak_bytes) return;

  print_chart(page, findings, allocator.timeline);
  print_holders(page, "  Held at the peak", allocator.holders, *allocator.peak_bytes, &allocator);
  print_holders(page, "  Taken without a record, at least", allocator.unrecorded,
                *allocator.peak_bytes);
  if (findings.timed_by_line) {
    print_holders(page, "  Live at the end", allocator.holders_at_end, *allocator.bytes_at_end);
  }
  print_steps(page, allocator);
  print_holders(page, "  Kept from step to step", allocator.rising_holders,
                sum_of_gains(allocator.rising_holders));
}

}  // namespace report
