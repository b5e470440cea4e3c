#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/files/line_prefix.hpp"
#include "tfmem/detail/files/log_lines.hpp"
#include "tfmem/detail/files/report_draft.hpp"
#include "tfmem/detail/files/report_statement.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Deals a log's statements to the reports that they belong to. Several processes and threads may
/// be writing one each.
class OpenReports {
 public:
  /// `statement` lies in `line`. Call `take` until it fails before adding another.
  TFMEM_NOINLINE void add(const Statement& statement, const LogLine& line) {
    if (may_be_cut(statement, line)) return;
    const auto at = static_cast<std::size_t>(statement.text.data() - line.text.data());
    const std::string_view prefix = line.text.substr(0, at < longest_affix ? at : longest_affix);
    const std::string_view suffix = line.text.substr(at + statement.text.size(), longest_affix);
    Writer writer{process_of(prefix, suffix), thread_of(prefix), line.number};
    if (statement.part != ReportPart::heading && is_line_number(writer)) writer.process = {};
    if (Report* const report = report_for(statement, writer)) {
      if (line.number != report->draft.failure.line && report->is_by(writer))
        report->is_tag_steady = true;
      report->last_line = line.number;
      if (report->draft.failure.mixed) return;
      memory_ -= report->draft.memory();
      report->draft.add(statement, max_memory - memory_ - report->draft.memory());
      memory_ += report->draft.memory();
      has_report_ = has_report_ || (report->state != State::stand_in && !statement.tolerated &&
                                    report->draft.is_credible());
    }
  }

  /// The log has ended.
  void close_all() {
    for (Report& report : reports_) report.close();
  }

  /// Gives a failure whose report is over, if there is one.
  TFMEM_NOINLINE bool take(AllocationFailure& failure) {
    if (reports_.size() > max_reports) reports_.front().close();
    for (auto report = reports_.begin(); report != reports_.end();) {
      if (report->state == State::stand_in && has_report_) {
        report = reports_.erase(report);
      } else if (report->state != State::closed) {
        ++report;
      } else {
        const bool is_credible = finish(*report, failure);
        report = reports_.erase(report);
        if (is_credible) return true;
      }
    }
    return false;
  }

 private:
  static constexpr std::size_t max_reports = 64;
  static constexpr std::size_t max_memory = std::size_t{24} << 20;
  static constexpr std::size_t longest_affix = 512;

  enum class State : std::uint8_t {
    open,
    /// Unfinished when its writer began another. It was cut, or two writers look alike.
    interrupted,
    /// Only the program's exception, which counts if the log has no report.
    stand_in,
    closed,
  };

  struct Writer {
    std::string_view process;
    std::string_view thread;
    std::size_t line;
  };

  struct Report {
    ReportDraft draft;
    std::string thread;
    std::size_t last_line = 0;
    State state = State::open;
    /// Whether it began while another, that looks the same, was unfinished.
    bool interrupts = false;
    /// Whether a second line has borne its writer's tags. Until then they may be a counter or a
    /// clock.
    bool is_tag_steady = false;

    void close() { state = State::closed; }
    [[nodiscard]] bool is_by(const Writer& writer) const {
      return draft.failure.process == writer.process && thread == writer.thread;
    }
    /// Whether this is `last`, or one that it may have been interleaved with.
    [[nodiscard]] bool ends_with(const Report& last) const {
      return this == &last ||
             (state == State::interrupted && is_by({last.draft.failure.process, last.thread, 0}));
    }
    /// The lines inside one message, such as the counters, may have no prefix.
    [[nodiscard]] bool may_be_by(const Writer& writer) const {
      return (writer.process.empty() || draft.failure.process == writer.process) &&
             (writer.thread.empty() || thread.empty() || thread == writer.thread);
    }
  };

  /// Whether the file ends in what may be only the first digits of a size. Counters are aligned on
  /// the right, so the one before shows where a counter should end.
  bool may_be_cut(const Statement& statement, const LogLine& line) {
    constexpr std::size_t narrowest_column = 34;
    const std::string_view text = statement.text;
    const bool is_last = !line.is_whole && &text.back() == &line.text.back();
    if (statement.part == ReportPart::chunk) {
      return is_last && text.find("next", text.find("of size")) == std::string_view::npos;
    }
    if (statement.part < ReportPart::limit || statement.part > ReportPart::largest_free_chunk) {
      return false;
    }
    const std::size_t width = std::exchange(counter_width_, text.size());
    if (statement.part == ReportPart::limit) return is_last;
    return is_last && width >= narrowest_column && text.size() < width;
  }

  /// Whether the tag only counts the lines, and is no rank that happens to equal this one's number.
  bool is_line_number(const Writer& writer) {
    std::uint64_t number = 0;
    Words tag(writer.process);
    return tag.number(number) && tag.rest().empty() && number == writer.line &&
           latest(writer) == nullptr;
  }

  /// Null if the statement adds nothing.
  Report* report_for(const Statement& statement, const Writer& writer) {
    if (statement.part == ReportPart::heading) return &begin_report(writer);
    Report* const current = latest(writer);
    if (statement.part >= ReportPart::closing_request) {
      return report_for_request(statement, writer, current);
    }
    if (current == nullptr) {
      Report* const last = latest(Writer{});
      const bool joins = last != nullptr && !last->is_tag_steady &&
                         last->draft.has(ReportPart::heading) &&
                         last->draft.continues_with(statement);
      return joins ? last : &append(writer, State::open);
    }
    const bool is_at_odds = current->interrupts && current->draft.is_at_odds_with(statement);
    if (current->draft.failure.mixed || (!is_at_odds && current->draft.continues_with(statement)))
      return current;
    if (current->interrupts && !current->draft.lists_whole_pool()) {
      for (Report& report : reports_) {
        if (report.ends_with(*current)) report.draft.failure.mixed = true;
      }
      return current;
    }
    close_with_interrupted(*current);
    Report& next = append(writer, State::open);
    if (statement.part == ReportPart::used) current->draft.pass_limit_to(next.draft);
    return &next;
  }

  /// These lines repeat the request of the report before them, if there is one.
  TFMEM_COLD Report* report_for_request(const Statement& statement, const Writer& writer,
                                        Report* current) {
    if (statement.tolerated) return &append(writer, State::closed);
    if (current != nullptr && current->draft.is_credible()) {
      const ReportDraft& draft = current->draft;
      if (!draft.has(ReportPart::heading) && draft.continues_with(statement)) return current;
      if (statement.part == ReportPart::warning && draft.has(ReportPart::heading)) return nullptr;
    }
    if (statement.part != ReportPart::exception) return &append(writer, State::closed);
    for (const Report& report : reports_) {
      if (report.draft.failure.requested == statement.size) return nullptr;
    }
    return has_report_ ? nullptr : &append(writer, State::stand_in);
  }

  TFMEM_COLD Report& begin_report(const Writer& writer) {
    bool interrupts = false;
    for (Report& report : reports_) {
      if (report.state != State::open) continue;
      const bool is_over = report.draft.has(ReportPart::used) || !report.draft.is_credible();
      if (!report.is_by(writer)) {
        if (report.draft.has(ReportPart::largest_allocation) && !report.interrupts) report.close();
      } else if (is_over || report.draft.failure.mixed || !writer.thread.empty()) {
        // The writers of mixed reports may still be at it.
        interrupts = report.draft.failure.mixed;
        close_with_interrupted(report);
      } else {
        interrupts = true;
        report.state = State::interrupted;
      }
    }
    Report& added = append(writer, State::open);
    added.interrupts = interrupts;
    return added;
  }

  void close_with_interrupted(const Report& last) {
    for (Report& report : reports_) {
      if (report.ends_with(last)) report.close();
    }
  }

  /// The open report that `writer` added to last.
  Report* latest(const Writer& writer) {
    Report* found = nullptr;
    for (Report& report : reports_) {
      if (report.state == State::open && report.may_be_by(writer) &&
          (found == nullptr || report.last_line >= found->last_line)) {
        found = &report;
      }
    }
    return found;
  }

  TFMEM_COLD Report& append(const Writer& writer, State state) {
    Report& report = reports_.emplace_back();
    report.state = state;
    report.draft.failure.line = writer.line;
    append_text(report.draft.failure.process, writer.process);
    append_text(report.thread, writer.thread);
    return report;
  }

  TFMEM_COLD bool finish(Report& report, AllocationFailure& failure) {
    memory_ -= report.draft.memory();
    if (!report.draft.is_credible()) return false;
    report.draft.finish();
    failure = std::move(report.draft.failure);
    return true;
  }

  std::list<Report> reports_;
  std::size_t memory_ = 0;
  std::size_t counter_width_ = 0;
  bool has_report_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
