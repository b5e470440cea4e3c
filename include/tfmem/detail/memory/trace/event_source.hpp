#pragma once

// Finds the traces in a TensorBoard event file. TensorFlow 1 puts a trace in a field of the event
// itself. TensorFlow 2 puts it in a summary's string tensor, under the name of the graph plugin.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/binary/decode.hpp"
#include "tfmem/detail/core/utf8.hpp"
#include "tfmem/detail/memory/trace/event_messages.hpp"
#include "tfmem/detail/memory/trace/tfrecord.hpp"
#include "tfmem/files/event_trace.hpp"
#include "tfmem/files/input_file.hpp"
#include "tfmem/messages/run_metadata.hpp"
#include "tfmem/view.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class EventSource {
 public:
  explicit EventSource(const Limits& limits) : limits_(limits) {}

  Result<bool> read(InputFile& file, EventTrace& trace) {
    for (;;) {
      if (const std::optional<EncodedTrace> found = next_in_event()) return decode(*found, trace);
      record_offset_ = file.position();
      auto record = framing_.next(file, limits_.max_bytes);
      if (!record) return std::move(record).error();
      const std::optional<std::string_view> bytes = *record;
      if (!bytes) return false;
      const auto event = view<BoardEvent>(*bytes, {.max_bytes = limits_.max_bytes});
      if (!event) return in_record({.code = event.error().code});
      open(*event);
    }
  }

  /// The sound events so far.
  [[nodiscard]] std::uint64_t events_read() const { return events_read_; }

 private:
  using ValueIterator = ViewOf<&BoardSummary::value>::const_iterator;

  struct EncodedTrace {
    std::string_view tag;
    std::string_view run_metadata;
  };

  void open(const View<BoardEvent>& event) {
    ++events_read_;
    step_ = get<"step">(event);
    wall_time_ = get<"wall_time">(event);
    next_value_ = get<"value">(get<"summary">(event)).begin();
    if (const auto run = get<&BoardEvent::tagged_run_metadata>(event)) {
      tagged_ = EncodedTrace{get<"tag">(*run), get<"run_metadata">(*run)};
    }
  }

  std::optional<EncodedTrace> next_in_event() {
    while (next_value_ != ValueIterator()) {
      const View<BoardValue> value = *next_value_++;
      const auto strings = get<"string_val">(get<"tensor">(value));
      if (!strings.empty() && is_trace(value))
        return EncodedTrace{get<"tag">(value), strings.front()};
    }
    return std::exchange(tagged_, std::nullopt);
  }

  /// A writer may name the plugin only in the first value of each tag, so this remembers the tags.
  bool is_trace(const View<BoardValue>& value) {
    constexpr std::size_t max_tags = 1024;
    constexpr std::size_t longest_tag = 1024;
    const std::string_view tag = get<"tag">(value);
    const auto plugin = get<&BoardMetadata::plugin_data>(get<"metadata">(value));
    if (!plugin) return trace_tags_.contains(tag);
    const std::string_view name = get<"plugin_name">(*plugin);
    if (name != "graph_run_metadata" && name != "graph_tagged_run_metadata") return false;
    if (trace_tags_.size() < max_tags && tag.size() <= longest_tag) trace_tags_.emplace(tag);
    return true;
  }

  Result<bool> decode(const EncodedTrace& found, EventTrace& trace) {
    if (!is_utf8(found.tag)) {
      next_value_ = {};
      return in_record({.code = ErrorCode::invalid_utf8});
    }
    // Lending the last trace to the decoder reuses its capacity.
    RunMetadata run{.step_stats = std::move(trace.step_stats)};
    if (auto decoded = decode_unaliased(found.run_metadata, run, limits_); !decoded) {
      prepend_field(decoded.error(), "run_metadata");
      return in_record(std::move(decoded).error());
    }
    trace.step_stats = std::move(run.step_stats).value_or(StepStats());
    trace.step = step_;
    trace.tag = found.tag;
    trace.wall_time = wall_time_;
    return true;
  }

  [[nodiscard]] Error in_record(Error error) const {
    if (error.cause.empty()) error.cause = Error{.code = error.code}.message();
    error.cause += " in the record";
    error.offset = record_offset_;
    return error;
  }

  Limits limits_;
  TfRecordFraming framing_;
  std::uint64_t events_read_ = 0;
  std::set<std::string, std::less<>> trace_tags_;

  /// The current event, and those of its parts that have not been given out yet.
  std::uint64_t record_offset_ = 0;
  std::int64_t step_ = 0;
  double wall_time_ = 0;
  ValueIterator next_value_;
  std::optional<EncodedTrace> tagged_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
