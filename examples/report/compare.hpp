#pragma once

// `--allocator` and `--baseline`.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "findings.hpp"
#include "gather.hpp"
#include "numbers.hpp"
#include "words.hpp"

namespace report {

[[gnu::noinline]] inline bool is_among(const std::string& name,
                                       const std::vector<std::string>& names) {
  for (const std::string& other : names) {
    if (other == name) return true;
  }
  return false;
}

/// Says which of `names` the findings lack and which they have; nothing if none is missing.
inline std::string missing_allocator(const Findings& findings,
                                     const std::vector<std::string>& names) {
  Index present;
  for (const Allocator& allocator : findings.allocators) position_of(present, allocator.name, 0);
  for (const Failure& failure : findings.failures) position_of(present, failure.allocator, 0);
  present.erase("");
  std::string complaint;
  for (const std::string& wanted : names) {
    if (present.contains(std::string_view(wanted))) continue;
    append(complaint, "no allocator is named {}; the file has", {wanted});
    std::size_t listed = 0;
    for (const auto& [found, unused] : present) {
      if (++listed <= 20) append(complaint, listed == 1 ? " {}" : ", {}", {name(found, 40)});
    }
    if (listed == 0 || listed > 20) complaint += listed == 0 ? " none" : " and more";
    break;
  }
  return complaint;
}

template <class T, class Test>
void keep_if(std::vector<T>& items, Test test) {
  std::size_t kept = 0;
  for (T& item : items) {
    if (test(item)) replace(items[kept++], item);
  }
  while (items.size() > kept) items.pop_back();
}

/// Keeps only what concerns the allocators in `names`. What names no allocator may be theirs, such
/// as a program's error or a host with no data.
inline void narrow(Findings& findings, const std::vector<std::string>& names) {
  if (names.empty()) return;
  keep_if(findings.allocators, [&](const Allocator& allocator) {
    return allocator.name.empty() || is_among(allocator.name, names);
  });
  keep_if(findings.failures, [&](const Failure& failure) {
    return failure.allocator.empty() || is_among(failure.allocator, names);
  });
  findings.programs.clear();
  findings.operations.clear();
}

inline void add_gains(std::vector<Holder>& gains, const std::vector<Holder>& before,
                      const std::vector<Holder>& now) {
  Index index;
  for (std::size_t i = 0; i < before.size(); ++i) position_of(index, before[i].name, i);
  // Each key is how far a gain is below the largest possible, so the largest comes first.
  std::vector<Rank> ranks(now.size());
  for (std::size_t i = 0; i < now.size(); ++i) {
    const std::size_t at = position_of(index, now[i].name, before.size());
    const std::int64_t gain = difference(now[i].bytes, at < before.size() ? before[at].bytes : 0);
    ranks[i] = {static_cast<std::uint64_t>(INT64_MAX - (gain > 0 ? gain : 0)), i};
  }
  sort(ranks);
  for (const Rank& rank : ranks) {
    const std::int64_t gain = INT64_MAX - static_cast<std::int64_t>(rank.key);
    if (gain > 0) add_holder(gains, now[rank.index].name, gain);
  }
}

/// One of `before` and `now` may be missing.
inline void add_change(Findings& findings, const Allocator* before, const Allocator* now,
                       bool comparable) {
  Change& change = findings.changes.emplace_back();
  set_text(change.name, (now != nullptr ? now : before)->name);
  set_text(change.process, (now != nullptr ? now : before)->process);
  if (before != nullptr && before->exact) change.baseline_peak_bytes = before->peak_bytes;
  if (now != nullptr && now->exact) change.peak_bytes = now->peak_bytes;
  if ((before == nullptr && change.peak_bytes == 0) ||
      (now == nullptr && change.baseline_peak_bytes == 0)) {
    // An allocator that did nothing in one run need not be listed by the other.
    change.baseline_peak_bytes = change.peak_bytes = change.change_bytes = 0;
    return;
  }
  if (before == nullptr) return set_text(change.reason, "the baseline has no such allocator");
  if (now == nullptr) return set_text(change.reason, "only the baseline has this allocator");
  if (!now->exact) return set_text(change.reason, "the peak is not exact: {}", {*now->reason});
  if (!before->exact) {
    return set_text(change.reason, "the baseline's peak is not exact: {}", {*before->reason});
  }
  if (!comparable) {
    return set_text(change.reason,
                    "a profile or dump counts earlier memory, and a trace or log does not");
  }
  change.change_bytes = difference(*now->peak_bytes, *before->peak_bytes);
  if (!now->earlier_bytes || !before->earlier_bytes) return;
  change.earlier_change_bytes = difference(*now->earlier_bytes, *before->earlier_bytes);
  change.reserved_change_bytes = difference(*now->reserved_bytes, *before->reserved_bytes);
  add_gains(change.holders, before->holders, now->holders);
}

/// Processes are often named after hosts, which differ between runs. So allocators pair by name and
/// process, and then those that are left pair by name, in order.
inline void compare(Findings& findings, Findings& baseline) {
  const std::vector<Allocator>& before = baseline.allocators;
  const std::vector<Allocator>& now = findings.allocators;
  // The allocators of both sides, the baseline's first; each with its partner, or else itself.
  const std::size_t total = before.size() + now.size();
  std::vector<Rank> pairs(total);
  for (std::size_t i = 0; i < total; ++i) pairs[i].index = i;
  for (const char* pattern : {"{}\n{}", "{}"}) {
    Index places;
    Index counts;
    for (std::size_t i = 0; i < total; ++i) {
      if (i == before.size()) counts.clear();
      if (pairs[i].index != i) continue;
      const Allocator& allocator = i < before.size() ? before[i] : now[i - before.size()];
      std::string key = sentence(pattern, {allocator.name, allocator.process});
      append(key, "\n{}", {number_at(counts, key)++});
      pairs[i].index = position_of(places, key, i);
      pairs[pairs[i].index].index = i;
    }
  }
  const bool comparable = findings.includes_earlier == baseline.includes_earlier;
  for (std::size_t i = 0; i < now.size(); ++i) {
    const std::size_t partner = pairs[before.size() + i].index;
    add_change(findings, partner < before.size() ? &before[partner] : nullptr, &now[i], comparable);
  }
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (pairs[i].index == i) add_change(findings, &before[i], nullptr, comparable);
  }
  findings.baseline_files.swap(baseline.files);
  for (const std::string& warning : baseline.warnings) {
    set_text(findings.warnings.emplace_back(), warning);
  }
}

}  // namespace report
