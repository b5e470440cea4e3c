#pragma once

// Thousands of processes may run out of memory at once, and write their reports into one log, a
// line at a time. This keeps each writer's unfinished report, and finds it from the prefix of a
// line.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <list>
#include <map>
#include <string>
#include <string_view>

#include "tfmem/detail/memory/failure/report_draft.hpp"
#include "tfmem/detail/memory/failure/report_order.hpp"
#include "tfmem/detail/memory/log/line_prefix.hpp"
#include "tfmem/detail/memory/log/writers.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// What the tags before a report's lines stand for. `7: ` may be a rank or a line number.
enum class TagMeaning : std::uint8_t {
  /// The report has only one line so far.
  unknown,
  /// A second line had the same tag.
  process,
  /// The tag differs from line to line, as a line number or a time does.
  counter,
};

/// A report to which more lines may come.
struct OpenReport {
  /// The `identity_of` its writer's tag.
  std::string process;
  std::string thread;
  ReportDraft draft{};
  /// Earlier reports with the same tags, which were unfinished when this one began. Either they
  /// were cut short, or several writers have these tags.
  std::list<ReportDraft> interrupted{};
  /// Whether another writer with the same tags may still be writing.
  bool may_be_mixed = false;
  StatementOrder order{};
  TagMeaning tags = TagMeaning::unknown;
  /// The tag and the number of the line that was added last.
  std::string last_tag{};
  std::size_t last_line = 0;

  [[nodiscard]] bool is_by(const LineWriter& writer) const {
    return process == identity_of(writer.process) && thread == writer.thread;
  }

  /// Like `is_by`, but a missing tag matches any. The later lines of one message, such as the
  /// counters, often have no prefix.
  [[nodiscard]] bool may_be_by(const LineWriter& writer) const {
    return (writer.process.empty() || process == identity_of(writer.process)) &&
           (writer.thread.empty() || thread.empty() || thread == writer.thread);
  }

  /// Whether this report's tags may be line numbers, of which `writer`'s is a later one.
  [[nodiscard]] bool may_be_numbered_like(const LineWriter& writer) const {
    return tags != TagMeaning::process && may_count_lines({last_tag, {}, last_line}, writer);
  }
};

/// At most one report for each process and thread.
class OpenReports {
 public:
  [[nodiscard]] std::size_t size() const { return reports_.size(); }

  /// The one that was added to last. Null if there is none.
  OpenReport* newest() { return reports_.empty() ? nullptr : &reports_.back(); }
  /// The one that has waited longest. Requires one.
  OpenReport& oldest() { return reports_.front(); }

  /// The report with exactly this process and thread, or null.
  OpenReport* by(const LineWriter& writer) {
    const auto found = places_.find({identity_of(writer.process), writer.thread});
    return found != places_.end() ? &*found->second : nullptr;
  }

  /// The report that a line of `writer` most likely continues, or null. A line that names no thread
  /// continues its process's latest report.
  OpenReport* likely_by(const LineWriter& writer) {
    if (!reports_.empty() && reports_.back().may_be_by(writer)) return &reports_.back();
    if (!writer.thread.empty()) {
      OpenReport* const own = by(writer);
      return own != nullptr ? own : by({writer.process, {}});
    }
    const std::string_view process = identity_of(writer.process);
    OpenReport* latest = nullptr;
    for (auto at = places_.lower_bound({process, {}});
         at != places_.end() && at->first.process == process; ++at) {
      if (latest == nullptr || at->second->last_line >= latest->last_line) latest = &*at->second;
    }
    return latest;
  }

  /// Requires that `by(writer)` is null.
  OpenReport& open(const LineWriter& writer) {
    OpenReport& report = reports_.emplace_back(
        OpenReport{std::string(identity_of(writer.process)), std::string(writer.thread)});
    places_.emplace(key_of(report), std::prev(reports_.end()));
    return report;
  }

  void make_newest(const OpenReport& report) {
    if (&report != &reports_.back()) {
      reports_.splice(reports_.end(), reports_, places_.find(key_of(report))->second);
    }
  }

  void erase(const OpenReport& report) { reports_.erase(places_.extract(key_of(report)).mapped()); }

 private:
  /// It borrows from the report.
  struct Key {
    std::string_view process;
    std::string_view thread;

    auto operator<=>(const Key&) const = default;
  };

  static Key key_of(const OpenReport& report) { return {report.process, report.thread}; }

  /// In the order of their last lines.
  std::list<OpenReport> reports_;
  std::map<Key, std::list<OpenReport>::iterator> places_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
