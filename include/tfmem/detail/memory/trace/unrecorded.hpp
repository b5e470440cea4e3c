#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "tfmem/detail/memory/trace/node_run.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A buffer that has no allocation record, and the time for which it was surely live: from the
/// first output that shows it to the last run that needs it.
struct UnrecordedBuffer {
  enum class State : std::uint8_t {
    /// A later run may still need it.
    open,
    /// Its address went to another buffer after `until`.
    freed,
    /// Its address went to another buffer right at `until`.
    replaced,
  };

  NodeRun producer{};
  /// For a tensor from another task, it has a size only.
  const AllocationDescription* description = nullptr;
  /// Set if only so many of its bytes surely have no record.
  std::optional<std::int64_t> part{};
  /// The last run to take it as an input.
  const NodeExecStats* consumer = nullptr;
  /// `INT64_MAX` if it outlives the step.
  std::int64_t until = producer.computed();
  /// The number of the last run that needs it.
  std::int64_t last_run = producer.number;
  State state = State::open;

  void keep_until(std::int64_t time, const NodeRun& run) {
    if (state != State::open || time < until) return;
    until = time;
    last_run = run.number;
  }

  void lose_address(std::int64_t time) {
    state = time <= until ? State::replaced : State::freed;
    until = (std::min)(until, time);
  }
};

/// The start or the end of an unrecorded buffer's life.
struct LifeEvent {
  const UnrecordedBuffer* buffer = nullptr;
  bool is_end = false;

  [[nodiscard]] std::int64_t time() const {
    return is_end ? buffer->until : buffer->producer.computed();
  }
  [[nodiscard]] std::int64_t run() const {
    return is_end ? buffer->last_run : buffer->producer.number;
  }
};

/// Lists the events run by run, which orders those of one microsecond. A run's inputs end after its
/// outputs start, unless an output takes their place.
inline std::vector<LifeEvent> life_events(const std::deque<UnrecordedBuffer>& buffers) {
  std::vector<LifeEvent> events;
  for (const UnrecordedBuffer& buffer : buffers) {
    events.push_back({.buffer = &buffer, .is_end = false});
    events.push_back({.buffer = &buffer, .is_end = true});
  }
  std::ranges::stable_sort(events, {}, [](const LifeEvent& event) {
    const bool is_replaced = event.buffer->state == UnrecordedBuffer::State::replaced;
    return std::pair(event.run(), event.is_end && !is_replaced);
  });
  return events;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
