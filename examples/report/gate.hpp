#pragma once

// `--max-peak` and `--max-growth`. A gate passes only when all that could fail it is known exactly.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "arguments.hpp"
#include "findings.hpp"
#include "label.hpp"
#include "words.hpp"

namespace report {

[[gnu::noinline]] inline void fail_gate(Findings& findings, std::string_view pattern, Words words) {
  append(findings.gate_reasons.emplace_back(), pattern, words);
}

inline void check_files(Findings& findings, const std::vector<File>& files) {
  for (const File& file : files) {
    if (file.damaged_records != 0) {
      fail_gate(findings, "{} has {}", {file.name, count(file.damaged_records, "damaged record")});
    }
    if (file.reason) fail_gate(findings, "{} gives no peak: {}", {file.name, *file.reason});
    if (!file.errors.empty()) fail_gate(findings, "{}: {}", {file.name, file.errors.front()});
  }
}

inline void check_peaks(Findings& findings, std::int64_t limit) {
  const Labels labels(findings);
  for (const Allocator& allocator : findings.allocators) {
    const std::string label = labels.of(allocator.name, allocator.process);
    if (allocator.peak_bytes > limit) {
      fail_gate(findings, "{}: the peak of {} is over --max-peak, {}",
                {label, amount(*allocator.peak_bytes, allocator.exact ? "" : "at least "),
                 amount(limit)});
    } else if (!allocator.exact) {
      fail_gate(
          findings, "{}: the peak is {}: {}",
          {label, allocator.peak_bytes ? "only a lower bound" : "unknown", *allocator.reason});
    }
  }
}

inline void check_growth(Findings& findings, const Allowance& allowance) {
  const Labels labels(findings);
  for (const Change& change : findings.changes) {
    const std::string label = labels.of(change.name, change.process);
    if (!change.change_bytes) {
      fail_gate(findings, "{}: the growth is unknown: {}", {label, *change.reason});
    } else if (const std::int64_t limit = allowance.bytes(*change.baseline_peak_bytes);
               *change.change_bytes > limit) {
      fail_gate(findings, "{}: the peak grew by {}, and --max-growth allows {}",
                {label, amount(*change.change_bytes), amount(limit)});
    }
  }
}

inline void apply_gates(Findings& findings, const Arguments& arguments) {
  check_files(findings, findings.files);
  if (!findings.failures.empty() || findings.failures_left_out != 0) {
    fail_gate(findings, "the program ran out of memory, so the peak that it needs is unknown", {});
  }
  // An allocator writes a dump only when it has found no room for a request.
  if (findings.files.front().kind == name_of(tfmem::FileKind::memory_dump)) {
    fail_gate(
        findings,
        "a dump is written when a request fails, so the peak that the program needs is unknown",
        {});
  }
  if (arguments.max_peak) check_peaks(findings, arguments.max_peak->bytes());
  if (arguments.max_growth) {
    check_files(findings, findings.baseline_files);
    check_growth(findings, *arguments.max_growth);
  }
  if (findings.allocators.empty() && findings.gate_reasons.empty()) {
    fail_gate(findings, "there is no allocator to check", {});
  }
  findings.gate_met = findings.gate_reasons.empty();
}

}  // namespace report
