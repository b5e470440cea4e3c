#pragma once

// One failure shows in a log several times: in the allocator's report, and then as an error at each
// level of the program that passes it on. This tells an error that repeats a failure from one that
// is a new failure. Where it is in doubt, the error is new.

#include <algorithm>
#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/detail/analysis/failures.hpp"
#include "tfmem/detail/analysis/log_writers.hpp"
#include "tfmem/detail/files/line_prefix.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// What operations say when an allocator has refused them, if they give no size.
inline constexpr std::string_view refusal_wordings[] = {
    "failed to allocate memory", "OOM when allocating tensor", "Dst tensor is not initialized",
    "Out of memory while trying to allocate"};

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
        return !error.is_reported && has_size(error.failure) && repeats(error.failure, report);
      });
    }
    keep(std::move(report));
  }

  /// Whether a report of the same request has come. Requires a size.
  [[nodiscard]] bool is_reported(const AllocationFailure& failure) const {
    return std::any_of(known_.rbegin(), known_.rend(), [&](const Known& known) {
      return known.is_reported && has_size(known.failure) && repeats(failure, known);
    });
  }

  /// `error` has a `message`.
  void add(AllocationFailure error) {
    const auto known = std::find_if(known_.rbegin(), known_.rend(),
                                    [&](const Known& other) { return repeats(error, other); });
    if (known == known_.rend()) {
      ++unreported_;
      return keep({std::move(error)});
    }
    AllocationFailure& failure = known->failure;
    if (known->is_reported && failure.line == error.line) return;
    if (failure.message.size() < error.message.size()) failure.message = error.message;
    if (failure.operation.empty()) failure.operation = error.operation;
    if (failure.dump.allocator_name.empty()) failure.dump = error.dump;
    if (failure.requested.precision < error.requested.precision)
      failure.requested = error.requested;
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

  /// Whether nothing in their tags says that two processes wrote them.
  static bool may_share_process(const AllocationFailure& left, const AllocationFailure& right) {
    return left.process.empty() || right.process.empty() ||
           identity_of(left.process) == identity_of(right.process);
  }

 private:
  static constexpr std::size_t max_known = 2 * max_processes;

  struct Known {
    /// Its `message` is the longest of the errors that have repeated it.
    AllocationFailure failure;
    /// Otherwise only errors show it.
    bool is_reported = false;
  };

  static bool has_size(const AllocationFailure& failure) {
    return failure.requested.precision != Precision::unknown;
  }

  /// Either name may be missing, or cut at the end of its line.
  static bool may_be_same_name(std::string_view left, std::string_view right) {
    return left.starts_with(right) || right.starts_with(left);
  }

  /// Each level adds words of its own before or after those of the level below.
  static bool is_same_text(std::string_view left, std::string_view right) {
    return left.find(right) != std::string_view::npos || right.find(left) != std::string_view::npos;
  }

  static bool repeats(const AllocationFailure& error, const Known& known) {
    const AllocationFailure& failure = known.failure;
    const bool have_sizes = has_size(error) && has_size(failure);
    if (have_sizes && !is_same_request(error, failure)) return false;
    if (!may_share_process(error, failure) &&
        !(known.is_reported &&
          may_count_lines({failure.process, {}, failure.line}, {error.process, {}, error.line}))) {
      return false;
    }
    if (have_sizes || (known.is_reported && failure.line == error.line)) return true;
    if (!may_be_same_name(error.operation, failure.operation)) return false;
    if (!failure.message.empty()) return is_same_text(error.message, failure.message);
    return !has_size(error) && std::ranges::any_of(refusal_wordings, [&](std::string_view wording) {
      return is_same_text(error.message, wording);
    });
  }

  void keep(Known known) {
    if (known_.size() == max_known) forget_oldest();
    known_.push_back(std::move(known));
  }

  void forget_oldest() {
    if (!known_.front().is_reported) {
      finished_.push_back(std::move(known_.front().failure));
      --unreported_;
    }
    known_.pop_front();
  }

  /// The latest failures, oldest first.
  std::deque<Known> known_;
  std::size_t unreported_ = 0;
  std::deque<AllocationFailure> finished_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
