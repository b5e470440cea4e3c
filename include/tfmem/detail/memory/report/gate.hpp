#pragma once

// A gate passes only when all that could fail it is known exactly.

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "tfmem/detail/memory/report/peaks.hpp"
#include "tfmem/report/contents.hpp"
#include "tfmem/report/options.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Adds to a report the reasons why it does not meet a gate.
class GateCheck {
 public:
  explicit GateCheck(Report& report) : report_(report), labels_(report) {}

  void apply(const Gate& gate) {
    if (report_.unmatched_name) fail("{}", report_.unmatched_name->message());
    if (gate.max_growth && report_.baseline_files.empty())
      fail("there is no baseline to measure the growth from");
    if (report_.is_about_programs) return check_programs(gate);
    check_files(report_.files);
    if (!report_.failures.empty() || report_.failures_left_out != 0) {
      fail("the program ran out of memory, so the peak that it needs is unknown");
    }
    if (std::ranges::count(report_.files, name_of(FileKind::memory_dump), &ReportedFile::kind) !=
        0) {
      fail("a dump is written when a request fails, so the peak that the program needs is unknown");
    }
    if (gate.max_peak || !gate.max_growth) check_peaks(gate.max_peak.value_or(INT64_MAX));
    if (gate.max_growth) {
      check_files(report_.baseline_files);
      for (const PeakChange& change : report_.changes)
        check_growth(change, labels_.of(change), *gate.max_growth);
    }
    if (report_.allocators.empty() && !report_.programs.empty()) {
      fail("there is no allocator to check; to check a compiled program, name it with --program");
    }
    if (report_.allocators.empty() && report_.gate_reasons.empty()) {
      fail("there is no allocator to check");
    }
  }

 private:
  void fail(std::string_view pattern, const auto&... words) {
    report_.gate_reasons.push_back(sentence(pattern, words...));
  }

  void check_files(const std::vector<ReportedFile>& files) {
    for (const ReportedFile& file : files) {
      if (file.damaged_records != 0) {
        fail("{} has {}", file.name, counted(file.damaged_records, "damaged record"));
      }
      if (file.reason) fail("{} gives no peak: {}", file.name, *file.reason);
      if (!file.errors.empty()) fail("{}: {}", file.name, file.errors.front());
    }
  }

  void check_peaks(std::int64_t limit) {
    for (const ReportedAllocator& allocator : report_.allocators) {
      const Result<MemoryUse>& use = allocator.use;
      if (use && use->peak.bytes > limit) {
        fail("{}: the peak of {} is over --max-peak, {}", labels_.of(allocator),
             amount(use->peak.bytes, use->exact() ? "" : "at least "), amount(limit));
      } else if (!is_exact(use)) {
        fail("{}: the peak is {}: {}", labels_.of(allocator),
             use ? "only a lower bound" : "unknown", why_inexact(use));
      }
    }
  }

  void check_growth(const PeakChange& change, const std::string& label,
                    const Allowance& allowance) {
    const Result<std::int64_t>& growth = change.change_bytes;
    const std::int64_t limit = allowance.bytes(change.baseline_peak_bytes.value_or(0));
    if (!growth) {
      fail("{}: the growth is unknown: {}", label, growth.error().message());
    } else if (*growth > limit) {
      fail("{}: the {} grew by {}, and --max-growth allows {}", label,
           report_.is_about_programs ? "total" : "peak", amount(*growth), amount(limit));
    }
  }

  /// A total is the compiler's plan, and so is exact whatever else the file lacks.
  void check_programs(const Gate& gate) {
    for (const UnknownProgram& program : report_.unknown_programs) {
      fail("{}: the total is unknown: {}", abridged(program.name), program.reason.message());
    }
    for (const ProgramMemory& program : report_.programs) {
      if (!gate.max_peak || program.total_bytes <= *gate.max_peak) continue;
      fail("{}: the total of {} is over --max-peak, {}", abridged(program.name),
           amount(program.total_bytes), amount(*gate.max_peak));
    }
    for (const PeakChange& change : report_.program_changes) {
      if (gate.max_growth) check_growth(change, abridged(change.name), *gate.max_growth);
    }
    if (report_.programs.empty() && report_.gate_reasons.empty())
      fail("there is no program to check");
  }

  Report& report_;
  AllocatorLabels labels_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
