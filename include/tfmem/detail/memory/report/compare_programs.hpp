#pragma once

// Tells how each program's total has changed since a baseline, and where.
//
// One function may be compiled many times, for other shapes or static arguments, and ids differ
// from run to run. To compare the wrong two could hide growth, so two programs pair only if neither
// could pair with another.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "tfmem/detail/memory/program/name.hpp"
#include "tfmem/detail/memory/program/rank.hpp"
#include "tfmem/detail/memory/report/compare.hpp"
#include "tfmem/detail/memory/report/program_places.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Each program beside its version in the baseline, where only one fits. Equal programs are listed
/// once.
class ProgramPairs {
 public:
  ProgramPairs(const Report& baseline, const Report& report) {
    std::map<std::pair<std::string_view, decltype(program_sizes({}))>, std::size_t> places;
    const auto pair_for = [&](const ProgramMemory& program) -> Versions<ProgramMemory>& {
      const auto [place, is_new] =
          places.try_emplace({function_of(program), program_sizes(program)}, pairs_.size());
      return is_new ? pairs_.emplace_back() : pairs_[place->second];
    };
    for (const ProgramMemory& program : report.programs) pair_for(program).now = &program;
    for (const ProgramMemory& program : baseline.programs) pair_for(program).before = &program;
    for (const UnknownProgram& program : baseline.unknown_programs)
      damaged_.insert(ProgramName(program.name).function);
    pair_sole([](const ProgramMemory& program) {
      return std::pair(function_of(program), program.argument_bytes);
    });
    pair_sole(function_of);
    std::erase_if(pairs_,
                  [](const auto& pair) { return pair.before == nullptr && pair.now == nullptr; });
  }

  [[nodiscard]] const std::vector<Versions<ProgramMemory>>& all() const { return pairs_; }

 private:
  static std::string_view function_of(const ProgramMemory& program) {
    return ProgramName(program.name).function;
  }

  /// Pairs two programs that are left over if they alone have their key.
  void pair_sole(auto key_of) {
    std::map<decltype(key_of(ProgramMemory())), std::vector<Versions<ProgramMemory>*>> left_over;
    for (Versions<ProgramMemory>& pair : pairs_) {
      if ((pair.before == nullptr) == (pair.now == nullptr)) continue;
      const ProgramMemory& program = pair.now != nullptr ? *pair.now : *pair.before;
      if (!damaged_.contains(function_of(program))) left_over[key_of(program)].push_back(&pair);
    }
    // The report's programs come before the baseline's.
    for (const auto& [key, alike] : left_over) {
      if (alike.size() == 2 && alike[0]->now != nullptr && alike[1]->before != nullptr)
        std::swap(alike[0]->before, alike[1]->before);
    }
  }

  std::vector<Versions<ProgramMemory>> pairs_;
  /// The functions of which the baseline has a program of unknown size.
  std::set<std::string_view> damaged_;
};

/// Adds, by place, the buffers that `program` has and `other` lacks. An edit moves the lines below
/// it, so buffers are the same if their operation, shape and size are.
inline void add_unmatched_buffers(const ProgramMemory& program, const ProgramMemory& other,
                                  int sign, ByName<std::int64_t>& changes) {
  const auto key = [](const ProgramBuffer& buffer) {
    return std::tie(buffer.operation, buffer.shape, buffer.bytes);
  };
  std::map<decltype(key({})), std::int64_t> matches;
  for (const ProgramBuffer& buffer : other.buffers) ++matches[key(buffer)];
  for (const ProgramBuffer& buffer : program.buffers) {
    if (--matches[key(buffer)] >= 0) continue;
    // Two checkouts differ in their folders.
    const std::string place = place_of(buffer);
    std::int64_t& change =
        entry_for(changes, is_source_line(place) ? without_folders(place) : place);
    change =
        sign > 0 ? saturated_sum(change, buffer.bytes) : saturated_difference(change, buffer.bytes);
  }
}

/// Each part that grew or shrank, the largest change first. They add up to the total's change.
inline std::vector<Holder> changed_parts(const ProgramMemory& before, const ProgramMemory& now) {
  const auto change = [&](std::int64_t ProgramMemory::* part) {
    return saturated_difference(now.*part, before.*part);
  };
  ByName<std::int64_t> changes = {{"(arguments)", change(&ProgramMemory::argument_bytes)},
                                  {"(outputs that reuse no argument)",
                                   saturated_difference(change(&ProgramMemory::output_bytes),
                                                        change(&ProgramMemory::aliased_bytes))},
                                  {"(constants)", change(&ProgramMemory::constant_bytes)}};
  const std::int64_t temporaries = change(&ProgramMemory::temporary_bytes);
  if (before.reason || now.reason) {
    changes["(temporaries)"] = temporaries;
  } else {
    add_unmatched_buffers(now, before, 1, changes);
    add_unmatched_buffers(before, now, -1, changes);
    changes["(gaps between temporaries)"] = saturated_difference(
        temporaries, saturated_difference(now.temporary_peak_bytes.value_or(0),
                                          before.temporary_peak_bytes.value_or(0)));
  }
  std::vector<Holder> parts;
  for (const auto& [name, bytes] : changes) {
    if (bytes != 0) parts.push_back({name, bytes});
  }
  std::ranges::stable_sort(parts, std::greater(), [](const Holder& part) {
    return (std::max)(part.bytes, saturated_difference(0, part.bytes));
  });
  return parts;
}

inline PeakChange change_of(Versions<ProgramMemory> program) {
  const auto [before, now] = program;
  if (now == nullptr) {
    return {
        before->name, "", before->total_bytes, {}, no_answer("only the baseline has this program")};
  }
  if (before == nullptr) {
    return {
        now->name,
        "",
        {},
        now->total_bytes,
        no_answer("the baseline has no total for such a program, or has several that it could be")};
  }
  return {now->name,
          "",
          before->total_bytes,
          now->total_bytes,
          saturated_difference(now->total_bytes, before->total_bytes),
          {},
          {},
          changed_parts(*before, *now)};
}

inline void add_program_changes(Report& report, const Report& baseline) {
  report.program_changes.clear();
  if (!report.chosen_allocators.empty()) return;
  const ProgramPairs pairs(baseline, report);
  for (const Versions<ProgramMemory> pair : pairs.all()) {
    if (pair.now != nullptr || !report.is_about_programs)
      report.program_changes.push_back(change_of(pair));
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
