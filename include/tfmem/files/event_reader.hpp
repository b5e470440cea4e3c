#pragma once

#include <cstdint>
#include <utility>

#include "tfmem/core/limits.hpp"
#include "tfmem/detail/memory/file/record_range.hpp"
#include "tfmem/detail/memory/trace/event_source.hpp"
#include "tfmem/files/event_trace.hpp"
#include "tfmem/files/input_file.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// The traces of a TensorBoard event file, as a range of `Result<EventTrace>`. It holds one record
/// at a time, to which `limits` apply. A damaged record is one error, and the range goes on if the
/// next record can be found. A trace is an event's `tagged_run_metadata`, or a summary of the
/// plugin `graph_run_metadata` or `graph_tagged_run_metadata`.
class EventReader {
 public:
  explicit EventReader(InputFile file, const Limits& limits = {})
      : range_(std::move(file), limits) {}

  /// Reads on from where the last loop broke off.
  auto begin() { return range_.begin(); }
  [[nodiscard]] auto end() const { return range_.end(); }

  /// The sound events so far, with or without a trace.
  [[nodiscard]] std::uint64_t events_read() const { return range_.source().events_read(); }

 private:
  detail::RecordRange<detail::EventSource, EventTrace> range_;
};

}  // namespace tfmem::inline TFMEM_RELEASE
