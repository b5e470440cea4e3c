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
    check_files(report_.files);
    if (!report_.failures.empty() || report_.failures_left_out != 0) {
      fail("the program ran out of memory, so the peak that it needs is unknown");
    }
    if (std::ranges::count(report_.files, name_of(FileKind::memory_dump), &ReportedFile::kind) !=
        0) {
      fail("a dump is written when a request fails, so the peak that the program needs is unknown");
    }
    if (gate.max_peak) check_peaks(*gate.max_peak);
    if (gate.max_growth) check_growth(*gate.max_growth);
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

  void check_growth(const Allowance& allowance) {
    if (report_.baseline_files.empty()) fail("there is no baseline to measure the growth from");
    check_files(report_.baseline_files);
    for (const PeakChange& change : report_.changes) {
      const Result<std::int64_t>& growth = change.change_bytes;
      const std::int64_t limit = allowance.bytes(change.baseline_peak_bytes.value_or(0));
      if (!growth) {
        fail("{}: the growth is unknown: {}", labels_.of(change), growth.error().message());
      } else if (*growth > limit) {
        fail("{}: the peak grew by {}, and --max-growth allows {}", labels_.of(change),
             amount(*growth), amount(limit));
      }
    }
  }

  Report& report_;
  AllocatorLabels labels_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
