#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/binary/decode.hpp"
#include "tfmem/detail/files/event.hpp"
#include "tfmem/detail/files/tfrecord.hpp"
#include "tfmem/files/event_trace.hpp"
#include "tfmem/files/input_file.hpp"
#include "tfmem/messages/run_metadata.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Finds the traces in an event file's records.
class EventSource {
 public:
  explicit EventSource(const Limits& limits) : limits_(limits) {}

  Result<bool> read(InputFile& file, EventTrace& trace) {
    while (next_carrier_ == carriers_.size()) {
      record_offset_ = file.position();
      auto record = framing_.next(file, limits_.max_bytes);
      if (!record) return std::move(record).error();
      if (!*record) return false;
      if (auto decoded = decode_into(**record, event_, limits_); !decoded) {
        return in_record(std::move(decoded).error());
      }
      ++events_read_;
      find_carriers();
    }
    const TaggedRunMetadata& carrier = carriers_[next_carrier_++];
    // Lending the last trace to the decoder reuses its capacity.
    metadata_.step_stats = std::move(trace.step_stats);
    if (auto decoded = decode_into(carrier.run_metadata, metadata_, limits_); !decoded) {
      prepend_field(decoded.error(), "run_metadata");
      return in_record(std::move(decoded).error());
    }
    trace.step = event_.step;
    trace.tag = carrier.tag;
    trace.wall_time = event_.wall_time;
    trace.step_stats = std::move(metadata_.step_stats).value_or(StepStats{});
    return true;
  }

  /// The sound events so far.
  [[nodiscard]] std::uint64_t events_read() const { return events_read_; }

 private:
  void find_carriers() {
    carriers_.clear();
    next_carrier_ = 0;
    if (event_.tagged_run_metadata) carriers_.push_back(*event_.tagged_run_metadata);
    if (!event_.summary) return;
    for (const SummaryValue& value : event_.summary->value) {
      if (value.tensor && !value.tensor->string_val.empty() && is_trace(value)) {
        carriers_.push_back({value.tag, value.tensor->string_val.front()});
      }
    }
  }

  /// A writer may name the plugin only in the first value of each tag.
  bool is_trace(const SummaryValue& value) {
    constexpr std::size_t max_tags = 1024;
    constexpr std::size_t max_tag_size = 1024;
    const auto place = std::lower_bound(trace_tags_.begin(), trace_tags_.end(), value.tag);
    const bool known = place != trace_tags_.end() && *place == value.tag;
    if (!value.metadata || !value.metadata->plugin_data) return known;
    const std::string_view plugin = value.metadata->plugin_data->plugin_name;
    if (plugin != "graph_run_metadata" && plugin != "graph_tagged_run_metadata") return false;
    if (!known && trace_tags_.size() < max_tags && value.tag.size() <= max_tag_size) {
      trace_tags_.insert(place, std::string(value.tag));
    }
    return true;
  }

  [[nodiscard]] TFMEM_COLD Error in_record(Error error) const {
    if (error.cause.empty()) error.cause = usual_cause(error.code);
    error.cause += " in the record";
    error.offset = record_offset_;
    return error;
  }

  Limits limits_;
  TfRecordFraming framing_;
  std::uint64_t record_offset_ = 0;
  std::uint64_t events_read_ = 0;
  Event event_;
  std::vector<TaggedRunMetadata> carriers_;
  std::size_t next_carrier_ = 0;
  /// Sorted.
  std::vector<std::string> trace_tags_;
  RunMetadata metadata_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
