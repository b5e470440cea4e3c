#pragma once

// The way from a TensorBoard event to a trace. It is only four levels of one or two fields each, so
// it is walked in place, which costs neither memory nor a decoder for each of TensorBoard's types:
//
//   Event    1 wall_time   2 step   5 summary { 1 Value }   8 tagged { 1 tag   2 run_metadata }
//   Value    1 tag   8 tensor { 8 string_val }   9 metadata { 1 plugin_data { 1 plugin_name } }

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "tfmem/binary/decode.hpp"
#include "tfmem/detail/core/utf8.hpp"
#include "tfmem/detail/memory/file/wire_fields.hpp"
#include "tfmem/detail/memory/totals.hpp"
#include "tfmem/detail/memory/trace/tfrecord.hpp"
#include "tfmem/files/event_trace.hpp"
#include "tfmem/files/input_file.hpp"
#include "tfmem/messages/run_metadata.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class EventSource {
 public:
  explicit EventSource(const Limits& limits) : limits_(limits) {}

  Result<bool> read(InputFile& file, EventTrace& trace) {
    while (!find_trace()) {
      if (damage_) return in_record({.code = *damage_});
      record_offset_ = file.position();
      auto record = framing_.next(file, limits_.max_bytes);
      if (!record) return std::move(record).error();
      if (!*record) return false;
      open_event(**record);
    }
    // Lending the last trace to the decoder reuses its capacity.
    metadata_.step_stats.emplace().dev_stats.swap(trace.step_stats.dev_stats);
    if (auto decoded = decode_unaliased(run_metadata_, metadata_, limits_); !decoded) {
      prepend_field(decoded.error(), "run_metadata");
      return in_record(std::move(decoded).error());
    }
    StepStats& decoded =
        metadata_.step_stats ? *metadata_.step_stats : metadata_.step_stats.emplace();
    trace.step_stats.dev_stats.swap(decoded.dev_stats);
    std::swap(trace.step_stats.unknown_fields, decoded.unknown_fields);
    trace.step = step_;
    trace.tag = tag_;
    trace.wall_time = wall_time_;
    return true;
  }

  /// The sound events so far.
  [[nodiscard]] std::uint64_t events_read() const { return events_read_; }

 private:
  using Payload = std::optional<std::string_view>;

  void open_event(std::string_view record) {
    step_ = 0;
    wall_time_ = 0;
    WireFields fields(record);
    while (next(fields)) {
      if (fields.is(1, WireType::fixed64)) wall_time_ = std::bit_cast<double>(fields.field().value);
      if (fields.is(2, WireType::varint)) step_ = static_cast<std::int64_t>(fields.field().value);
    }
    if (damage_) return;
    ++events_read_;
    event_ = WireFields(record);
  }

  /// Goes on in the current event, and sets `tag_` and `run_metadata_`.
  bool find_trace() {
    for (bool found = false; !damage_;) {
      if (next(summary_)) {
        found = summary_.is(1) && is_trace(summary_.field().payload);
      } else if (damage_ || !next(event_)) {
        break;
      } else if (event_.is(5)) {
        summary_ = WireFields(event_.field().payload);
      } else if (event_.is(8)) {
        tag_ = payload_of(event_.field().payload, 1).value_or("");
        run_metadata_ = payload_of(event_.field().payload, 2).value_or("");
        found = true;
      }
      if (found && !is_utf8(tag_)) damage_ = ErrorCode::invalid_utf8;
      if (found && !damage_) return true;
    }
    event_ = summary_ = {};
    return false;
  }

  /// A writer may name the plugin only in the first value of each tag.
  bool is_trace(std::string_view value) {
    constexpr std::size_t max_tags = 1024;
    constexpr std::size_t max_name_size = 1024;
    const Payload content = payload_of(payload_of(value, 8), 8);
    if (!content) return false;
    run_metadata_ = *content;
    tag_ = payload_of(value, 1).value_or("");
    const Payload plugin_data = payload_of(payload_of(value, 9), 1);
    if (!plugin_data) return trace_tags_.find(tag_) != Names::absent;
    const Payload plugin = payload_of(plugin_data, 1);
    if (plugin != "graph_run_metadata" && plugin != "graph_tagged_run_metadata") return false;
    if (trace_tags_.size() < max_tags && tag_.size() <= max_name_size) trace_tags_.number_of(tag_);
    return true;
  }

  /// Of the first field with this number.
  Payload payload_of(Payload message, std::uint32_t number) {
    for (WireFields fields(message.value_or("")); next(fields);) {
      if (fields.is(number)) return fields.field().payload;
    }
    return std::nullopt;
  }

  bool next(WireFields& fields) {
    if (fields.next()) return true;
    if (fields.damage()) damage_ = fields.damage();
    return false;
  }

  [[nodiscard]] Error in_record(Error error) {
    damage_.reset();
    if (error.cause.empty()) append_text(error.cause, Error{.code = error.code}.message());
    append_text(error.cause, " in the record");
    error.offset = record_offset_;
    return error;
  }

  Limits limits_;
  TfRecordFraming framing_;
  std::uint64_t record_offset_ = 0;
  std::uint64_t events_read_ = 0;
  Names trace_tags_;
  RunMetadata metadata_;

  WireFields event_;
  WireFields summary_;
  std::optional<ErrorCode> damage_;
  std::int64_t step_ = 0;
  double wall_time_ = 0;
  std::string_view tag_;
  std::string_view run_metadata_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
