#pragma once

// Finds the failures in the text of a log: the allocators' reports, their warnings, and the errors
// that the program gets.

#include <algorithm>
#include <cstddef>
#include <deque>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/detail/memory/failure/cut_numbers.hpp"
#include "tfmem/detail/memory/failure/open_errors.hpp"
#include "tfmem/detail/memory/failure/program_errors.hpp"
#include "tfmem/detail/memory/failure/report_assembler.hpp"
#include "tfmem/detail/memory/failure/report_statement.hpp"
#include "tfmem/detail/memory/log/lines.hpp"
#include "tfmem/detail/memory/names.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class FailureFinder {
 public:
  /// Reads `text`, which lies in `line`, up to the end of its first statement, and leaves there
  /// what follows. Gives false once it has read all of it. Call `take` until it is empty between
  /// two calls.
  bool read(std::string_view& text, const LogLine& line) {
    const std::string_view all = text;
    if (all.data() == line.text.data()) check_for_wrapping(all);
    const bool has_statement = next_statement(text, statement_);
    const std::string_view before =
        has_statement ? std::string_view(all.data(), statement_.text.data()) : all;
    const bool is_detail = has_statement && is_error_detail(statement_.part);
    const bool is_wording = has_statement && statement_.part == ReportPart::exception;
    // An error that is still undecided sees each line once, with any details in their place.
    if (!std::exchange(follows_detail_, is_detail) && !is_wording) {
      open_errors_.add_text(is_detail ? all.substr(0, before.size() + longest_affix) : before,
                            line.text);
    }
    if (has_statement && !cut_check_.may_be_cut(statement_, line)) add_statement(before, line);
    return has_statement;
  }

  /// The log has ended.
  void close_all() {
    open_errors_.close_all();
    add_finished_errors();
    release_all_warnings();
    ends_in_number_ = nullptr;
    reports_.close_all();
    collect();
    errors_.close_all();
    collect();
    std::ranges::sort(finished_, {}, &AllocationFailure::line);
  }

  /// The next failure that is complete, if there is one.
  std::optional<AllocationFailure> take() {
    collect();
    if (finished_.empty()) return std::nullopt;
    AllocationFailure failure = std::move(finished_.front());
    finished_.pop_front();
    const MemoryKind memory = memory_of(failure.dump.allocator_name);
    if (memory != MemoryKind::unknown) failure.memory = memory;
    if (is_beyond_base_limit(failure)) failure.limit = base_limit_;
    return failure;
  }

 private:
  /// How much of a line is examined on either side of a statement.
  static constexpr std::size_t longest_affix = 512;

  /// Whether the compiler's limit explains a failure that gives no limit of its own. The compiler
  /// may count only four fifths of the device, so a request must exceed it by more than that.
  [[nodiscard]] bool is_beyond_base_limit(const AllocationFailure& failure) const {
    return !failure.tolerated && failure.memory == MemoryKind::device &&
           !is_known(limit_of(failure)) && base_limit_.bytes > 0 &&
           range_of(failure.requested).least / 5 > base_limit_.bytes / 4;
  }

  void add_statement(std::string_view before, const LogLine& line) {
    const auto at = static_cast<std::size_t>(statement_.text.data() - line.text.data());
    const std::string_view prefix = line.text.substr(0, (std::min)(at, longest_affix));
    const std::string_view suffix = line.text.substr(at + statement_.text.size(), longest_affix);
    const LineWriter writer{process_of(prefix, suffix), thread_of(prefix), line.number};
    const ReportPart part = statement_.part;
    if (is_error_detail(part)) return open_errors_.add_detail(statement_, writer.process);
    if (part == ReportPart::heading || part >= ReportPart::closing_request) {
      guess_framework(line.text.substr(at - (std::min)(at, longest_affix / 2), longest_affix));
    }
    const bool is_error = part == ReportPart::exception || part == ReportPart::exhausted;
    if (is_error) {
      open_errors_.add(statement_, writer, before, suffix, framework_);
    } else {
      open_errors_.close_decided(writer.process);
    }
    add_finished_errors();
    if (part == ReportPart::exhausted) return;
    if (part >= ReportPart::closing_request) return add_request(writer);
    release_warning(writer.process);
    ends_in_number_ = nullptr;
    prefix_size_ = at;
    ReportDraft* const report = reports_.add(statement_, writer);
    if (report == nullptr) return;
    if (line.is_rejoined) report->note_rejoined();
    // JAX names its programs `jit_...`. Any other requester is one of TensorFlow's operations.
    if (statement_.operation.starts_with("jit_")) {
      report->failure.framework = framework_ = Framework::jax;
    } else if (part == ReportPart::heading) {
      report->failure.framework = statement_.operation.empty() ? framework_ : Framework::tensorflow;
    }
    if (part == ReportPart::heading ||
        (!report->is_known_to_errors && report->is_from_allocator())) {
      report->is_known_to_errors = true;
      errors_.note_report(report->failure);
    }
    const bool ends_line = suffix.empty() || suffix == "\r";
    if (ends_line && is_digit(statement_.text.back())) ends_in_number_ = report;
  }

  /// A log is nearly always one framework's, so a line with no clue leaves the guess as it is.
  void guess_framework(std::string_view text) {
    const Framework named = framework_of(text);
    if (named != Framework::unknown) framework_ = named;
  }

  /// Takes one of the lines that give a request and nothing of the pool.
  void add_request(const LineWriter& writer) {
    AllocationFailure failure{.operation = std::string(statement_.operation),
                              .requested = statement_.size,
                              .limit = statement_.limit,
                              .dump = {.allocator_name = std::string(statement_.allocator)},
                              .tolerated = statement_.meaning.tolerated,
                              .line = writer.line,
                              .process = std::string(writer.process),
                              .memory = statement_.meaning.memory,
                              .request = statement_.meaning.request,
                              .framework = framework_};
    if (statement_.part == ReportPart::notice) {
      if (failure.request == RequestKind::arguments && failure.limit.bytes > base_limit_.bytes) {
        base_limit_ = failure.limit;
      }
      failure.tolerated = true;
      return finished_.push_back(std::move(failure));
    }
    if (failure.tolerated) {
      release_warning(writer.process);
      if (warnings_.size() > max_processes) release_all_warnings();
      warnings_.emplace(identity_of(writer.process), std::move(failure));
      return;
    }
    const ReportDraft* const report = reports_.add_request(statement_, writer);
    if (report != nullptr) errors_.note_report(report->failure);
    if (statement_.part == ReportPart::exception) return;
    if (report == nullptr && !errors_.is_reported(failure)) {
      errors_.note_report(failure);
      finished_.push_back(std::move(failure));
    }
  }

  /// Passes on the errors that have ended. One for the request of a warning replaces that warning.
  void add_finished_errors() {
    for (AllocationFailure& error : open_errors_.take_finished()) {
      auto warning = warnings_.find(identity_of(error.process));
      if (warning == warnings_.end()) {
        warning = std::ranges::find_if(
            warnings_, [&](const auto& other) { return may_be_numbered(other.second, error); });
      }
      if (warning != warnings_.end() && ProgramErrors::is_same_request(error, warning->second)) {
        error.dump = std::move(warnings_.extract(warning).mapped().dump);
      }
      errors_.add(std::move(error));
    }
  }

  /// No error has followed the process's last warning, so that stays a warning.
  void release_warning(std::string_view process) {
    const auto warning = warnings_.find(identity_of(process));
    if (warning != warnings_.end())
      finished_.push_back(std::move(warnings_.extract(warning).mapped()));
  }

  void release_all_warnings() {
    for (auto& [process, warning] : std::exchange(warnings_, {}))
      finished_.push_back(std::move(warning));
  }

  void check_for_wrapping(std::string_view line) {
    ReportDraft* const report = std::exchange(ends_in_number_, nullptr);
    if (report != nullptr && continues_number(line, prefix_size_)) report->note_wrapped();
  }

  /// Gathers the reports and errors that are complete in `finished_`.
  void collect() {
    for (auto& reports = reports_.finished(); !reports.empty(); reports.pop_front()) {
      open_errors_.close_decided(reports.front().process);
      add_finished_errors();
      errors_.add_details_to(reports.front());
      finished_.push_back(std::move(reports.front()));
    }
    for (auto& errors = errors_.finished(); !errors.empty(); errors.pop_front()) {
      finished_.push_back(std::move(errors.front()));
    }
  }

  Statement statement_;
  Framework framework_ = Framework::unknown;
  /// The largest limit that the compiler's warnings about a program's arguments have given.
  Figure base_limit_;
  bool follows_detail_ = false;
  ReportAssembler reports_;
  OpenErrors open_errors_;
  ProgramErrors errors_;
  /// Each process's last warning waits, since an error for the same request may follow it.
  ByName<AllocationFailure> warnings_;
  /// The report whose statement ended the line before with a digit; otherwise null.
  ReportDraft* ends_in_number_ = nullptr;
  /// Where that statement began in its line.
  std::size_t prefix_size_ = 0;
  CutNumberCheck cut_check_;
  std::deque<AllocationFailure> finished_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
