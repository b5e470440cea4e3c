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
/// next record can be found.
class EventReader : public detail::RecordRange<detail::EventSource, EventTrace> {
 public:
  explicit EventReader(InputFile file, const Limits& limits = {})
      : RecordRange(std::move(file), limits) {}

  /// The sound events so far, with or without a trace.
  [[nodiscard]] std::uint64_t events_read() const { return source().events_read(); }
};

}  // namespace tfmem::inline TFMEM_RELEASE
