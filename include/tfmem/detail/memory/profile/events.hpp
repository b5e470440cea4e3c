#pragma once

// Finds a profile's memory events and steps, and puts them in order of time. It keeps 32 bytes for
// each memory event, and reads the event's stats only when they are asked for.

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "tfmem/detail/memory/profile/calls.hpp"
#include "tfmem/detail/memory/profile/plane.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Events at either end belong to the step.
struct ProfileStep {
  std::int64_t id = 0;
  ProfileTime start{};
  ProfileTime end{};
};

/// How an event names the compiled program whose work it is.
struct ProgramRun {
  std::uint64_t id = 0;
  std::string_view module{};

  auto operator<=>(const ProgramRun&) const = default;
};

/// The events of one process. An event's position is its place in order of time.
class ProfileEvents {
 public:
  explicit ProfileEvents(const View<XSpace>& profile)
      : input_end_(ViewAccess::source(profile).input_end) {}

  void add(const View<XPlane>& plane, PlaneNames names) {
    if (!names.events.has(EventKind::allocation) && !names.events.has(EventKind::deallocation) &&
        !has_marks(names))
      return;
    const std::size_t before = threads_.size();
    for (const View<XLine>& line : get<&XPlane::lines>(plane)) scan(line, names);
    if (threads_.size() != before) planes_.push_back(std::move(names));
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
    const PlaneNames& names = planes_[threads_[events_[position].thread].plane];
    const auto event = ViewAccess::make<XEvent>({events_[position].bytes, input_end_});
    stats.read(event, names.stats);
    return names.kind_of(event);
  }

  /// Who made the allocation at `position`, whose stats these are. Empty if nothing says.
  [[nodiscard]] std::string_view holder_at(std::size_t position, const EventStats& stats) const {
    const std::string_view operation = stats.text(Stat::operation);
    if (!operation.empty()) return operation;
    return threads_[events_[position].thread].calls.function_at(time_at(position));
  }

  /// In order of their ends.
  [[nodiscard]] const std::vector<ProfileStep>& steps() const { return steps_; }

  /// The compiled programs whose work some event is, as a CPU and a GPU mark it.
  [[nodiscard]] const std::set<ProgramRun>& programs_run() const { return programs_run_; }

 private:
  struct Event {
    // A `ProfileTime` in place of these two would add padding.
    std::int64_t micros;
    std::int32_t picos;
    /// Its place in `threads_`.
    std::uint32_t thread;
    std::string_view bytes;
  };

  /// A line that has memory events.
  struct Thread {
    /// Its place in `planes_`.
    std::size_t plane;
    ThreadCalls calls;
  };

  /// Whether any event may mark a step, or a piece of a program's work.
  static bool has_marks(const PlaneNames& names) {
    return names.stats.has(Stat::step) || names.stats.has(Stat::program_id);
  }

  void scan(const View<XLine>& line, const PlaneNames& names) {
    const std::int64_t line_ns = get<&XLine::timestamp_ns>(line);
    const bool reads_stats = has_marks(names);
    const std::size_t events_before = events_.size();
    std::vector<FunctionCall> calls;
    EventStats stats;
    for (const View<XEvent>& event : get<&XLine::events>(line)) {
      const std::int64_t offset = get<"offset_ps">(event);
      const auto end = [&] { return time_of(line_ns, offset, get<&XEvent::duration_ps>(event)); };
      const auto [name, kind] = names.events[get<&XEvent::metadata_id>(event)];
      if (kind != EventKind::other) {
        if (events_.size() == events_.capacity()) reserve_from(event.bytes().data());
        const auto [micros, picos] = time_of(line_ns, offset);
        events_.push_back(
            {micros, picos, static_cast<std::uint32_t>(threads_.size()), event.bytes()});
      } else if (const std::string_view function = called_function(name); !function.empty()) {
        calls.push_back({function, time_of(line_ns, offset), end()});
      } else if (reads_stats && !get<&XEvent::stats>(event).empty()) {
        stats.read(event, names.stats);
        if (const auto id = stats.integer(Stat::program_id))
          programs_run_.insert({static_cast<std::uint64_t>(*id), stats.text(Stat::program_module)});
        if (const auto id = stats.integer(Stat::step))
          steps_.push_back({*id, time_of(line_ns, offset), end()});
      }
    }
    if (events_.size() != events_before)
      threads_.push_back({planes_.size(), ThreadCalls(std::move(calls))});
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
      joined[latest->second].end = (std::max)(joined[latest->second].end, step.end);
    }
    std::ranges::stable_sort(joined, {}, &ProfileStep::end);
    steps_ = std::move(joined);
  }

  const char* input_end_;
  /// Those that have memory events.
  std::vector<PlaneNames> planes_;
  std::vector<Thread> threads_;
  std::vector<Event> events_;
  std::vector<ProfileStep> steps_;
  std::set<ProgramRun> programs_run_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
