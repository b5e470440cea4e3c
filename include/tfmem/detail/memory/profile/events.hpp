#pragma once

// Finds a profile's memory events and steps, and puts them in order of time. It keeps 32 bytes for
// each memory event, and reads the event itself only when its turn comes.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "tfmem/detail/memory/order.hpp"
#include "tfmem/detail/memory/profile/plane.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Picoseconds since the epoch overflow 64 bits. So a time is a `SortKey` of microseconds, whose
/// `place` has the picoseconds in its upper bits, and room for an event's number in these.
inline constexpr int number_bits = 44;
inline constexpr std::uint64_t number_mask = (std::uint64_t{1} << number_bits) - 1;

inline SortKey time_of(std::int64_t line_ns, std::int64_t offset_ps, std::int64_t duration_ps = 0) {
  constexpr std::int64_t million = 1'000'000;
  // Three microseconds are moved into the remainders, which keeps their sum positive.
  const std::int64_t picos =
      3 * million + line_ns % 1000 * 1000 + offset_ps % million + duration_ps % million;
  return {line_ns / 1000 + offset_ps / million + duration_ps / million + picos / million - 3,
          static_cast<std::uint64_t>(picos % million) << number_bits};
}

struct ProfileStep {
  std::int64_t id = 0;
  SortKey start{};
  /// After every event of its last picosecond.
  SortKey end{};
};

class ProfileEvents {
 public:
  explicit ProfileEvents(const View<XSpace>& profile)
      : input_end_(ViewAccess::source(profile).input_end) {}

  /// The names in one plane.
  struct Plane {
    Plane(std::size_t event_count, std::size_t stat_count)
        : events(event_names, event_count), stats(stat_names, stat_count) {}

    NameTable events;
    NameTable stats;
  };

  /// Gives the tables to fill before `add`.
  Plane& begin_plane(std::size_t event_count, std::size_t stat_count) {
    first_events_.push_back(bodies_.size());
    return planes_.emplace_back(event_count, stat_count);
  }

  void add(const View<XPlane>& plane) {
    const Plane& names = planes_[planes_.size() - 1];
    if (names.events.has(EventKind::allocation) || names.events.has(EventKind::deallocation) ||
        names.stats.has(Stat::step)) {
      for (const View<XLine>& line : get<&XPlane::lines>(plane)) scan(line, names);
    }
    if (first_events_.back() != bodies_.size()) return;
    first_events_.pop_back();
    planes_.pop_back();
  }

  /// Call once, after `add`.
  void sort() {
    sort_keys(order_);
    join_steps();
  }

  /// Makes room for another process's.
  void clear() {
    planes_.clear();
    first_events_.clear();
    order_.clear();
    bodies_.clear();
    steps_.clear();
  }

  /// One key for each memory event, in order of time and then of the file.
  [[nodiscard]] const std::vector<SortKey>& order() const { return order_; }
  /// In order of their ends.
  [[nodiscard]] const std::vector<ProfileStep>& steps() const { return steps_; }

  EventKind read(SortKey key, EventStats& stats) const {
    const auto number = static_cast<std::size_t>(key.place & number_mask);
    const auto next = std::partition_point(first_events_.begin(), first_events_.end(),
                                           [number](std::size_t first) { return first <= number; });
    return read(bodies_[number],
                planes_[static_cast<std::size_t>(next - first_events_.begin()) - 1], stats);
  }

 private:
  static EventKind kind_of(const View<XEvent>& event, const Plane& plane) {
    return static_cast<EventKind>(
        plane.events[static_cast<std::uint64_t>(get<&XEvent::metadata_id>(event))].kind);
  }

  EventKind read(std::string_view body, const Plane& plane, EventStats& stats) const {
    const auto event = ViewAccess::make<XEvent>({body, input_end_});
    stats.read(event, plane.stats);
    return kind_of(event, plane);
  }

  void scan(const View<XLine>& line, const Plane& plane) {
    const std::int64_t line_ns = get<&XLine::timestamp_ns>(line);
    const bool wants_steps = plane.stats.has(Stat::step);
    EventStats stats;
    for (const View<XEvent>& event : get<&XLine::events>(line)) {
      const std::int64_t offset = get<"offset_ps">(event);
      if (kind_of(event, plane) != EventKind::other) {
        if (order_.size() == order_.capacity()) reserve_from(event.bytes().data());
        order_.push_back(time_of(line_ns, offset));
        order_.back().place |= bodies_.size();
        bodies_.push_back(event.bytes());
      } else if (wants_steps && !get<&XEvent::stats>(event).empty()) {
        read(event.bytes(), plane, stats);
        const auto id = stats.integer(Stat::step);
        if (!id) continue;
        steps_.push_back({*id, time_of(line_ns, offset),
                          time_of(line_ns, offset, get<&XEvent::duration_ps>(event))});
        steps_.back().end.place |= number_mask;
      }
    }
  }

  /// Lists that doubled would take three times the memory. Real events are seldom smaller than
  /// this, and room that stays empty is never touched.
  void reserve_from(const char* at) {
    constexpr std::size_t event_size = 80;
    const std::size_t count =
        order_.size() / 2 + static_cast<std::size_t>(input_end_ - at) / event_size + 1;
    order_.reserve(order_.size() + count);
    bodies_.reserve(order_.capacity());
  }

  /// Several threads or devices may each mark the same step.
  void join_steps() {
    sort_steps(&ProfileStep::start);
    ByNumber<std::uint64_t> counts;
    std::size_t kept = 0;
    for (const ProfileStep step : steps_) {
      std::uint64_t& count = counts[static_cast<std::uint64_t>(step.id)];
      SortKey* const end = count != 0 ? &steps_[static_cast<std::size_t>(count - 1)].end : nullptr;
      if (end == nullptr || *end < step.start) {
        steps_[kept] = step;
        count = ++kept;
      } else if (*end < step.end) {
        *end = step.end;
      }
    }
    steps_.erase(steps_.begin() + static_cast<std::ptrdiff_t>(kept), steps_.end());
    sort_steps(&ProfileStep::end);
  }

  void sort_steps(SortKey ProfileStep::* time) {
    for (const bool by_micros : {false, true}) {
      sort_by(steps_, [&](const ProfileStep& step) {
        return by_micros ? (step.*time).key
                         : static_cast<std::int64_t>((step.*time).place >> number_bits);
      });
    }
  }

  const char* input_end_;
  /// Those with memory events, and the number of the first in each.
  std::vector<Plane> planes_;
  std::vector<std::size_t> first_events_;
  std::vector<SortKey> order_;
  std::vector<std::string_view> bodies_;
  std::vector<ProfileStep> steps_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
