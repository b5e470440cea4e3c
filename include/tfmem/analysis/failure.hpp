#pragma once

// Why a job ran out of memory, from the failures that a `LogReader` finds.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/failure/cause.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Answers only if every value that the figures allow gives the same cause; otherwise the error
/// says what the report lacks. An allocator with no limit, as CUDA's is under JAX, has the device's
/// size as its limit. A TPU's runtime tells no limit, so there `full` means that the request
/// exceeds the free bytes.
inline Result<FailureCause> cause_of(const AllocationFailure& failure) {
  return detail::find_cause(failure);
}

struct FailedOperation {
  /// Empty for the reports that name none.
  std::string name{};
  std::uint64_t count = 0;

  bool operator==(const FailedOperation&) const = default;
};

/// The failures in which one allocator, in one state, refused one size.
struct RepeatedFailure {
  AllocationFailure first{};
  Result<FailureCause> cause{};
  std::uint64_t count = 0;
  /// In the order of their first failure.
  std::vector<FailedOperation> operations{};
};

/// Warnings of one kind, which may come before a failure but are none themselves.
struct RepeatedWarning {
  /// The one with the largest request.
  AllocationFailure largest{};
  std::uint64_t count = 0;
};

/// Gathers a log's failures in bounded memory, each different one once.
class FailureAnalyzer {
 public:
  /// Past so many pairs of a different failure and an operation, new ones are only counted.
  static constexpr std::size_t max_listed = 1000;
  /// Once so many chunks are held, later failures keep their figures but not their chunks.
  static constexpr std::size_t max_chunks = 50'000;

  void add(AllocationFailure failure) {
    if (failure.tolerated && failure.request == RequestKind::unknown) {
      ++tolerated_;
    } else if (failure.tolerated) {
      add_warning(std::move(failure));
    } else if (RepeatedFailure* const known = find(failure)) {
      detail::add_details(known->first, failure);
      count(*known, failure.operation);
    } else if (claim_room()) {
      RepeatedFailure& added = keep(std::move(failure));
      count(added, added.first.operation);
    }
  }

  /// In the order of their first report.
  [[nodiscard]] const std::vector<RepeatedFailure>& failures() const& { return failures_; }
  [[nodiscard]] std::vector<RepeatedFailure> failures() && { return std::move(failures_); }
  /// The failures that `max_listed` keeps out of `failures()`.
  [[nodiscard]] std::uint64_t left_out() const { return left_out_; }
  /// The allocators' warnings about memory that the caller could do without. They are not in
  /// `failures()`.
  [[nodiscard]] std::uint64_t tolerated() const { return tolerated_; }
  /// The compiler's and the driver's warnings, one for each kind of request and of memory.
  [[nodiscard]] const std::vector<RepeatedWarning>& warnings() const { return warnings_; }

 private:
  void add_warning(AllocationFailure&& warning) {
    const auto known = std::ranges::find_if(warnings_, [&](const RepeatedWarning& repeated) {
      return repeated.largest.request == warning.request &&
             repeated.largest.memory == warning.memory;
    });
    if (known == warnings_.end()) return warnings_.push_back({std::move(warning), 1});
    ++known->count;
    if (warning.requested.bytes > known->largest.requested.bytes)
      known->largest = std::move(warning);
  }

  RepeatedFailure* find(const AllocationFailure& failure) {
    const auto known = std::ranges::find_if(failures_, [&](const RepeatedFailure& repeated) {
      return detail::is_repeat(repeated.first, failure);
    });
    return known != failures_.end() ? &*known : nullptr;
  }

  /// Whether one more can be listed. If not, this counts it as left out.
  bool claim_room() {
    if (listed_ == max_listed) ++left_out_;
    return listed_ < max_listed;
  }

  RepeatedFailure& keep(AllocationFailure&& failure) {
    if (chunks_ >= max_chunks) failure.dump.chunk = std::vector<MemChunk>();
    chunks_ += failure.dump.chunk.size();
    // A reader holds some failures back, so they may come out of order.
    const auto later = std::ranges::upper_bound(
        failures_, failure.line, {}, [](const RepeatedFailure& known) { return known.first.line; });
    Result<FailureCause> cause = cause_of(failure);
    return *failures_.insert(later, {.first = std::move(failure), .cause = std::move(cause)});
  }

  void count(RepeatedFailure& failure, const std::string& name) {
    auto operation = std::ranges::find(failure.operations, name, &FailedOperation::name);
    if (operation == failure.operations.end()) {
      if (!claim_room()) return;
      operation = failure.operations.insert(operation, {.name = name});
      ++listed_;
    }
    ++operation->count;
    ++failure.count;
  }

  std::vector<RepeatedFailure> failures_;
  std::vector<RepeatedWarning> warnings_;
  std::size_t listed_ = 0;
  std::size_t chunks_ = 0;
  std::uint64_t left_out_ = 0;
  std::uint64_t tolerated_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE
