#pragma once

// Walks through views. Each adds up the numbers that it reads, and the sizes of the strings.

#include <bit>
#include <cstdint>
#include <string_view>
#include <variant>

#include "tfmem/messages/step_stats.hpp"
#include "tfmem/messages/xplane.hpp"
#include "tfmem/view.hpp"

namespace bench {

struct Total {
  std::uint64_t sum = 0;

  void operator()(std::monostate) {}
  void operator()(std::int64_t number) { sum += static_cast<std::uint64_t>(number); }
  void operator()(std::uint64_t number) { sum += number; }
  void operator()(double number) { sum += std::bit_cast<std::uint64_t>(number); }
  void operator()(std::string_view text) { sum += text.size(); }
};

template <class Stats>
void add_stats(const Stats& stats, Total& total) {
  for (const auto& stat : stats) {
    total(get<&tfmem::XStat::metadata_id>(stat));
    std::visit(total, get<&tfmem::XStat::value>(stat));
  }
}

/// Every field of every event, and of every stat of an event, a kind of event or a plane.
inline std::uint64_t walk_profile(std::string_view bytes) {
  using tfmem::XEvent, tfmem::XPlane, tfmem::XSpace;
  Total total;
  const auto space = tfmem::view<XSpace>(bytes).value();
  for (const auto& plane : get<&XSpace::planes>(space)) {
    for (const auto& line : get<&XPlane::lines>(plane)) {
      for (const auto& event : get<&tfmem::XLine::events>(line)) {
        total(get<&XEvent::metadata_id>(event));
        std::visit(total, get<&XEvent::data>(event));
        total(get<&XEvent::duration_ps>(event));
        add_stats(get<&XEvent::stats>(event), total);
      }
    }
    for (const auto& entry : get<&XPlane::event_metadata>(plane))
      add_stats(get<&tfmem::XEventMetadata::stats>(entry.second), total);
    add_stats(get<&XPlane::stats>(plane), total);
  }
  return total.sum;
}

template <class Outputs>
void add_outputs(const Outputs& outputs, Total& total) {
  using tfmem::AllocationDescription, tfmem::NodeOutput, tfmem::TensorDescription;
  for (const auto& output : outputs) {
    total(std::int64_t{get<&NodeOutput::slot>(output)});
    const auto tensor = get<&NodeOutput::tensor_description>(output);
    if (!tensor) continue;
    total(std::int64_t{get<&TensorDescription::dtype>(*tensor)});
    if (const auto buffer = get<&TensorDescription::allocation_description>(*tensor)) {
      total(get<&AllocationDescription::requested_bytes>(*buffer));
      total(get<&AllocationDescription::ptr>(*buffer));
    }
  }
}

/// Each node's name and times, each record with its allocator, and each output's type and buffer.
inline std::uint64_t walk_trace(std::string_view bytes) {
  using tfmem::AllocationRecord, tfmem::AllocatorMemoryUsed, tfmem::NodeExecStats;
  Total total;
  const auto trace = tfmem::view<tfmem::StepStats>(bytes).value();
  for (const auto& device : get<&tfmem::StepStats::dev_stats>(trace)) {
    for (const auto& node : get<&tfmem::DeviceStepStats::node_stats>(device)) {
      total(get<&NodeExecStats::node_name>(node));
      total(get<&NodeExecStats::all_start_micros>(node));
      total(get<&NodeExecStats::all_end_rel_micros>(node));
      for (const auto& memory : get<&NodeExecStats::memory>(node)) {
        total(get<&AllocatorMemoryUsed::allocator_name>(memory));
        for (const auto& record : get<&AllocatorMemoryUsed::allocation_records>(memory)) {
          total(get<&AllocationRecord::alloc_micros>(record));
          total(get<&AllocationRecord::alloc_bytes>(record));
        }
      }
      add_outputs(get<&NodeExecStats::output>(node), total);
    }
  }
  return total.sum;
}

}  // namespace bench
