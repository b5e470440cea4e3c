#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/binary/decode.hpp"
#include "tfmem/files/event.hpp"
#include "tfmem/files/input_file.hpp"
#include "tfmem/files/record_range.hpp"
#include "tfmem/files/tfrecord.hpp"
#include "tfmem/messages/run_metadata.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// One `RunMetadata` from an event file.
struct EventTrace {
  std::int64_t step = 0;
  std::string tag{};
  /// Seconds since the Unix epoch.
  double wall_time = 0;
  /// Empty if the run was not traced.
  StepStats step_stats{};
};

/// The traces of a TensorBoard event file, as a range of `Result<EventTrace>`. It holds one record
/// at a time, to which `limits` apply. A damaged record is one error, and the range goes on if the
/// next record can be found.
class EventReader : public detail::RecordRange<EventReader, EventTrace> {
 public:
  explicit EventReader(InputFile file, const Limits& limits = {})
      : RecordRange(std::move(file)), limits_(limits) {}

  /// The sound events so far, with or without a trace.
  [[nodiscard]] std::uint64_t events_read() const { return events_read_; }

 private:
  friend RecordRange;

  Result<bool> read(EventTrace& trace) {
    while (next_carrier_ == carriers_.size()) {
      record_offset_ = file_.position();
      auto record = framing_.next(file_, limits_.max_bytes);
      if (!record) return std::move(record).error();
      if (!*record) return false;
      if (auto decoded = decode_into(**record, event_, limits_); !decoded) {
        return in_record(std::move(decoded).error());
      }
      ++events_read_;
      find_carriers();
    }
    const detail::TaggedRunMetadata& carrier = carriers_[next_carrier_++];
    // Lending the last trace to the decoder reuses its capacity.
    metadata_.step_stats = std::move(trace.step_stats);
    if (auto decoded = decode_into(carrier.run_metadata, metadata_, limits_); !decoded) {
      detail::prepend_field(decoded.error(), "run_metadata");
      return in_record(std::move(decoded).error());
    }
    trace.step = event_.step;
    trace.tag = carrier.tag;
    trace.wall_time = event_.wall_time;
    trace.step_stats = std::move(metadata_.step_stats).value_or(StepStats{});
    return true;
  }

  void find_carriers() {
    carriers_.clear();
    next_carrier_ = 0;
    if (event_.tagged_run_metadata) carriers_.push_back(*event_.tagged_run_metadata);
    if (!event_.summary) return;
    for (const detail::SummaryValue& value : event_.summary->value) {
      if (value.tensor && !value.tensor->string_val.empty() && is_trace(value)) {
        carriers_.push_back({value.tag, value.tensor->string_val.front()});
      }
    }
  }

  /// A writer may name the plugin only in the first value of each tag.
  bool is_trace(const detail::SummaryValue& value) {
    constexpr std::size_t max_tags = 1024;
    constexpr std::size_t max_tag_size = 1024;
    if (!value.metadata || !value.metadata->plugin_data) return trace_tags_.contains(value.tag);
    if (value.metadata->plugin_data->plugin_name != "graph_run_metadata") return false;
    if (trace_tags_.size() < max_tags && value.tag.size() <= max_tag_size) {
      trace_tags_.emplace(value.tag);
    }
    return true;
  }

  [[nodiscard]] Error in_record(Error error) const {
    if (error.cause.empty()) error.cause = detail::usual_cause(error.code);
    error.cause += " in the record";
    error.offset = record_offset_;
    return error;
  }

  Limits limits_;
  detail::TfRecordFraming framing_;
  std::uint64_t record_offset_ = 0;
  std::uint64_t events_read_ = 0;
  detail::Event event_;
  std::vector<detail::TaggedRunMetadata> carriers_;
  std::size_t next_carrier_ = 0;
  std::set<std::string, std::less<>> trace_tags_;
  RunMetadata metadata_;
};

}  // namespace tfmem::inline TFMEM_RELEASE
