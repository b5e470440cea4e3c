#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/detail/memory/answers.hpp"
#include "tfmem/detail/memory/growth.hpp"
#include "tfmem/detail/memory/names.hpp"
#include "tfmem/detail/memory/saturating.hpp"
#include "tfmem/detail/memory/timeline.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// An allocation, or with negative `bytes` a free, on its way to a ledger.
struct Change {
  std::int64_t time = 0;
  std::int64_t bytes = 0;
  std::size_t account = 0;
};

/// A buffer that is not yet freed.
struct LiveBuffer {
  std::uint64_t address = 0;
  std::int64_t bytes = 0;
  std::size_t account = 0;
  /// When it came, on whatever scale its source counts.
  std::int64_t since = 0;
};

/// Turns one allocator's changes, given in order of time, into its peak, holders, steps and growth
/// in one pass. Profiles, traces and logs all end here.
class Ledger {
 public:
  explicit Ledger(std::size_t max_samples = thinned_samples) : timeline_(max_samples) {}

  /// The number by which the other calls know a holder.
  std::size_t account_of(std::string_view holder) {
    std::size_t& number = entry_for(account_numbers_, holder);
    if (account_numbers_.size() > accounts_.size()) {
      number = accounts_.size();
      accounts_.emplace_back();
      text_size_ += shortened(holder).size();
    }
    return number;
  }

  /// Changes a holder's balance and the level alike.
  void post(const Change& change) {
    charge(change.account, change.bytes);
    std::int64_t level = level_;
    if (!add_saturating(level, change.bytes)) overflowed_ = true;
    reach({change.time, level});
  }

  /// Changes a holder's balance only.
  void charge(std::size_t account_number, std::int64_t bytes) {
    Account& account = accounts_[account_number];
    for (std::size_t mark = 0; mark < marks; ++mark) {
      if (account.changed < marked_[mark]) account.saved[mark] = account.bytes;
    }
    account.changed = marks_set_;
    if (!add_saturating(account.bytes, bytes)) overflowed_ = true;
  }

  /// Changes the level only. True at a new peak.
  bool reach(Sample now) {
    const bool is_peak = now.bytes > peak_.bytes || timeline_.samples().empty();
    if (is_peak) {
      peak_ = now;
      set(at_peak);
    }
    level_ = now.bytes;
    timeline_.add(now);
    if (in_step_) {
      steps_.back().bytes_at_end = level_;
      steps_.back().peak_bytes = (std::max)(steps_.back().peak_bytes, level_);
    }
    return is_peak;
  }

  /// The level before the first change, where that is not 0.
  void start_at(std::int64_t level) { level_ = level; }

  /// Call this after the last change, if the level before the first was above all later ones.
  void peak_at_start(Sample start) {
    peak_ = start;
    timeline_.put_first(start);
    peak_moment_ = at_start;
  }

  /// Ends the step before, if that is still open.
  void begin_step(std::int64_t id) {
    end_step();
    steps_.push_back({id, level_, level_, level_});
    in_step_ = true;
  }

  void end_step() {
    if (in_step_) set(steps_.size() == 1 ? after_first_step : after_last_step);
    in_step_ = false;
  }

  /// Notes that one run of an operation took `bytes` without a record; 0 if the size is not known.
  void note_unrecorded(std::size_t account_number, std::int64_t bytes) {
    std::int64_t& most = accounts_[account_number].unrecorded;
    most = (std::max)(most, bytes);
  }

  [[nodiscard]] std::int64_t level() const { return level_; }
  [[nodiscard]] Sample peak() const { return peak_; }
  /// The bytes that the holders' names take.
  [[nodiscard]] std::size_t text_size() const { return text_size_; }

  /// Sets `use`, `steps` and `growth`. Requires a change.
  void write_to(AllocatorMemory& allocator) const {
    if (overflowed_) return mark_unknown(allocator, overflow_error());
    MemoryUse& use = *allocator.use;
    use.peak = peak_;
    use.holders_at_peak = gains(at_start, peak_moment_);
    use.bytes_at_end = level_;
    use.holders_at_end = gains(at_start, at_end);
    use.timeline = timeline_.samples();
    write_unrecorded(use);
    allocator.steps = steps_;

    // A step that is still open runs to the end of a log, where the program may free everything.
    std::span<const StepLevel> steps = allocator.steps;
    const bool with_open_step = in_step_ && keeps_rising(steps);
    if (in_step_ && !with_open_step) steps = steps.first(steps.size() - 1);
    if (!keeps_rising(steps)) return;
    Growth& growth = allocator.growth.emplace();
    growth.steps = steps.size() - 1;
    growth.bytes = saturated_difference(steps.back().bytes_at_end, steps.front().bytes_at_end);
    growth.holders = gains(after_first_step, with_open_step ? at_end : after_last_step);
  }

 private:
  // Copying every balance at each new peak or step would take quadratic time. So the ledger only
  // marks such a moment, and an account saves its own balance when it first changes after one.
  enum Moment : std::size_t { at_peak, after_first_step, after_last_step, at_start, at_end };
  static constexpr std::size_t marks = at_start;

  struct Account {
    std::int64_t bytes = 0;
    std::int64_t saved[marks] = {};
    /// `marks_set_` at its last change.
    std::uint64_t changed = 0;
    std::int64_t unrecorded = -1;
  };

  void set(Moment mark) { marked_[mark] = ++marks_set_; }

  [[nodiscard]] std::int64_t balance(const Account& account, Moment moment) const {
    if (moment == at_start) return 0;
    return moment == at_end || account.changed < marked_[moment] ? account.bytes
                                                                 : account.saved[moment];
  }

  [[nodiscard]] std::vector<Holder> gains(Moment from, Moment to) const {
    std::vector<Holder> holders;
    for (const auto& [name, number] : account_numbers_) {
      const Account& account = accounts_[number];
      const std::int64_t gain = saturated_difference(balance(account, to), balance(account, from));
      if (gain != 0) holders.push_back({name, gain});
    }
    return sorted_by_bytes(std::move(holders));
  }

  void write_unrecorded(MemoryUse& use) const {
    constexpr std::size_t named = 3;
    std::vector<Holder>& all = use.unrecorded;
    for (const auto& [name, number] : account_numbers_) {
      if (accounts_[number].unrecorded >= 0) all.push_back({name, accounts_[number].unrecorded});
    }
    all = sorted_by_bytes(std::move(all));
    std::string& reason = use.lower_bound_reason;
    for (std::size_t i = 0; i < all.size() && i < named; ++i) {
      reason += (i == 0 ? "memory that no record explains comes from " : ", ") + all[i].name;
    }
    if (all.size() > named) reason += " and " + std::to_string(all.size() - named) + " more";
  }

  ByName<std::size_t> account_numbers_;
  std::vector<Account> accounts_;
  std::size_t text_size_ = 0;
  std::uint64_t marked_[marks] = {};
  std::uint64_t marks_set_ = 0;
  std::int64_t level_ = 0;
  Sample peak_;
  Moment peak_moment_ = at_peak;
  bool overflowed_ = false;
  Timeline timeline_;
  std::vector<StepLevel> steps_;
  bool in_step_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
