#pragma once

// Finds a profile's memory events and steps, and puts them in order of time. It keeps 32 bytes for
// each memory event, and reads the event's stats only when they are asked for.

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "tfmem/detail/memory/profile/plane.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Picoseconds since the epoch would overflow 64 bits.
struct ProfileTime {
  std::int64_t micros = 0;
  /// From 0 up to a million.
  std::int32_t picos = 0;

  auto operator<=>(const ProfileTime&) const = default;
};

inline ProfileTime time_of(std::int64_t line_ns, std::int64_t offset_ps,
                           std::int64_t duration_ps = 0) {
  constexpr std::int64_t million = 1'000'000;
  // Three microseconds are moved into the remainders, which keeps their sum positive.
  const std::int64_t picos =
      3 * million + line_ns % 1000 * 1000 + offset_ps % million + duration_ps % million;
  return {line_ns / 1000 + offset_ps / million + duration_ps / million + picos / million - 3,
          static_cast<std::int32_t>(picos % million)};
}

/// Events at either end belong to the step.
struct ProfileStep {
  std::int64_t id = 0;
  ProfileTime start{};
  ProfileTime end{};
};

/// The events of one process. An event's position is its place in order of time.
class ProfileEvents {
 public:
  explicit ProfileEvents(const View<XSpace>& profile)
      : input_end_(ViewAccess::source(profile).input_end) {}

  void add(const View<XPlane>& plane, PlaneNames names) {
    if (!names.events.has(EventKind::allocation) && !names.events.has(EventKind::deallocation) &&
        !names.stats.has(Stat::step)) {
      return;
    }
    const std::size_t before = events_.size();
    for (const View<XLine>& line : get<&XPlane::lines>(plane)) scan(line, names);
    if (events_.size() != before) planes_.push_back(std::move(names));
  }

  /// Call once, after `add`.
  void sort() {
    // Events of the same picosecond keep the file's order.
    const auto key = [](const Event& event) {
      return std::tuple(event.micros, event.picos, event.bytes.data());
    };
    if (!std::ranges::is_sorted(events_, {}, key)) std::ranges::sort(events_, {}, key);
    join_steps();
  }

  /// The number of allocations and frees.
  [[nodiscard]] std::size_t size() const { return events_.size(); }

  [[nodiscard]] ProfileTime time_at(std::size_t position) const {
    return {events_[position].micros, events_[position].picos};
  }

  EventKind read(std::size_t position, EventStats& stats) const {
    const PlaneNames& names = planes_[events_[position].plane];
    const auto event = ViewAccess::make<XEvent>({events_[position].bytes, input_end_});
    stats.read(event, names.stats);
    return names.kind_of(event);
  }

  /// In order of their ends.
  [[nodiscard]] const std::vector<ProfileStep>& steps() const { return steps_; }

 private:
  struct Event {
    // A `ProfileTime` in place of these two would add padding.
    std::int64_t micros;
    std::int32_t picos;
    /// Its place in `planes_`.
    std::uint32_t plane;
    std::string_view bytes;
  };

  void scan(const View<XLine>& line, const PlaneNames& names) {
    const std::int64_t line_ns = get<&XLine::timestamp_ns>(line);
    const bool wants_steps = names.stats.has(Stat::step);
    EventStats stats;
    for (const View<XEvent>& event : get<&XLine::events>(line)) {
      const std::int64_t offset = get<"offset_ps">(event);
      if (names.kind_of(event) != EventKind::other) {
        if (events_.size() == events_.capacity()) reserve_from(event.bytes().data());
        const auto [micros, picos] = time_of(line_ns, offset);
        events_.push_back(
            {micros, picos, static_cast<std::uint32_t>(planes_.size()), event.bytes()});
      } else if (wants_steps && !get<&XEvent::stats>(event).empty()) {
        stats.read(event, names.stats);
        const std::optional<std::int64_t> id = stats.integer(Stat::step);
        if (!id) continue;
        steps_.push_back({*id, time_of(line_ns, offset),
                          time_of(line_ns, offset, get<&XEvent::duration_ps>(event))});
      }
    }
  }

  /// A list that doubled would take three times the memory. Real events are seldom smaller than
  /// this, and room that stays empty is never touched.
  void reserve_from(const char* at) {
    constexpr std::size_t event_size = 80;
    events_.reserve(events_.size() * 3 / 2 +
                    static_cast<std::size_t>(input_end_ - at) / event_size + 1);
  }

  /// Several threads or devices may each mark the same step, so marks that overlap become one.
  void join_steps() {
    std::ranges::stable_sort(steps_, {}, &ProfileStep::start);
    std::vector<ProfileStep> joined;
    std::map<std::int64_t, std::size_t> latest_by_id;
    for (const ProfileStep& step : steps_) {
      const auto [latest, is_new] = latest_by_id.try_emplace(step.id);
      if (is_new || joined[latest->second].end < step.start) {
        latest->second = joined.size();
        joined.push_back(step);
      }
      joined[latest->second].end = std::max(joined[latest->second].end, step.end);
    }
    std::ranges::stable_sort(joined, {}, &ProfileStep::end);
    steps_ = std::move(joined);
  }

  const char* input_end_;
  /// Those that have memory events.
  std::vector<PlaneNames> planes_;
  std::vector<Event> events_;
  std::vector<ProfileStep> steps_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
