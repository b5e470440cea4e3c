#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "tfmem/analysis/memory_use.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/analysis/totals.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Turns one allocator's changes, given in order of time, into a `MemoryUse` in one pass.
class Ledger {
 public:
  /// Past `max_samples`, which is even, each sample is the highest of a run of changes.
  explicit Ledger(std::size_t max_samples = unlimited) : max_samples_(max_samples) {}

  /// The number by which `post` knows a holder.
  std::size_t account_of(std::string_view holder) {
    std::size_t& count = entry_for(counts_, holder);
    if (count == 0) {
      accounts_.emplace_back();
      count = accounts_.size();
    }
    return count - 1;
  }

  /// `bytes` is negative for a free.
  void post(std::size_t account_number, std::int64_t bytes, std::int64_t time) {
    Account& account = accounts_[account_number];
    account.bytes_at_peak = bytes_at_peak(account);
    account.peak_seen = peak_.bytes;
    if (!add_saturating(account.bytes, bytes) || !add_saturating(level_, bytes)) overflowed_ = true;
    const Sample now{time, level_};
    if (level_ > peak_.bytes) peak_ = now;
    add_sample(now);
  }

  [[nodiscard]] std::int64_t level() const { return level_; }

  [[nodiscard]] Result<MemoryUse> use() const {
    if (overflowed_) return overflow_error();
    if (peak_.bytes == 0) return no_answer("its records show no memory being allocated");
    MemoryUse use{.peak = peak_, .bytes_at_end = level_, .timeline = timeline_};
    for (const auto& [name, count] : counts_) {
      use.holders_at_peak.push_back({name, bytes_at_peak(accounts_[count - 1])});
      use.holders_at_end.push_back({name, accounts_[count - 1].bytes});
    }
    rank(use.holders_at_peak);
    rank(use.holders_at_end);
    return use;
  }

 private:
  // Copying every balance at each new peak would take quadratic time, so an account saves its own
  // when it first changes after one.
  struct Account {
    std::int64_t bytes = 0;
    std::int64_t bytes_at_peak = 0;
    std::int64_t peak_seen = 0;
  };

  [[nodiscard]] std::int64_t bytes_at_peak(const Account& account) const {
    return account.peak_seen == peak_.bytes ? account.bytes_at_peak : account.bytes;
  }

  static Sample higher(Sample first, Sample second) {
    return second.bytes > first.bytes ? second : first;
  }

  void add_sample(Sample sample) {
    if (changes_++ % changes_per_sample_ != 0) {
      timeline_.back() = higher(timeline_.back(), sample);
      return;
    }
    if (timeline_.size() == max_samples_) {
      for (std::size_t i = 0; i < max_samples_ / 2; ++i) {
        timeline_[i] = higher(timeline_[2 * i], timeline_[2 * i + 1]);
      }
      timeline_.resize(max_samples_ / 2);
      changes_per_sample_ *= 2;
    }
    timeline_.push_back(sample);
  }

  /// For each holder, how many accounts there were once it had its own.
  ByName<std::size_t> counts_;
  std::vector<Account> accounts_;
  std::int64_t level_ = 0;
  Sample peak_;
  bool overflowed_ = false;

  std::vector<Sample> timeline_;
  std::size_t max_samples_;
  std::uint64_t changes_ = 0;
  std::uint64_t changes_per_sample_ = 1;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
