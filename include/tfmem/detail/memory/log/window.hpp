#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "tfmem/detail/memory/ledger.hpp"
#include "tfmem/detail/memory/log/ids.hpp"
#include "tfmem/detail/memory/saturating.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Holds a log's latest changes back from the ledger, since a later line can prove that a buffer
/// was live among them. Its size is bounded, and so is how far back such a proof reaches.
class LogWindow {
 public:
  Ledger ledger;

  void begin_step(std::int64_t line, std::int64_t id) { add({start_of(line), id, step_account}); }

  void post(std::int64_t line, std::int64_t bytes, std::size_t account) {
    add({start_of(line), bytes, account});
  }

  /// Counts a buffer from the start of one line to the end of another.
  void hold(const LiveBuffer& buffer, std::int64_t first_line, std::int64_t last_line) {
    hold_between(buffer, start_of(first_line), end_of(last_line));
  }

  /// Goes on counting a buffer that was counted up to its `since`. False if that is too far back to
  /// do in full.
  bool extend(const LiveBuffer& buffer, std::int64_t last_line) {
    return hold_between(buffer, end_of(buffer.since), end_of(last_line));
  }

  /// Notes the line on which a buffer got its id.
  void note_id(LoggedId id, std::int64_t line) {
    if (highest_ids_.empty() || id > highest_ids_.back().id) highest_ids_.push_back({id, line});
  }

  void forget_ids() { highest_ids_.clear(); }

  /// Ids rise with time, so a buffer was there by the line on which a higher id first appears.
  [[nodiscard]] std::optional<std::int64_t> first_line_after(LoggedId id) const {
    const auto higher = std::ranges::upper_bound(highest_ids_, id, {}, &IdOnLine::id);
    return higher == highest_ids_.end() ? std::nullopt : std::optional(higher->line);
  }

  /// Posts all but the latest `kept` changes.
  void flush(std::size_t kept = 0) {
    if (!std::ranges::is_sorted(pending_, {}, &Change::time)) {
      std::ranges::stable_sort(pending_, {}, &Change::time);
    }
    std::size_t done = 0;
    for (; done + kept < pending_.size(); ++done) {
      const Change& change = pending_[done];
      posted_until_ = change.time;
      if (change.account == step_account) {
        ledger.begin_step(change.bytes);
      } else if (done + 1 < pending_.size() && is_resumed(change, pending_[done + 1])) {
        ++done;
      } else {
        ledger.post({change.time / 2, change.bytes, change.account});
      }
    }
    pending_.erase(pending_.begin(), pending_.begin() + static_cast<std::ptrdiff_t>(done));
    if (highest_ids_.size() > kept)
      highest_ids_.erase(highest_ids_.begin(),
                         highest_ids_.end() - static_cast<std::ptrdiff_t>(kept));
  }

 private:
  struct IdOnLine {
    LoggedId id = 0;
    std::int64_t line = 0;
  };

  static constexpr std::size_t max_pending = 1 << 15;
  /// The account of a change that only begins a step, whose id is in `bytes`. A variant would make
  /// every window a third larger.
  static constexpr std::size_t step_account = SIZE_MAX;

  // A change's time counts half lines, so that a buffer can be live from the start of a line to its
  // end.
  static std::int64_t start_of(std::int64_t line) { return saturated_sum(line, line); }
  static std::int64_t end_of(std::int64_t line) { return saturated_sum(start_of(line), 1); }

  /// Whether `start` only extends the buffer that `end` lets go, so that the two cancel out.
  static bool is_resumed(const Change& end, const Change& start) {
    return start.time % 2 != 0 && end.time / 2 == start.time / 2 && end.account == start.account &&
           end.bytes < 0 && end.bytes == -start.bytes;
  }

  bool hold_between(const LiveBuffer& buffer, std::int64_t from, std::int64_t to) {
    const bool reaches = from >= posted_until_;
    add({reaches ? from : posted_until_, buffer.bytes, buffer.account});
    add({to, -buffer.bytes, buffer.account});
    return reaches;
  }

  void add(const Change& change) {
    pending_.push_back(change);
    if (pending_.size() == max_pending) flush(max_pending / 2);
  }

  std::vector<Change> pending_;
  std::int64_t posted_until_ = 0;
  /// Each id that was the highest so far.
  std::vector<IdOnLine> highest_ids_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
