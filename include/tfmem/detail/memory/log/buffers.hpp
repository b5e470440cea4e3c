#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/detail/memory/log/deferred.hpp"
#include "tfmem/detail/memory/log/ids.hpp"
#include "tfmem/detail/memory/log/window.hpp"
#include "tfmem/detail/memory/log/writers.hpp"
#include "tfmem/messages/log_memory.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// How far one process's records have been read.
struct LogPlace {
  std::int64_t line = 0;
  /// The line of the last `MemoryLogStep`, if there was one.
  std::int64_t step_line = -1;
  std::int64_t step_id = 0;
};

/// A buffer as one record describes it.
struct LoggedBuffer {
  std::int64_t id = 0;
  std::uint64_t address = 0;
  std::int64_t bytes = 0;
  std::string_view holder{};
};

/// How many frees named a buffer that the log had shown, and how many named another.
struct FreeCounts {
  std::uint64_t matched = 0;
  std::uint64_t unmatched = 0;

  FreeCounts& operator+=(FreeCounts more) {
    matched += more.matched;
    unmatched += more.unmatched;
    return *this;
  }
};

/// Pairs one allocator's allocations and frees by their ids.
class BufferPairing {
 public:
  /// Comes before each of the calls below.
  void move_to(const LogPlace& place) {
    line_ = place.line;
    if (step_line_ == place.step_line) return;
    step_line_ = place.step_line;
    window_.begin_step(place.step_line, place.step_id);
  }

  void allocate(const LoggedBuffer& logged) {
    if (logged.bytes < 0) return doubt("an allocation has a negative size");
    const LiveBuffer buffer = live_buffer(logged);
    if (logged.id != 0) {
      const auto [known, is_new] = live_.try_emplace(key_of(logged.id), buffer);
      if (!is_new) return repeat(known->second, logged);
      if (first_id_ == 0) {
        first_id_ = logged.id;
      } else if (logged.id == first_id_ || (logged.id == 1 && live_.size() == 1)) {
        restart(logged.id);
      }
      unrecorded_.erase(key_of(logged.id));
      claim_address(logged);
      window_.note_id(logged.id, line_);
      if (logged.id > 0) sequence_.add(key_of(logged.id), line_);
    }
    deferred_.note_allocation(logged.address);
    ++allocations_;
    window_.post(line_, buffer.bytes, buffer.account);
  }

  /// An output hands on a buffer that exists already. XLA, eager operations and copies log no
  /// allocation, and XLA logs no free either, so such a buffer counts from the first line
  /// that shows it to the last.
  void hand_on(const LoggedBuffer& logged) {
    if (logged.bytes <= 0 || live_.contains(key_of(logged.id))) return;
    const auto [known, is_new] = unrecorded_.try_emplace(key_of(logged.id), LiveBuffer{});
    LiveBuffer& buffer = known->second;
    if (is_new) {
      buffer = live_buffer(logged);
      claim_address(logged);
      window_.ledger.note_unrecorded(buffer.account, buffer.bytes);
      window_.hold(buffer, window_.first_line_after(logged.id, line_), line_);
      has_outputs_ = true;
    } else if (buffer.address != logged.address) {
      doubt(mixed);
    } else {
      window_.extend(buffer, line_);
      buffer.since = line_;
    }
  }

  void release(std::int64_t id) {
    ++frees_;
    if (const auto found = live_.find(key_of(id)); found != live_.end()) {
      window_.post(line_, -found->second.bytes, found->second.account);
      forget(live_, found);
    } else if (const auto seen = unrecorded_.find(key_of(id)); seen != unrecorded_.end()) {
      window_.extend(seen->second, line_);
      forget(unrecorded_, seen);
    } else {
      ++(id == 0 ? frees_without_id_ : unmatched_frees_);
      if (id != 0 && repeats_ != 0) doubt(mixed);
    }
  }

  void release_raw(const MemoryLogRawDeallocation& record) {
    const auto found = live_.find(key_of(record.allocation_id));
    const LiveBuffer* const buffer = found != live_.end() ? &found->second : nullptr;
    if (deferred_.is_free(record, buffer, line_, window_)) release(record.allocation_id);
  }

  /// Whether an id or a live address came twice, as they do where processes share a log.
  [[nodiscard]] bool has_clash() const {
    return doubt_ != nullptr || repeats_ != 0 || has_restarted_ || !lost_frees_.empty();
  }

  [[nodiscard]] std::uint64_t allocations() const { return allocations_; }

  [[nodiscard]] FreeCounts free_counts() const {
    return {frees_ - frees_without_id_ - unmatched_frees_, unmatched_frees_};
  }

  /// Whether the ids fall, and the frees come before their allocations.
  [[nodiscard]] bool is_reversed() const {
    return sequence_.mostly_falls() && unmatched_frees_ > free_counts().matched;
  }

  /// Sets all but the name and the process.
  void write_to(LoggedAllocator& allocator) const {
    allocator.allocations = allocations_;
    allocator.frees = frees_;
    allocator.frees_without_id = frees_without_id_;
    allocator.unmatched_frees = unmatched_frees_;
    if (is_reversed()) return mark_unknown(allocator, reversed_lines);
    LogWindow window = window_;
    window.flush();
    if (!is_known(window.ledger, allocator)) return;
    window.ledger.write_to(allocator);
    if (unmatched_frees_ != 0) {
      std::string reason;
      append_number(reason, "the log lacks the allocation for ", unmatched_frees_);
      append_text(reason, " of its frees");
      mark_lower_bound(allocator, reason);
    }
    if (deferred_.are_in_doubt()) {
      mark_lower_bound(allocator, "some deferred frees may have happened later than they count");
    }
    if (allocator.use && allocator.use->exact() && sequence_.missing() != 0)
      allow_for_gap(allocator);
  }

 private:
  using Buffers = ByNumber<LiveBuffer>;

  static constexpr const char* mixed =
      "two live buffers have the same allocation id or address, so several processes wrote this "
      "log; split it by process. The first clash is";

  static std::uint64_t key_of(std::int64_t id) { return static_cast<std::uint64_t>(id); }

  LiveBuffer live_buffer(const LoggedBuffer& logged) {
    return {logged.address, logged.bytes, window_.ledger.account_of(logged.holder), line_};
  }

  /// A tensor may be logged first as `Unknown`, and then by its kernel. But processes that run one
  /// program repeat each other's allocations time and again, and each other's frees.
  void repeat(const LiveBuffer& known, const LoggedBuffer& logged) {
    if (known.address != logged.address || known.bytes != logged.bytes) return doubt(mixed);
    for (const char* unnamed : {"Unknown", "Unknown (with attributes)", "Unknown (from Proto)"}) {
      if ((known.account == window_.ledger.account_of(unnamed)) != (logged.holder == unnamed))
        return;
    }
    if (++repeats_ > 1) doubt(mixed);
  }

  /// The ids begin anew, as when a second run is appended to the log.
  void restart(std::int64_t id) {
    if (live_.size() > 1) {
      doubt(
          "the ids begin anew while buffers are live, so several runs or processes wrote this "
          "log; split it. The second begins");
    }
    first_id_ = id;
    has_restarted_ = true;
    sequence_.restart();
    unrecorded_.clear();
    window_.forget_ids();
  }

  /// Whatever had the address of a new buffer is gone.
  void claim_address(const LoggedBuffer& logged) {
    if (logged.address == 0) return;
    const std::uint64_t before = std::exchange(ids_[logged.address], key_of(logged.id));
    if (before == 0 || before == key_of(logged.id) || unrecorded_.erase(before) != 0) return;
    const auto lost = live_.find(before);
    if (lost == live_.end() || lost->second.address != logged.address) return;
    if (before > key_of(logged.id) || repeats_ != 0) return doubt(mixed);
    // Addresses that are all the same have been masked, and tell nothing.
    if (ids_.size() == 1) return;
    window_.post(line_, -lost->second.bytes, lost->second.account);
    lost_frees_.push_back({lost->second.since, static_cast<std::uint64_t>(line_)});
    live_.erase(lost);
  }

  void forget(Buffers& buffers, Buffers::iterator buffer) {
    const auto at = ids_.find(buffer->second.address);
    if (at != ids_.end() && at->second == buffer->first) ids_.erase(at);
    buffers.erase(buffer);
  }

  void doubt(const char* reason) {
    if (doubt_ != nullptr) return;
    doubt_ = reason;
    doubt_line_ = line_;
  }

  /// Where nothing else explains the missing ids, lines may be missing, and frees among them.
  void allow_for_gap(LoggedAllocator& allocator) const {
    const std::string gap =
        "the log skips " + std::to_string(sequence_.missing()) + " of its allocation ids";
    const std::int64_t line = sequence_.line_of_gap();
    const bool may_be_freed = std::ranges::any_of(
        live_, [line](const Buffers::value_type& entry) { return entry.second.since < line; });
    if (may_be_freed && allocator.use->peak.time >= line) {
      return mark_unknown(allocator, gap +
                                         " before its peak, and the missing lines may have freed "
                                         "buffers that it never frees");
    }
    mark_lower_bound(allocator, gap + ", so it lacks lines or allocations");
  }

  /// Otherwise sets `use` to the reason.
  bool is_known(const Ledger& ledger, LoggedAllocator& allocator) const {
    Error error = no_answer(doubt_ != nullptr ? doubt_ : "");
    error.line = static_cast<std::size_t>(doubt_line_);
    if (frees_without_id_ != 0) {
      error.cause.clear();
      error.line = 0;
      append_number(error.cause, "", frees_without_id_);
      append_number(error.cause, " of its ", frees_);
      append_text(error.cause, " frees have no allocation id");
    } else if (allocations_ == 0 && !has_outputs_ && doubt_ == nullptr) {
      append_text(error.cause, "its records show no memory being allocated");
    }
    for (const SortKey& lost : lost_frees_) {
      const auto reused = static_cast<std::int64_t>(lost.place);
      if (!error.cause.empty() || ledger.peak().time < lost.key || ledger.peak().time >= reused)
        continue;
      append_text(
          error.cause,
          "a free is missing near the peak, or several processes wrote this log and it must "
          "be split: an address in use is given out again");
      error.line = static_cast<std::size_t>(reused);
    }
    if (error.cause.empty()) return true;
    mark_unknown(allocator, std::move(error));
    return false;
  }

  LogWindow window_;
  std::int64_t line_ = 0;
  std::int64_t step_line_ = -1;
  std::int64_t first_id_ = 0;

  /// These two are by id. An unrecorded buffer's `since` is the last line that showed it.
  Buffers live_;
  Buffers unrecorded_;
  /// The id at each address.
  ByNumber<std::uint64_t> ids_;
  /// From the allocation to the reuse of its address, for each buffer whose free is not in the log.
  std::vector<SortKey> lost_frees_;

  DeferredFrees deferred_;
  IdSequence sequence_;

  std::uint64_t allocations_ = 0;
  std::uint64_t frees_ = 0;
  std::uint64_t frees_without_id_ = 0;
  std::uint64_t unmatched_frees_ = 0;
  std::uint64_t repeats_ = 0;
  bool has_outputs_ = false;
  bool has_restarted_ = false;
  const char* doubt_ = nullptr;
  std::int64_t doubt_line_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
