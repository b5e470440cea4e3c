#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/analysis/ledger.hpp"
#include "tfmem/detail/analysis/totals.hpp"
#include "tfmem/messages/memory_log_record.hpp"

namespace tfmem::inline TFMEM_RELEASE {

namespace detail {

/// How far a log has been read.
struct LogPlace {
  std::int64_t line = 0;
  std::uint64_t steps_begun = 0;
  std::int64_t step_id = 0;
};

/// Pairs one allocator's allocations and frees by their ids.
class BufferPairing {
 public:
  void allocate(std::int64_t id, std::uint64_t address, std::int64_t bytes, std::string_view holder,
                const LogPlace& place) {
    if (bytes < 0) {
      doubt("an allocation has a negative size", place);
      return;
    }
    const Buffer buffer{address, bytes, ledger_.account_of(holder)};
    if (id != 0) {
      if (const auto [known, is_new] = live_.emplace(id, buffer); !is_new) {
        // One buffer may be logged twice. Two with one id cannot be told apart.
        if (known->second.address == address && known->second.bytes == bytes) return;
        doubt("two live buffers have the same allocation id", place);
      }
    }
    ++counts_.allocations;
    post(buffer.account, bytes, place);
  }

  void release(std::int64_t id, const LogPlace& place) {
    ++counts_.frees;
    if (const auto found = live_.find(id); found != live_.end()) {
      post(found->second.account, -found->second.bytes, place);
      live_.erase(found);
    } else {
      ++(id == 0 ? counts_.frees_without_id : counts_.unmatched_frees);
    }
  }

  /// A deferred free is logged again when it happens. By then TensorFlow may have reused the
  /// address, and with it logs a wrong id, so the operation's name pairs the two.
  void release_raw(const MemoryLogRawDeallocation& record, const LogPlace& place) {
    std::int64_t id = record.allocation_id;
    if (record.deferred) {
      if (live_.contains(id)) deferred_[record.operation].insert(id);
      return;
    }
    if (const auto waiting = deferred_.find(record.operation); waiting != deferred_.end()) {
      std::set<std::int64_t>& ids = waiting->second;
      if (!ids.contains(id)) id = *ids.begin();
      ids.erase(id);
      if (ids.empty()) deferred_.erase(waiting);
    }
    release(id, place);
  }

  [[nodiscard]] LoggedAllocator result(const std::string& name) const {
    LoggedAllocator allocator = counts_;
    allocator.name = name;
    if (allocator.frees_without_id != 0) {
      allocator.use = no_answer(std::to_string(allocator.frees_without_id) + " of its " +
                                std::to_string(allocator.frees) + " frees have no allocation id");
    } else {
      allocator.use = doubt_ ? *doubt_ : ledger_.use();
    }
    if (allocator.use) allocator.steps = steps_;
    return allocator;
  }

 private:
  struct Buffer {
    std::uint64_t address;
    std::int64_t bytes;
    std::size_t account;
  };

  void doubt(const char* reason, const LogPlace& place) {
    if (doubt_) return;
    doubt_ = no_answer(reason);
    doubt_->line = static_cast<std::size_t>(place.line);
  }

  void post(std::size_t account, std::int64_t bytes, const LogPlace& place) {
    if (steps_begun_ != place.steps_begun) {
      steps_begun_ = place.steps_begun;
      steps_.push_back({place.step_id, ledger_.level(), ledger_.level()});
    }
    ledger_.post(account, bytes, place.line);
    if (steps_.empty()) return;
    StepLevel& step = steps_.back();
    step.bytes_at_end = ledger_.level();
    step.peak_bytes = std::max<std::int64_t>(step.peak_bytes, step.bytes_at_end);
  }

  LoggedAllocator counts_;
  Ledger ledger_{4096};
  std::map<std::int64_t, Buffer> live_;
  ByName<std::set<std::int64_t>> deferred_;
  std::vector<StepLevel> steps_;
  std::uint64_t steps_begun_ = 0;
  std::optional<Error> doubt_;
};

}  // namespace detail

/// Follows a log, record by record. It keeps the live buffers, the names and one entry a step.
class LogAnalyzer {
 public:
  /// `line` serves as the record's time.
  void add(const MemoryLogRecord& record, std::size_t line) {
    place_.line = static_cast<std::int64_t>(line);
    std::visit([this](const auto& message) { this->take(message); }, record);
  }

  /// The answers so far, in order of name; or why there are none.
  [[nodiscard]] Result<std::vector<LoggedAllocator>> allocators() const {
    if (pairings_.empty()) return detail::no_answer("the log has no allocations");
    std::vector<LoggedAllocator> all;
    all.reserve(pairings_.size());
    for (const auto& [name, pairing] : pairings_) all.push_back(pairing.result(name));
    return all;
  }

 private:
  void take(const MemoryLogStep& step) {
    ++place_.steps_begun;
    place_.step_id = step.step_id;
  }

  void take(const MemoryLogTensorAllocation& record) {
    // An empty tensor has no buffer.
    if (!record.tensor || !record.tensor->allocation_description) return;
    const AllocationDescription& buffer = *record.tensor->allocation_description;
    pairings_[buffer.allocator_name].allocate(
        buffer.allocation_id, buffer.ptr,
        buffer.allocated_bytes != 0 ? buffer.allocated_bytes : buffer.requested_bytes,
        record.kernel_name, place_);
  }

  void take(const MemoryLogRawAllocation& record) {
    pairings_[record.allocator_name].allocate(record.allocation_id, record.ptr, record.num_bytes,
                                              record.operation, place_);
  }

  void take(const MemoryLogTensorDeallocation& record) {
    pairings_[record.allocator_name].release(record.allocation_id, place_);
  }

  void take(const MemoryLogRawDeallocation& record) {
    pairings_[record.allocator_name].release_raw(record, place_);
  }

  /// An output hands on a buffer that exists already.
  static void take(const MemoryLogTensorOutput&) {}

  detail::LogPlace place_;
  detail::ByName<detail::BufferPairing> pairings_;
};

}  // namespace tfmem::inline TFMEM_RELEASE
