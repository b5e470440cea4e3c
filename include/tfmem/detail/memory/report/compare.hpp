#pragma once

// Tells how each peak has changed since a baseline, and which holders made it grow.
//
// The first problem is which of the baseline's allocators to compare with. Processes are often
// named after their hosts, which differ from run to run, so equal names alone would miss many
// pairs.

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "tfmem/detail/memory/answers.hpp"
#include "tfmem/detail/memory/report/narrow.hpp"
#include "tfmem/detail/memory/report/peaks.hpp"
#include "tfmem/report/contents.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// One thing as the baseline has it and as the report has it. One of the two may be null.
template <class T>
struct Versions {
  const T* before = nullptr;
  const T* now = nullptr;
};

/// Pairs the allocators that are equal in name and process, and then those left over by name.
/// Equals pair in order. It lists all of `now`, and then the rest of `before`.
inline std::vector<Versions<ReportedAllocator>> pair_allocators(
    const std::vector<ReportedAllocator>& before, const std::vector<ReportedAllocator>& now) {
  std::vector<Versions<ReportedAllocator>> pairs;
  pairs.reserve(now.size());
  for (const ReportedAllocator& item : now) pairs.push_back({.now = &item});
  std::set<const ReportedAllocator*> unpaired;
  for (const ReportedAllocator& item : before) unpaired.insert(&item);

  const auto pair_by = [&](auto key_of) {
    std::multimap<decltype(key_of(now.front())), const ReportedAllocator*> candidates;
    for (const ReportedAllocator* item : unpaired) candidates.emplace(key_of(*item), item);
    for (Versions<ReportedAllocator>& pair : pairs) {
      const auto first = candidates.lower_bound(key_of(*pair.now));
      if (pair.before || first == candidates.end() || first->first != key_of(*pair.now)) continue;
      pair.before = candidates.extract(first).mapped();
      unpaired.erase(pair.before);
    }
  };
  pair_by([](const AllocatorMemory& one) { return std::tie(one.name, one.process); });
  pair_by([](const AllocatorMemory& one) { return std::tie(one.name); });
  for (const ReportedAllocator* item : unpaired) pairs.push_back({.before = item});
  return pairs;
}

/// The holders that have more `now` than they had `before`, each with its gain, largest first.
inline std::vector<Holder> holders_that_grew(const std::vector<Holder>& before,
                                             const std::vector<Holder>& now) {
  std::map<std::string_view, std::int64_t> held;
  for (const Holder& holder : before) held.emplace(holder.name, holder.bytes);
  std::vector<Holder> gains;
  for (const Holder& holder : now) {
    const std::int64_t gain = saturated_difference(holder.bytes, held[holder.name]);
    if (gain > 0) gains.push_back({holder.name, gain});
  }
  return sorted_by_bytes(std::move(gains));
}

/// `count_alike` says whether both files count the memory from before they began, or neither does.
inline Result<std::int64_t> change_in_peak(Versions<ReportedAllocator> allocator,
                                           bool count_alike) {
  const auto [before, now] = allocator;
  if (before == nullptr) return no_answer("the baseline has no such allocator");
  if (now == nullptr) return no_answer("only the baseline has this allocator");
  if (!is_exact(now->use))
    return no_answer(sentence("the peak is not exact: {}", why_inexact(now->use)));
  if (!is_exact(before->use)) {
    return no_answer(sentence("the baseline's peak is not exact: {}", why_inexact(before->use)));
  }
  if (!count_alike) {
    return no_answer("a profile or dump counts earlier memory, and a trace or log does not");
  }
  return saturated_difference(now->use->peak.bytes, before->use->peak.bytes);
}

inline PeakChange change_of(Versions<ReportedAllocator> allocator, bool count_alike) {
  const auto [before, now] = allocator;
  const auto exact_peak = [](const ReportedAllocator* version) {
    return version != nullptr && is_exact(version->use) ? peak_bytes_of(version->use)
                                                        : std::nullopt;
  };
  const ReportedAllocator& either = now != nullptr ? *now : *before;
  // An allocator that did nothing in one run need not be listed by the other.
  if ((before == nullptr || now == nullptr) && exact_peak(&either) == 0) {
    return {either.name, either.process, 0, 0, 0};
  }
  PeakChange change{either.name, either.process, exact_peak(before), exact_peak(now),
                    change_in_peak(allocator, count_alike)};
  if (!change.change_bytes || !before->has_history || !now->has_history) return change;
  const MemoryUse& was = *before->use;
  const MemoryUse& is = *now->use;
  change.earlier_change_bytes = saturated_difference(is.earlier_bytes, was.earlier_bytes);
  change.reserved_change_bytes = saturated_difference(is.reserved_bytes, was.reserved_bytes);
  change.holders = holders_that_grew(was.holders_at_peak, is.holders_at_peak);
  return change;
}

inline void add_changes(Report& report, const Report& baseline) {
  report.baseline_files = baseline.files;
  report.baseline_warnings = baseline.warnings;
  report.changes.clear();
  if (report.is_about_programs) return;
  for (const auto pair : pair_allocators(baseline.allocators, report.allocators)) {
    report.changes.push_back(change_of(pair, report.includes_earlier == baseline.includes_earlier));
  }
  std::erase_if(report.changes,
                [&](const auto& change) { return is_narrowed_out(report, change.name); });
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
