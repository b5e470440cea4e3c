#pragma once

// Reading a file that holds one trace.

#include <utility>

#include "tfmem/detail/memory/file/message_file.hpp"
#include "tfmem/messages/run_metadata.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline bool has_measurements(const StepStats& trace) {
  for (const DeviceStepStats& device : trace.dev_stats) {
    for (const NodeExecStats& node : device.node_stats) {
      if (node.all_start_micros != 0 || !node.memory.empty()) return true;
    }
  }
  return false;
}

inline Result<StepStats> read_trace(InputFile& file, const LoadOptions& options) {
  auto content = read_content(file, options, FileKind::run_metadata, FileKind::step_stats,
                              "RunMetadata or StepStats");
  if (!content) return std::move(content).error();
  RunMetadata run;
  Result<void> parsed =
      content->kind == FileKind::run_metadata
          ? parse_content(file, *content, run, options.limits)
          : parse_content(file, *content, run.step_stats.emplace(), options.limits);
  if (!parsed) return std::move(parsed).error();
  StepStats trace = std::move(run.step_stats).value_or(StepStats());
  // A stated kind is taken on trust, and nearly anything parses as a message of unknown fields.
  if (content->is_stated && !has_measurements(trace)) {
    return another_kind(file, {}, name_of(content->kind.value_or(FileKind::run_metadata)));
  }
  return trace;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
