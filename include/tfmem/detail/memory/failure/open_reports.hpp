#pragma once

// Thousands of ranks may run out of memory at once, and write their reports into one log line by
// line. This holds each writer's unfinished report, and finds it again without a search.

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <list>
#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/detail/memory/failure/report_draft.hpp"
#include "tfmem/detail/memory/failure/report_order.hpp"
#include "tfmem/detail/memory/log/line_prefix.hpp"
#include "tfmem/detail/memory/log/writers.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// What the tags on a report's lines have turned out to be.
enum class TagKind : std::uint8_t {
  /// The report has only one line so far.
  unknown,
  /// A second line had the same tag, which thus names a process.
  steady,
  /// Its lines have different tags, such as a counter's or a clock's.
  changing,
};

struct OpenReport {
  /// The `identity_of` its writer's tag.
  std::string process;
  std::string thread;
  ReportDraft draft{};
  /// Reports that were unfinished when what looks like the same writer began another. They were
  /// cut, or else several writers look alike.
  std::list<ReportDraft> interrupted{};
  /// Whether another writer that looks the same may still be at work.
  bool has_rival = false;
  StatementOrder order{};
  TagKind tags = TagKind::unknown;
  /// The tag and the number of the line that was added last.
  std::string last_tag{};
  std::size_t last_line = 0;

  [[nodiscard]] bool is_by(const LineWriter& writer) const {
    return process == identity_of(writer.process) && thread == writer.thread;
  }

  /// The later lines of one message, such as the counters, may have no prefix.
  [[nodiscard]] bool may_be_by(const LineWriter& writer) const {
    return (writer.process.empty() || process == identity_of(writer.process)) &&
           (writer.thread.empty() || thread.empty() || thread == writer.thread);
  }

  /// Whether `writer`'s tag may be the next value of a counter on this report's lines.
  [[nodiscard]] bool counts_on_to(const LineWriter& writer) const {
    return tags != TagKind::steady && may_count_lines({last_tag, {}, last_line}, writer);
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

  /// Null unless there is a report with just these tags.
  OpenReport* by(const LineWriter& writer) {
    const auto found = places_.find({identity_of(writer.process), writer.thread});
    return found != places_.end() ? &*found->second : nullptr;
  }

  /// The report that `writer` most likely goes on with; possibly null.
  OpenReport* likely_by(const LineWriter& writer) {
    if (!reports_.empty() && reports_.back().may_be_by(writer)) return &reports_.back();
    if (!writer.thread.empty()) {
      OpenReport* const own = by(writer);
      return own != nullptr ? own : by({writer.process, {}});
    }
    const std::string_view process = identity_of(writer.process);
    OpenReport* latest = nullptr;
    for (auto at = places_.lower_bound({process, {}});
         at != places_.end() && at->first.first == process; ++at) {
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
  /// A process and a thread. It borrows from the report.
  using Key = std::pair<std::string_view, std::string_view>;

  static Key key_of(const OpenReport& report) { return {report.process, report.thread}; }

  /// In the order of their last lines.
  std::list<OpenReport> reports_;
  std::map<Key, std::list<OpenReport>::iterator> places_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
