#pragma once

// In a log, a free gives only an allocation id. Its size and its holder come from the earlier
// allocation with that id, so this keeps an allocator's live buffers and pairs the two. Real logs
// make that hard: they lack lines, repeat records, and mix several runs or processes. What does not
// pair is noted as a fault, so that no figure claims to be exact when it is not.

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/detail/memory/answers.hpp"
#include "tfmem/detail/memory/log/deferred.hpp"
#include "tfmem/detail/memory/log/faults.hpp"
#include "tfmem/detail/memory/log/ids.hpp"
#include "tfmem/detail/memory/log/window.hpp"
#include "tfmem/detail/memory/log/writers.hpp"
#include "tfmem/messages/log_memory.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The line of a `MemoryLogStep`, and its id.
struct LoggedStep {
  std::int64_t line = 0;
  std::int64_t id = 0;
};

/// How far one process's records have been read.
struct LogPlace {
  std::int64_t line = 0;
  std::optional<LoggedStep> step;
};

/// A buffer as one record describes it.
struct LoggedBuffer {
  LoggedId id = 0;
  LoggedAddress address = 0;
  std::int64_t bytes = 0;
  std::string_view holder{};
};

/// Pairs one allocator's allocations and frees by their ids.
class BufferPairing {
 public:
  /// Call this before each of the four calls that take a record.
  void move_to(const LogPlace& place) {
    line_ = place.line;
    if (!place.step || step_line_ == place.step->line) return;
    step_line_ = place.step->line;
    window_.begin_step(place.step->line, place.step->id);
  }

  void allocate(const LoggedBuffer& logged) {
    if (logged.bytes < 0) return note_clash("an allocation has a negative size");
    const LiveBuffer buffer = live_buffer(logged);
    if (logged.id != 0) {
      const auto [known, is_new] = allocated_.try_emplace(logged.id, buffer);
      if (!is_new) return note_repeat(known->second, logged);
      note_new_id(logged.id);
      unrecorded_.erase(logged.id);
      claim_address(logged);
    }
    deferred_.note_allocation(logged.address);
    ++allocations_;
    window_.post(line_, buffer.bytes, buffer.account);
  }

  /// An output hands on a buffer that exists already. XLA, eager operations and copies log no
  /// allocation, and XLA logs no free either, so such a buffer counts from the first line
  /// that shows it to the last.
  void hand_on(const LoggedBuffer& logged) {
    if (logged.bytes <= 0 || allocated_.contains(logged.id)) return;
    const auto [known, is_new] = unrecorded_.try_emplace(logged.id);
    LiveBuffer& buffer = known->second;
    if (is_new) {
      buffer = live_buffer(logged);
      claim_address(logged);
      window_.ledger.note_unrecorded(buffer.account, buffer.bytes);
      window_.hold(buffer, window_.first_line_after(logged.id).value_or(line_), line_);
      has_outputs_ = true;
    } else if (buffer.address != logged.address) {
      note_clash(IdClash::same_id_or_address);
    } else {
      window_.extend(buffer, line_);
      buffer.since = line_;
    }
  }

  void release(LoggedId id) {
    if (const auto buffer = allocated_.extract(id)) {
      window_.post(line_, -buffer.mapped().bytes, buffer.mapped().account);
      note_matched_free(id, buffer.mapped());
    } else if (const auto output = unrecorded_.extract(id)) {
      window_.extend(output.mapped(), line_);
      note_matched_free(id, output.mapped());
    } else if (id == 0) {
      ++faults_.frees.without_id;
    } else {
      ++faults_.frees.unmatched;
      if (has_repeat_) note_clash(IdClash::same_id_or_address);
    }
  }

  void release_raw(const MemoryLogRawDeallocation& record) {
    const auto found = allocated_.find(record.allocation_id);
    const LiveBuffer* const buffer = found != allocated_.end() ? &found->second : nullptr;
    if (deferred_.is_free(record, buffer, line_, window_)) release(record.allocation_id);
  }

  /// Whether an id or a live address came twice, as they do where processes share a log.
  [[nodiscard]] bool has_clash() const {
    return faults_.first_clash || has_repeat_ || has_restarted_ || !faults_.missing_frees.empty();
  }

  [[nodiscard]] std::uint64_t allocations() const { return allocations_; }
  [[nodiscard]] const FreeCounts& free_counts() const { return faults_.frees; }

  /// Whether the ids fall, and the frees come before their allocations.
  [[nodiscard]] bool is_reversed() const {
    return sequence_.mostly_falls() && faults_.frees.unmatched > faults_.frees.matched;
  }

  /// Sets all but the name and the process.
  void write_to(LoggedAllocator& allocator) const {
    allocator.allocations = allocations_;
    allocator.frees = faults_.frees.total();
    allocator.frees_without_id = faults_.frees.without_id;
    allocator.unmatched_frees = faults_.frees.unmatched;
    if (is_reversed()) return mark_unknown(allocator, reversed_lines);
    LogWindow window = window_;
    window.flush();
    if (const auto reason = faults_.against_peak(window.ledger.peak().time)) {
      return mark_unknown(allocator, *reason);
    }
    if (allocations_ == 0 && !has_outputs_) {
      return mark_unknown(allocator, "its records show no memory being allocated");
    }
    window.ledger.write_to(allocator);
    if (faults_.frees.unmatched != 0) {
      mark_lower_bound(allocator, "the log lacks the allocation for " +
                                      std::to_string(faults_.frees.unmatched) + " of its frees");
    }
    if (deferred_.may_count_early()) {
      mark_lower_bound(allocator, "some deferred frees may have happened later than they count");
    }
    if (allocator.use && allocator.use->exact() && sequence_.missing() != 0) {
      allow_for_gap(allocator);
    }
  }

 private:
  LiveBuffer live_buffer(const LoggedBuffer& logged) {
    return {logged.address, logged.bytes, window_.ledger.account_of(logged.holder), line_};
  }

  void note_clash(std::string_view reason) {
    if (!faults_.first_clash) faults_.first_clash = IdClash{reason, line_};
  }

  /// For an allocation whose id is live. That is normal where TensorFlow logs a tensor first as
  /// `Unknown` and then by its kernel. One other exact repeat is let pass, but a second shows
  /// processes that run the same program.
  void note_repeat(const LiveBuffer& known, const LoggedBuffer& logged) {
    if (known.address != logged.address || known.bytes != logged.bytes) {
      return note_clash(IdClash::same_id_or_address);
    }
    for (const char* unnamed : {"Unknown", "Unknown (with attributes)", "Unknown (from Proto)"}) {
      const bool was_unnamed = known.account == window_.ledger.account_of(unnamed);
      if (was_unnamed != (logged.holder == unnamed)) return;
    }
    if (std::exchange(has_repeat_, true)) note_clash(IdClash::same_id_or_address);
  }

  /// For the id of a buffer that has just been added to `allocated_`.
  void note_new_id(LoggedId id) {
    if (!first_id_) {
      first_id_ = id;
    } else if (id == *first_id_ || (id == 1 && allocated_.size() == 1)) {
      // The ids begin anew, as when a second run is appended to the log.
      if (allocated_.size() > 1) note_clash(IdClash::ids_begin_anew);
      first_id_ = id;
      has_restarted_ = true;
      sequence_.restart();
      unrecorded_.clear();
      window_.forget_ids();
    }
    window_.note_id(id, line_);
    if (id > 0) sequence_.add(static_cast<std::uint64_t>(id), line_);
  }

  /// Gives a new buffer its address. Any buffer that still had it must have been freed unseen.
  void claim_address(const LoggedBuffer& logged) {
    if (logged.address == 0) return;
    const LoggedId before = std::exchange(id_at_[logged.address], logged.id);
    if (before == 0 || before == logged.id || unrecorded_.erase(before) != 0) return;
    const auto old = allocated_.find(before);
    if (old == allocated_.end() || old->second.address != logged.address) return;
    // In one process, the later buffer has the higher id.
    if (static_cast<std::uint64_t>(before) > static_cast<std::uint64_t>(logged.id) || has_repeat_) {
      return note_clash(IdClash::same_id_or_address);
    }
    // Addresses that are all the same have been masked, and tell nothing.
    if (id_at_.size() == 1) return;
    window_.post(line_, -old->second.bytes, old->second.account);
    faults_.missing_frees.push_back({.allocated = old->second.since, .reused = line_});
    allocated_.erase(old);
  }

  void note_matched_free(LoggedId id, const LiveBuffer& buffer) {
    ++faults_.frees.matched;
    const auto at = id_at_.find(buffer.address);
    if (at != id_at_.end() && at->second == id) id_at_.erase(at);
  }

  /// Where nothing else explains the missing ids, lines may be missing, and frees among them.
  void allow_for_gap(LoggedAllocator& allocator) const {
    const std::string gap =
        "the log skips " + std::to_string(sequence_.missing()) + " of its allocation ids";
    const std::int64_t line = sequence_.line_of_gap();
    const bool may_be_freed = std::ranges::any_of(
        allocated_, [line](const auto& entry) { return entry.second.since < line; });
    if (may_be_freed && allocator.use->peak.time >= line) {
      return mark_unknown(allocator, gap +
                                         " before its peak, and the missing lines may have freed "
                                         "buffers that it never frees");
    }
    mark_lower_bound(allocator, gap + ", so it lacks lines or allocations");
  }

  LogWindow window_;
  std::int64_t line_ = 0;
  std::optional<std::int64_t> step_line_;

  /// The live buffers that have an allocation record. `since` is its line.
  std::map<LoggedId, LiveBuffer> allocated_;
  /// The buffers that only outputs show. `since` is the last line that did.
  std::map<LoggedId, LiveBuffer> unrecorded_;
  std::map<LoggedAddress, LoggedId> id_at_;
  DeferredFrees deferred_;

  IdSequence sequence_;
  /// The first id of the current run.
  std::optional<LoggedId> first_id_;
  LogFaults faults_;
  std::uint64_t allocations_ = 0;
  bool has_outputs_ = false;
  bool has_repeat_ = false;
  bool has_restarted_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
