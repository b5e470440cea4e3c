#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/detail/analysis/ledger.hpp"
#include "tfmem/detail/analysis/profile_events.hpp"
#include "tfmem/messages/data_type.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Such as `float` for `DT_FLOAT`; nothing for a number that names no type.
TFMEM_COLD inline std::string type_name_of(const EventStats& stats) {
  std::string text(stats.text(Stat::data_type));
  const std::int64_t number = stats.integer(Stat::data_type).value_or(0);
  static constexpr auto types = tfmem_schema(Type<DataType>{});
  for (const auto& type : types.values) {
    if (type.number != number || number == 0) continue;
    for (const char letter : type.name.substr(3)) {
      text += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
    }
  }
  return text;
}

/// Follows one allocator's events in order of time. Each has the allocator's own readings, which
/// give the level; pairing them by address gives the holders.
class AllocatorEvents {
 public:
  /// `position` is the event's in `events.order()`.
  TFMEM_NOINLINE void add(const ProfileEvents& events, std::size_t position, EventKind kind,
                          const EventStats& stats) {
    const SortKey time = events.order()[position];
    const auto in_use = stats.integer(Stat::bytes_allocated);
    const std::int64_t size = stats.integer(Stat::allocation_bytes).value_or(0);
    std::int64_t level = stats.integer(Stat::bytes_reserved).value_or(0);
    const bool allocates = kind == EventKind::allocation;
    if (!in_use || *in_use < 0 || level < 0 || size < 0 || !add_saturating(level, *in_use)) {
      has_bad_reading_ = true;
    }
    if (is_first()) {
      first_position_ = position;
      start(events.steps(), time,
            allocates ? saturated_difference(level, size) : saturated_sum(level, size));
    }
    pass_steps(events.steps(), time);
    ++(allocates ? allocations_ : frees_);

    const auto address = static_cast<std::uint64_t>(stats.integer(Stat::address).value_or(0));
    const auto found = live_.lower_bound(address);
    const bool is_live = found != live_.end() && found->first == address;
    // An allocation at a live address means that the profile lost a free.
    if (is_live) release(found->second);
    if (allocates && stats.has(Stat::address)) {
      const LiveBuffer buffer{address, size, ledger_.account_of(stats.text(Stat::operation)),
                              static_cast<std::int64_t>(position)};
      live_.try_emplace(found, address, buffer)->second = buffer;
      ledger_.charge(buffer.account, size);
    } else if (is_live) {
      live_.erase(found);
    }

    if (ledger_.reach({time.key, level})) {
      peak_position_ = static_cast<std::int64_t>(position);
      freed_since_peak_.clear();
    }
    if (const auto highest = stats.integer(Stat::peak_bytes_in_use)) note_lifetime_peak(*highest);
  }

  TFMEM_COLD void write_to(ProfiledAllocator& allocator, const ProfileEvents& events) {
    allocator.allocations = allocations_;
    allocator.frees = frees_;
    allocator.lifetime_peak_bytes = lifetime_peak_;
    if (has_bad_reading_) {
      return mark_unknown(allocator,
                          "an event lacks its bytes_allocated, or has an impossible size");
    }
    pass_steps(events.steps(), {INT64_MAX, 0});
    // So it is if the first event is a free, and the level never gets back to what it was.
    const bool peaks_at_start = start_.bytes > ledger_.peak().bytes;
    if (peaks_at_start) ledger_.peak_at_start(start_);
    const std::size_t position =
        peaks_at_start ? first_position_ : static_cast<std::size_t>(peak_position_);
    ledger_.write_to(allocator);
    if (!allocator.use) return;
    if (!peaks_at_start) write_buffers(allocator.buffers_at_peak, events);
    write_readings_at_peak(allocator, events, position);
    // That free left the capacity and the reserved bytes as they were, but not this.
    if (peaks_at_start) allocator.fragmentation.reset();
    if (highest_new_peak_ > allocator.use->peak.bytes) {
      std::string reason;
      append_number(reason, "the profile lacks events: the allocator's own peak rose to ",
                    static_cast<std::uint64_t>(highest_new_peak_));
      append_text(reason, " bytes during it");
      mark_lower_bound(allocator, reason);
    }
  }

 private:
  [[nodiscard]] bool is_first() const { return allocations_ == 0 && frees_ == 0; }

  /// The level is not known in the steps that end before the first event.
  void start(const std::vector<ProfileStep>& steps, SortKey time, std::int64_t level) {
    while (step_ < steps.size() && steps[step_].end < time) ++step_;
    start_ = {time.key, level > 0 ? level : 0};
    ledger_.start_at(start_.bytes);
  }

  void pass_steps(const std::vector<ProfileStep>& steps, SortKey time) {
    for (; step_ < steps.size() && !(time < steps[step_].start); ++step_) {
      if (!in_step_) ledger_.begin_step(steps[step_].id);
      in_step_ = time < steps[step_].end;
      if (in_step_) return;
      ledger_.end_step();
    }
  }

  void release(const LiveBuffer& buffer) {
    ledger_.charge(buffer.account, saturated_difference(0, buffer.bytes));
    if (buffer.since <= peak_position_)
      freed_since_peak_.push_back(static_cast<std::size_t>(buffer.since));
  }

  void note_lifetime_peak(std::int64_t bytes) {
    if (lifetime_peak_ && bytes <= *lifetime_peak_) return;
    if (lifetime_peak_) highest_new_peak_ = bytes;
    lifetime_peak_ = bytes;
  }

  void write_buffers(std::vector<BufferGroup>& groups, const ProfileEvents& events) {
    for (const auto& [address, buffer] : live_) {
      if (buffer.since <= peak_position_)
        freed_since_peak_.push_back(static_cast<std::size_t>(buffer.since));
    }
    struct Alike {
      std::size_t first_position = 0;
      std::size_t buffers = 0;
      std::int64_t bytes = 0;
    };
    std::vector<Alike> sums;
    Names texts_seen;
    Names names;
    EventStats stats;
    for (const std::size_t position : freed_since_peak_) {
      events.read(events.order()[position], stats);
      std::string name;
      append_number(name, "", texts_seen.number_of(type_name_of(stats)));
      for (const Stat part : {Stat::operation, Stat::shape, Stat::region}) {
        append_number(name, " ", texts_seen.number_of(stats.text(part)));
      }
      Alike& alike = names.item_of(name, sums);
      if (alike.buffers++ == 0) alike.first_position = position;
      add_saturating(alike.bytes, stats.integer(Stat::allocation_bytes).value_or(0));
    }
    sort_by(sums, [](const Alike& alike) { return largest_first(alike.bytes); });
    std::vector<BufferGroup>(sums.size()).swap(groups);
    BufferGroup* group = groups.data();
    for (const Alike& alike : sums) {
      events.read(events.order()[alike.first_position], stats);
      append_text(group->operation, stats.text(Stat::operation));
      append_text(group->shape, stats.text(Stat::shape));
      append_text(group->data_type, type_name_of(stats));
      append_text(group->region, stats.text(Stat::region));
      group->buffers = alike.buffers;
      group++->bytes = alike.bytes;
    }
  }

  TFMEM_COLD static void write_readings_at_peak(ProfiledAllocator& allocator,
                                                const ProfileEvents& events, std::size_t position) {
    EventStats stats;
    events.read(events.order()[position], stats);
    MemoryUse& use = *allocator.use;
    use.reserved_bytes = stats.integer(Stat::bytes_reserved).value_or(0);
    use.earlier_bytes = use.peak.bytes - use.reserved_bytes;
    for (const Holder& holder : use.holders_at_peak)
      add_saturating(use.earlier_bytes, -holder.bytes);
    if (use.earlier_bytes < 0) {
      // Frees were lost, and nothing says whose.
      use.earlier_bytes = 0;
      std::vector<Share> all;
      all.push_back({{}, use.peak.bytes - use.reserved_bytes});
      write_holders(use.holders_at_peak, all);
      allocator.buffers_at_peak.clear();
    }
    // With no limit, the bytes available are those in use, negated.
    const auto available = stats.integer(Stat::bytes_available);
    const std::int64_t level = use.reserved_bytes + *stats.integer(Stat::bytes_allocated);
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
  /// By address, each with its event's position.
  ByNumber<LiveBuffer> live_;
  std::int64_t peak_position_ = -1;
  /// The positions of the buffers that were live at the peak and no longer are.
  std::vector<std::size_t> freed_since_peak_;
  std::optional<std::int64_t> lifetime_peak_;
  /// The highest that the allocator's own peak rose to after its first event.
  std::int64_t highest_new_peak_ = 0;
  std::size_t step_ = 0;
  bool in_step_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
