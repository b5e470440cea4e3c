#pragma once

// Puts out-of-memory reports together from their statements. Any line of a report may be missing,
// and the lines of several reports may alternate.

#include <cstddef>
#include <deque>
#include <list>
#include <string>
#include <utility>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/detail/memory/failure/open_reports.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class ReportAssembler {
 public:
  /// Takes any statement up to `ReportPart::remark`. Gives the report that has it, or
  /// null. That stays valid until the next call.
  ReportDraft* add(const Statement& statement, const LineWriter& writer) {
    OpenReport* const report = statement.part == ReportPart::heading
                                   ? &report_for_heading(writer)
                                   : report_for_body(statement, writer);
    if (report == nullptr) return nullptr;
    if (report->tags == TagMeaning::unknown && report->last_line != 0 &&
        report->last_line != writer.line && report->is_by(writer)) {
      report->tags = TagMeaning::process;
    }
    report->last_tag = writer.process;
    report->last_line = writer.line;
    reports_.make_newest(*report);
    add_to(report->draft, statement);
    make_room();
    return &report->draft;
  }

  /// A report that lacks its heading takes the request from the next line that repeats it. Gives
  /// that report, or null if there is none.
  const ReportDraft* add_request(const Statement& statement, const LineWriter& writer) {
    OpenReport* const report = current_report(writer);
    if (report == nullptr) return nullptr;
    ReportDraft& draft = report->draft;
    if (!draft.is_from_allocator() || draft.has(ReportPart::heading) || draft.is_garbled() ||
        !draft.continues_with(statement)) {
      return nullptr;
    }
    add_to(draft, statement);
    return &draft;
  }

  /// The log has ended.
  void close_all() {
    while (reports_.size() != 0) close(reports_.oldest());
  }

  /// The failures whose reports are over.
  std::deque<AllocationFailure>& finished() { return finished_; }

 private:
  /// Each process may have several devices, and so several reports.
  static constexpr std::size_t max_reports = 2 * max_processes;
  /// For the chunks of all open reports together.
  static constexpr std::size_t max_memory = std::size_t{24} << 20;

  /// The report that a line of `writer` continues, or null.
  OpenReport* current_report(const LineWriter& writer) {
    OpenReport* const numbered = numbered_report(writer);
    return numbered != nullptr ? numbered : reports_.likely_by(writer);
  }

  /// The newest report, if its tags are line numbers and `writer`'s follows from them.
  OpenReport* numbered_report(const LineWriter& writer) {
    OpenReport* const last = reports_.newest();
    const bool counts =
        last != nullptr && last->tags == TagMeaning::counter && last->may_be_numbered_like(writer);
    return counts ? last : nullptr;
  }

  OpenReport& report_for_heading(const LineWriter& writer) {
    // In a log whose lines are in reverse, a report ends with its heading.
    OpenReport* const last_own = current_report(writer);
    if (last_own != nullptr && last_own->draft.is_reversed() &&
        !last_own->draft.has(ReportPart::heading)) {
      last_own->draft.failure.line = writer.line;
      return *last_own;
    }
    OpenReport* before = numbered_report(writer);
    if (before == nullptr) before = reports_.by(writer);
    if (before == nullptr) {
      // Close the report before, so that a long series of them is not held until the log ends.
      OpenReport* const last = reports_.newest();
      if (last != nullptr && last->draft.is_complete() && !last->may_be_mixed) close(*last);
      return open(writer);
    }
    ReportDraft& draft = before->draft;
    const bool is_unfinished = draft.is_from_allocator() && !draft.has(ReportPart::used) &&
                               !draft.is_garbled() && writer.thread.empty();
    const bool may_be_mixed = is_unfinished || draft.failure.mixed;
    std::list<ReportDraft> interrupted;
    if (is_unfinished) {
      interrupted.swap(before->interrupted);
      interrupted.push_back(std::exchange(draft, {}));
      ++interrupted_;
    }
    close(*before);
    OpenReport& report = open(writer);
    report.interrupted.swap(interrupted);
    report.may_be_mixed = may_be_mixed;
    return report;
  }

  OpenReport* report_for_body(const Statement& statement, const LineWriter& writer) {
    OpenReport* report = current_report(writer);
    // It may be the rest of a report that was closed to make room.
    if (report == nullptr && has_overflowed_) return nullptr;
    if (report == nullptr) report = report_with_other_tag(statement, writer);
    if (report == nullptr) report = &open(writer);
    report->order.add(statement);
    if (ends(*report, statement)) begin_next_draft(*report, statement, writer);
    return report;
  }

  /// The newest report, if `statement` goes on with it although its tag is new.
  OpenReport* report_with_other_tag(const Statement& statement, const LineWriter& writer) {
    OpenReport* const last = reports_.newest();
    if (last == nullptr || last->tags == TagMeaning::process) return nullptr;
    const bool follows_heading =
        last->draft.has(ReportPart::heading) && last->draft.continues_with(statement);
    const bool is_next_line =
        last->may_be_numbered_like(writer) &&
        last->order.direction_to(statement) != StatementOrder::Direction::unknown;
    if (!follows_heading && !is_next_line) return nullptr;
    if (std::exchange(last->tags, TagMeaning::counter) != TagMeaning::counter) {
      // The tag named no process, so an error under any tag may repeat this report.
      last->draft.failure.process.clear();
      last->draft.is_known_to_errors = false;
    }
    return last;
  }

  /// Whether `statement` belongs to a later report. Where that cannot be told, this marks the
  /// report as garbled, which then takes any statement.
  static bool ends(OpenReport& report, const Statement& statement) {
    ReportDraft& draft = report.draft;
    const bool has_heading = draft.has(ReportPart::heading);
    if (!has_heading && report.order.is_reversed()) draft.note_reversed();
    if (draft.is_garbled()) return has_heading && draft.is_reversed();
    const bool is_foreign = report.may_be_mixed && draft.contradicts_heading(statement);
    if (!is_foreign && draft.continues_with(statement)) return false;
    const bool is_out_of_order =
        !has_heading && draft.is_from_allocator() && !draft.has(statement.part);
    if (!is_out_of_order && (!report.may_be_mixed || draft.lists_whole_pool())) return true;
    draft.failure.mixed = true;
    for (ReportDraft& earlier : report.interrupted) earlier.failure.mixed = true;
    return false;
  }

  void begin_next_draft(OpenReport& report, const Statement& statement, const LineWriter& writer) {
    ReportDraft next = draft_by(writer);
    if (statement.part == ReportPart::used) report.draft.pass_limit_to(next);
    finish_drafts(report);
    if (report.tags == TagMeaning::counter) next.failure.process.clear();
    report.draft = std::move(next);
    report.may_be_mixed = false;
  }

  static ReportDraft draft_by(const LineWriter& writer) {
    ReportDraft draft;
    draft.failure.line = writer.line;
    draft.failure.process = writer.process;
    return draft;
  }

  OpenReport& open(const LineWriter& writer) {
    if (OpenReport* const before = reports_.by(writer)) close(*before);
    OpenReport& report = reports_.open(writer);
    report.draft = draft_by(writer);
    return report;
  }

  void add_to(ReportDraft& draft, const Statement& statement) {
    memory_ -= draft.memory();
    draft.add(statement, max_memory - memory_ - draft.memory());
    memory_ += draft.memory();
  }

  /// Past `max_reports`, closes the report that has waited longest.
  void make_room() {
    if (reports_.size() + interrupted_ <= max_reports) return;
    OpenReport& oldest = reports_.oldest();
    if (!oldest.interrupted.empty()) return finish_first_interrupted(oldest);
    if (oldest.draft.is_from_allocator() && !oldest.draft.is_complete()) {
      has_overflowed_ = true;
      oldest.draft.failure.flaw = "more than " + std::to_string(max_reports) +
                                  " reports are unfinished at once; split the log by process";
    }
    close(oldest);
  }

  void close(OpenReport& report) {
    finish_drafts(report);
    reports_.erase(report);
  }

  void finish_drafts(OpenReport& report) {
    while (!report.interrupted.empty()) finish_first_interrupted(report);
    finish(report.draft);
  }

  void finish_first_interrupted(OpenReport& report) {
    finish(report.interrupted.front());
    report.interrupted.pop_front();
    --interrupted_;
  }

  void finish(ReportDraft& draft) {
    memory_ -= draft.memory();
    if (!draft.is_from_allocator()) return;
    draft.finish();
    finished_.push_back(std::move(draft.failure));
  }

  OpenReports reports_;
  /// The number of drafts in all the lists of interrupted ones.
  std::size_t interrupted_ = 0;
  std::size_t memory_ = 0;
  bool has_overflowed_ = false;
  std::deque<AllocationFailure> finished_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
