#pragma once

#include <optional>

#include "tfmem/messages/step_stats.hpp"
#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// What `Session.run` reports about a step.
struct RunMetadata {
  /// The trace; absent unless the run asked for one.
  std::optional<StepStats> step_stats{};
  /// Holds the graph sections, unparsed.
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<RunMetadata>) {
  return message("tensorflow.RunMetadata",
                 field(1, "step_stats", &RunMetadata::step_stats),
                 unmodelled(2, "cost_graph"),
                 unmodelled(3, "partition_graphs"),
                 unmodelled(4, "function_graphs"),
                 unmodelled(5, "session_metadata"));
}

}  // namespace tfmem::inline TFMEM_RELEASE
