#pragma once

// An error may go on for many lines, among those of other processes. This keeps each process's
// latest error until that process says something else about memory.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/detail/memory/failure/error_draft.hpp"
#include "tfmem/detail/memory/log/line_prefix.hpp"
#include "tfmem/detail/memory/log/writers.hpp"
#include "tfmem/detail/memory/names.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class OpenErrors {
 public:
  /// Takes the name of an error, or a known wording, with the text on either side of it.
  void add(const Statement& statement, const LineWriter& writer, std::string_view before,
           std::string_view after, Framework framework) {
    const bool is_wording = statement.part == ReportPart::exception;
    // A traceback quotes the program, which may name the error to catch it or to test for it.
    if (after.starts_with("\" in ") || after.starts_with("' in ")) return;
    if (!is_wording && before.find("except ") != std::string_view::npos) return;
    auto error = find(writer.process);
    if (!is_wording || error == open_.end() || !continues(error, statement, writer)) {
      latest_ = identity_of(writer.process);
      close(open_.find(latest_));
      if (open_.size() > max_processes) close(open_.begin());
      error = open_.try_emplace(latest_, is_wording ? "" : before).first;
    }
    AllocationFailure& failure = error->second.failure;
    failure.line = writer.line;
    failure.process = writer.process;
    failure.framework = framework;
    if (is_wording) error->second.add_wording(statement, after);
  }

  /// Takes a statement of `process` that `is_error_detail`.
  void add_detail(const Statement& detail, std::string_view process) {
    const auto error = find(process);
    if (error != open_.end()) error->second.add_detail(detail, buffers_left_);
  }

  /// Takes the text of `line` that is not a statement or a record.
  void add_text(std::string_view text, std::string_view line) {
    if (open_.empty()) return;
    const std::string_view process = process_of(line, {});
    // A launcher may tag only the first line of a message.
    const auto latest = open_.find(latest_);
    const bool is_awaited = process.empty() && latest != open_.end() &&
                            latest->second.subject() == ErrorDraft::Subject::unknown;
    const auto error = is_awaited ? latest : find(process);
    if (error == open_.end()) return;
    error->second.add_text(text);
    if (error->second.subject() == ErrorDraft::Subject::other) open_.erase(error);
  }

  /// Ends the process's error if that is known to be about memory. A process with no tag may be
  /// any.
  void close_decided(std::string_view process) {
    if (open_.empty()) return;
    const auto error = process.empty() ? find(process) : open_.find(identity_of(process));
    if (error != open_.end() && error->second.subject() == ErrorDraft::Subject::memory)
      close(error);
  }

  /// The log has ended.
  void close_all() {
    while (!open_.empty()) close(open_.begin());
    std::ranges::sort(finished_, {}, &AllocationFailure::line);
  }

  /// The errors about memory that have ended since the last call.
  std::vector<AllocationFailure> take_finished() { return std::exchange(finished_, {}); }

 private:
  using Errors = ByName<ErrorDraft>;

  /// The process's own error, or else the latest, since the tags may be line numbers.
  Errors::iterator find(std::string_view process) {
    const auto own = open_.find(identity_of(process));
    return own != open_.end() ? own : open_.find(latest_);
  }

  static bool continues(Errors::iterator error, const Statement& wording,
                        const LineWriter& writer) {
    const AllocationFailure& failure = error->second.failure;
    return error->second.continues_with(wording) &&
           (writer.process.empty() || error->first == identity_of(writer.process) ||
            may_count_lines({failure.process, {}, failure.line}, writer));
  }

  void close(Errors::iterator error) {
    if (error == open_.end()) return;
    if (error->second.subject() == ErrorDraft::Subject::memory) {
      finished_.push_back(std::move(error->second.failure));
    }
    open_.erase(error);
  }

  /// By `identity_of` their tags.
  Errors open_;
  /// The key of the error that began last.
  std::string latest_;
  /// Bounds the memory that one log's lists of buffers take.
  std::size_t buffers_left_ = 10'000;
  std::vector<AllocationFailure> finished_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
