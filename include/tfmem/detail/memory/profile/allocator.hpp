#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/detail/memory/ledger.hpp"
#include "tfmem/detail/memory/profile/buffers.hpp"
#include "tfmem/detail/memory/profile/events.hpp"
#include "tfmem/detail/memory/profile/gains.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Follows one allocator's events in order of time. Each has the allocator's own readings, which
/// give the level; pairing them by address gives the holders.
class AllocatorEvents {
 public:
  void add(const ProfileEvents& events, std::size_t position, EventKind kind,
           const EventStats& stats) {
    const ProfileTime time = events.time_at(position);
    const bool allocates = kind == EventKind::allocation;
    const std::int64_t in_use = stats.integer(Stat::bytes_allocated).value_or(-1);
    const std::int64_t size = stats.integer(Stat::allocation_bytes).value_or(0);
    std::int64_t level = stats.integer(Stat::bytes_reserved).value_or(0);
    if (in_use < 0 || level < 0 || size < 0 || !add_saturating(level, in_use))
      has_bad_reading_ = true;
    if (allocations_ == 0 && frees_ == 0) {
      start(events, position,
            allocates ? saturated_difference(level, size) : saturated_sum(level, size));
    }
    pass_steps(events.steps(), time, position);
    ++(allocates ? allocations_ : frees_);

    // An allocation at a live address means that the profile lost a free.
    const std::optional<std::int64_t> address = stats.integer(Stat::address);
    if (const auto before = live_.extract(address.value_or(0))) {
      release(before.mapped());
    } else if (!allocates && growth_start_) {
      const std::int64_t fall = saturated_difference(ledger_.level(), level);
      changes_.freed_earlier.push_back({position, size != 0 ? size : fall});
    }
    if (allocates && stats.has(Stat::address)) {
      const std::size_t account = ledger_.account_of(events.holder_at(position, stats));
      live_.emplace(address.value_or(0), Allocation{{position, size}, account});
      ledger_.charge(account, size);
    }

    if (ledger_.reach({time.micros, level})) {
      peak_position_ = position;
      freed_since_peak_.clear();
    }
    if (const auto highest = stats.integer(Stat::peak_bytes_in_use)) note_lifetime_peak(*highest);
  }

  /// The bytes that its holders' names take.
  [[nodiscard]] std::size_t text_size() const { return ledger_.text_size(); }

  /// Call this once, after the last `add`. `allocator` has its name already.
  void write_to(ProfiledAllocator& allocator, const ProfileEvents& events,
                ResultBudget& text_budget) {
    allocator.allocations = allocations_;
    allocator.frees = frees_;
    allocator.lifetime_peak_bytes = lifetime_peak_;
    if (has_bad_reading_) {
      return mark_unknown(allocator,
                          "an event lacks its bytes_allocated, or has an impossible size");
    }
    pass_steps(events.steps(), {INT64_MAX, 0}, events.size());
    // The first event may be a free, after which the level never gets back to what it was.
    const bool peaks_at_start = start_.bytes > ledger_.peak().bytes;
    if (peaks_at_start) ledger_.peak_at_start(start_);
    ledger_.write_to(allocator);
    if (!allocator.use) return;
    if (!peaks_at_start) {
      allocator.buffers_at_peak = group_buffers(live_at_peak(), events, text_budget);
    }
    if (std::optional<Growth>& growth = allocator.growth) {
      growth->holders = gains_of(changes_, growth->bytes, events);
    }
    write_readings_at_peak(allocator, events, peaks_at_start ? first_position_ : peak_position_);
    // The first free left the capacity and the reserved bytes as they were, but not this figure.
    if (peaks_at_start) allocator.fragmentation.reset();
    if (highest_new_peak_ > allocator.use->peak.bytes) {
      mark_lower_bound(allocator, "the profile lacks events: the allocator's own peak rose to " +
                                      std::to_string(highest_new_peak_) + " bytes during it");
    }
    if (const std::string_view uncounted = uncounted_memory(allocator.name); !uncounted.empty()) {
      mark_lower_bound(allocator, uncounted);
    }
  }

 private:
  struct Allocation : ChangedBuffer {
    std::size_t account = 0;
  };

  /// The level is not known in the steps that end before the first event.
  void start(const ProfileEvents& events, std::size_t position, std::int64_t level) {
    const ProfileTime time = events.time_at(position);
    while (step_ < events.steps().size() && events.steps()[step_].end < time) ++step_;
    first_position_ = position;
    start_ = {time.micros, std::max<std::int64_t>(level, 0)};
    ledger_.start_at(start_.bytes);
  }

  /// Goes on to `time`, which is that of the event at `position`.
  void pass_steps(const std::vector<ProfileStep>& steps, ProfileTime time, std::size_t position) {
    for (; step_ < steps.size() && time >= steps[step_].start; ++step_) {
      if (!in_step_) ledger_.begin_step(steps[step_].id);
      in_step_ = time <= steps[step_].end;
      if (in_step_) return;
      ledger_.end_step();
      if (!growth_start_) growth_start_ = position;
      if (step_ + 1 == steps.size()) end_growth(*growth_start_);
    }
  }

  void end_growth(std::size_t start) {
    for (const auto& [address, buffer] : live_) {
      if (buffer.position >= start) changes_.kept.push_back(buffer);
    }
    growth_start_.reset();
  }

  void release(const Allocation& buffer) {
    ledger_.charge(buffer.account, saturated_difference(0, buffer.bytes));
    if (buffer.position <= peak_position_) freed_since_peak_.push_back(buffer.position);
    if (buffer.position < growth_start_) changes_.freed.push_back(buffer);
  }

  void note_lifetime_peak(std::int64_t bytes) {
    if (lifetime_peak_ && bytes <= *lifetime_peak_) return;
    if (lifetime_peak_) highest_new_peak_ = bytes;
    lifetime_peak_ = bytes;
  }

  /// The positions of the allocations that were live at the peak.
  [[nodiscard]] std::vector<std::size_t> live_at_peak() const {
    std::vector<std::size_t> positions = freed_since_peak_;
    for (const auto& [address, buffer] : live_) {
      if (buffer.position <= peak_position_) positions.push_back(buffer.position);
    }
    return positions;
  }

  static void write_readings_at_peak(ProfiledAllocator& allocator, const ProfileEvents& events,
                                     std::size_t position) {
    EventStats stats;
    events.read(position, stats);
    MemoryUse& use = *allocator.use;
    use.reserved_bytes = stats.integer(Stat::bytes_reserved).value_or(0);
    use.earlier_bytes = use.peak.bytes - use.reserved_bytes;
    for (const Holder& holder : use.holders_at_peak)
      add_saturating(use.earlier_bytes, -holder.bytes);
    if (use.earlier_bytes < 0) {
      // Frees were lost, and nothing says whose.
      use.earlier_bytes = 0;
      use.holders_at_peak = {{"", use.peak.bytes - use.reserved_bytes}};
      allocator.buffers_at_peak.clear();
    }
    // With no limit, the bytes available are those in use, negated.
    const auto available = stats.integer(Stat::bytes_available);
    const std::int64_t level =
        use.reserved_bytes + stats.integer(Stat::bytes_allocated).value_or(0);
    if (available && *available >= 0) allocator.capacity_bytes = saturated_sum(level, *available);
    const auto fragmentation = stats.real(Stat::fragmentation);
    if (fragmentation && *fragmentation >= 0 && *fragmentation <= 1)
      allocator.fragmentation = fragmentation;
  }

  Ledger ledger_;
  std::uint64_t allocations_ = 0;
  std::uint64_t frees_ = 0;
  bool has_bad_reading_ = false;
  /// The first event, and the level before it.
  std::size_t first_position_ = 0;
  Sample start_;
  /// By address.
  std::map<std::int64_t, Allocation> live_;
  std::size_t peak_position_ = 0;
  /// The positions of the buffers that were live at the peak and no longer are.
  std::vector<std::size_t> freed_since_peak_;
  std::optional<std::int64_t> lifetime_peak_;
  /// The highest that the allocator's own peak rose to after its first event.
  std::int64_t highest_new_peak_ = 0;
  std::size_t step_ = 0;
  bool in_step_ = false;
  /// Growth is measured from the first step's end to the last one's. Between the two, this is the
  /// position of the first event that counts.
  std::optional<std::size_t> growth_start_;
  BufferChanges changes_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
