#pragma once

// One failure shows in a log several times: in the allocator's report, and then as an error at each
// level of the program that passes it on. This tells an error that repeats a failure from one that
// is a new failure.

#include <algorithm>
#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/detail/memory/failure/cause.hpp"
#include "tfmem/detail/memory/failure/wordings.hpp"
#include "tfmem/detail/memory/log/line_prefix.hpp"
#include "tfmem/detail/memory/log/writers.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Whether the different tags of two failures, such as `7: ` and `9: `, may be line numbers and not
/// ranks.
inline bool may_be_numbered(const AllocationFailure& left, const AllocationFailure& right) {
  return may_count_lines({left.process, {}, left.line}, {right.process, {}, right.line});
}

class ProgramErrors {
 public:
  /// Takes a failure that the allocator has reported, so that errors may repeat it.
  void note_report(const AllocationFailure& failure) {
    Known report{.failure = {.operation = failure.operation,
                             .requested = failure.requested,
                             .dump = {.allocator_name = failure.dump.allocator_name},
                             .line = failure.line,
                             .process = failure.process},
                 .is_reported = true};
    // Standard output and standard error are often saved out of order.
    if (unreported_ != 0 && has_size(failure)) {
      unreported_ -= std::erase_if(known_, [&](const Known& error) {
        const bool is_same = !error.is_reported && is_same_request(error.failure, failure) &&
                             may_share_process(error.failure, report);
        if (is_same) add_details(report.failure, error.failure);
        return is_same;
      });
    }
    keep(std::move(report));
  }

  /// Whether a report has come for the request in this warning of an allocator.
  [[nodiscard]] bool is_reported(const AllocationFailure& warning) const {
    const AllocationFailure request{
        .requested = warning.requested, .line = warning.line, .process = warning.process};
    return std::any_of(known_.rbegin(), known_.rend(), [&](const Known& known) {
      return known.is_reported && is_same_request(request, known.failure) &&
             may_share_process(request, known);
    });
  }

  /// Keeps `error` as a new failure, or adds what it says to the one that it repeats. Requires
  /// that it has a `message`.
  void add(AllocationFailure error) {
    Known* const known = find_repeated(error);
    if (known == nullptr) {
      if (has_forgotten_report_) {
        error.flaw = "the log has more than " + std::to_string(max_known) +
                     " failures, so this error may only repeat one of them; split the log";
      }
      ++unreported_;
      return keep({std::move(error)});
    }
    AllocationFailure& failure = known->failure;
    add_details(failure, error);
    if (known->is_reported && failure.line == error.line) return;
    if (failure.message.size() < error.message.size()) failure.message = error.message;
    if (failure.operation.empty()) failure.operation = error.operation;
    if (failure.dump.allocator_name.empty()) failure.dump = error.dump;
    for (const auto figure : {&AllocationFailure::requested, &AllocationFailure::limit,
                              &AllocationFailure::free, &AllocationFailure::largest_free_chunk}) {
      improve_figure(failure.*figure, error.*figure);
    }
  }

  /// Adds to a finished report what the errors that repeated it have said.
  void add_details_to(AllocationFailure& report) const {
    const auto earlier = std::find_if(known_.rbegin(), known_.rend(), [&](const Known& known) {
      return known.is_reported && known.failure.line < report.line;
    });
    std::for_each(known_.rbegin(), earlier, [&](const Known& known) {
      if (known.failure.line == report.line && is_same_request(known.failure, report)) {
        add_details(report, known.failure);
        if (report.operation.empty()) report.operation = known.failure.operation;
      }
    });
  }

  /// The log has ended.
  void close_all() {
    while (!known_.empty()) forget_oldest();
  }

  /// The errors that have turned out to be failures of their own.
  std::deque<AllocationFailure>& finished() { return finished_; }

  /// Whether two lines of one process may speak of the same request.
  static bool is_same_request(const AllocationFailure& left, const AllocationFailure& right) {
    return has_size(left) && has_size(right) &&
           rounded_range_of(left.requested).overlaps(rounded_range_of(right.requested)) &&
           may_be_same_name(left.dump.allocator_name, right.dump.allocator_name);
  }

 private:
  static constexpr std::size_t max_known = 2 * max_processes;

  struct Known {
    /// Its `message` is the longest of the errors that have repeated it.
    AllocationFailure failure;
    /// Whether an allocator reported it. Otherwise only errors show it.
    bool is_reported = false;
  };

  static bool has_size(const AllocationFailure& failure) { return is_known(failure.requested); }

  /// Either name may be missing, or cut at the end of its line.
  static bool may_be_same_name(std::string_view left, std::string_view right) {
    return left.starts_with(right) || right.starts_with(left);
  }

  /// Each level adds words of its own before or after those of the level below.
  static bool is_same_text(std::string_view left, std::string_view right) {
    return left.find(right) != std::string_view::npos || right.find(left) != std::string_view::npos;
  }

  /// Whether nothing in their tags says that two processes wrote them. Ranks that write one after
  /// the other look like line numbers, but they write the same words.
  static bool may_share_process(const AllocationFailure& error, const Known& known) {
    const AllocationFailure& failure = known.failure;
    return error.process.empty() || failure.process.empty() ||
           identity_of(error.process) == identity_of(failure.process) ||
           (may_be_numbered(failure, error) &&
            (known.is_reported || failure.message != error.message));
  }

  /// Whether `error`, which gives no size, is what a program says when an allocator has refused it.
  static bool follows_from(const AllocationFailure& error, const AllocationFailure& report) {
    // Only an operation says this, and then the report has its name.
    if (is_same_text(error.message, "failed to allocate memory")) return !report.operation.empty();
    // Another wording has lost its size if its line was wrapped.
    return std::ranges::any_of(wording::rows, [&](const Wording& row) {
      return row.part == ReportPart::exception &&
             is_same_text(error.message, row.pattern.opening());
    });
  }

  /// Whether they agree on which memory ran out, and on its state. A TPU's error always names its
  /// memory, so it never agrees with one that names none.
  static bool may_be_same_state(const AllocationFailure& left, const AllocationFailure& right) {
    const auto [lower, higher] = std::minmax(left.memory, right.memory);
    return (lower == higher || (lower == MemoryKind::unknown && !is_on_tpu(higher))) &&
           range_of(left.free).overlaps(range_of(right.free)) &&
           range_of(left.limit).overlaps(range_of(right.limit));
  }

  /// Requires `may_share_process`.
  static bool repeats(const AllocationFailure& error, const Known& known) {
    const AllocationFailure& failure = known.failure;
    if (!may_be_same_state(error, failure)) return false;
    if (has_size(error) && has_size(failure)) return is_same_request(error, failure);
    if (known.is_reported && failure.line == error.line) return true;
    if (!may_be_same_name(error.operation, failure.operation)) return false;
    if (!failure.message.empty()) return is_same_text(error.message, failure.message);
    return !has_size(error) && follows_from(error, failure);
  }

  /// Looks among the latest failures of the error's own process. Null if it repeats none.
  Known* find_repeated(const AllocationFailure& error) {
    std::size_t left = 256;
    for (auto known = known_.rbegin(); known != known_.rend() && left != 0; ++known) {
      if (!may_share_process(error, *known)) continue;
      if (repeats(error, *known)) return &*known;
      --left;
    }
    return nullptr;
  }

  void keep(Known known) {
    if (known_.size() == max_known) forget_oldest();
    known_.push_back(std::move(known));
  }

  void forget_oldest() {
    if (!known_.front().is_reported) {
      finished_.push_back(std::move(known_.front().failure));
      --unreported_;
    } else {
      has_forgotten_report_ = true;
    }
    known_.pop_front();
  }

  /// The latest failures, oldest first.
  std::deque<Known> known_;
  /// How many of them only errors show.
  std::size_t unreported_ = 0;
  bool has_forgotten_report_ = false;
  std::deque<AllocationFailure> finished_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
