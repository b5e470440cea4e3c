#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/detail/analysis/trace_order.hpp"
#include "tfmem/detail/analysis/trace_outputs.hpp"
#include "tfmem/detail/analysis/trace_records.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The allocators of one task.
class TaskRecords {
 public:
  /// Appends them to `all`. `runs` are in the trace's order.
  TFMEM_COLD static void analyze(std::string_view task, std::vector<NodeRun> runs,
                                 std::vector<TracedAllocator>& all) {
    TaskRecords records(task);
    for (const NodeRun& run : runs) records.add_records(run);
    sort_runs(runs);
    records.add_unrecorded(runs);
    records.check_readings(runs);
    records.names_.for_each([&](const std::string&, std::size_t number) {
      all.push_back(records.allocators_[number].finish());
    });
  }

 private:
  /// Stands in where a run names no allocator: the one that served its device's largest request.
  struct MainAllocator {
    std::string_view name;
    std::int64_t bytes = -1;
  };

  explicit TaskRecords(std::string_view task) : task_(task) {}

  TFMEM_NOINLINE AllocatorRecords& allocator(std::string_view name) {
    const std::size_t known = names_.size();
    AllocatorRecords& records = names_.item_of(name, allocators_);
    if (names_.size() != known) records.name(name, task_);
    return records;
  }

  void add_records(const NodeRun& run) {
    while (main_allocators_.size() <= run.device) main_allocators_.emplace_back();
    for (const AllocatorMemoryUsed& memory : run.stats->memory) {
      allocator(memory.allocator_name).add(run, memory);
      MainAllocator& main = main_allocators_[run.device];
      if (memory.total_bytes > main.bytes) main = {memory.allocator_name, memory.total_bytes};
    }
  }

  void add_unrecorded(const std::vector<NodeRun>& runs) {
    OutputFollower outputs;
    for (const NodeRun& run : runs) {
      const NodeLabel label(run.stats->timeline_label);
      outputs.add(run, label);
      if (!runs_compiled_code(label.type)) continue;
      const std::string_view name = main_allocators_[run.device].name;
      if (!name.empty()) allocator(name).add_compiled(run);
    }
    for (const SortKey& turn : outputs.starts_and_ends()) {
      const UnrecordedBuffer& buffer = outputs.buffer(turn);
      std::string_view name = buffer.description->allocator_name;
      if (name.empty()) name = main_allocators_[buffer.producer.device].name;
      if (!name.empty()) allocator(name).add(buffer, OutputFollower::is_end(turn));
    }
  }

  void check_readings(const std::vector<NodeRun>& runs) {
    // A node lets go of its inputs between computing and its end. So a free is done once all the
    // nodes that had finished computing have ended.
    std::vector<std::int64_t> latest_ends(runs.size());
    for (std::size_t i = 0; i < runs.size(); ++i) {
      latest_ends[i] =
          i > 0 && latest_ends[i - 1] > runs[i].end() ? latest_ends[i - 1] : runs[i].end();
    }
    const auto settled = [&](std::int64_t time) {
      const auto next = std::partition_point(
          runs.begin(), runs.end(), [&](const NodeRun& run) { return run.computed() <= time; });
      // `time` is never before the freeing record's own run has computed.
      const std::int64_t end = latest_ends[static_cast<std::size_t>(next - runs.begin()) - 1];
      return end > time ? end : time;
    };
    for (const NodeRun& run : runs) {
      for (const AllocatorMemoryUsed& memory : run.stats->memory) {
        AllocatorRecords& records = allocator(memory.allocator_name);
        if (records.has_readings()) records.check(run, memory, settled);
      }
    }
  }

  std::string_view task_;
  Names names_;
  std::vector<AllocatorRecords> allocators_;
  /// By device.
  std::vector<MainAllocator> main_allocators_;
};

/// The time of the first sample of any allocator that did something.
inline std::int64_t start_time_of(const std::vector<TracedAllocator>& allocators) {
  std::int64_t first = INT64_MAX;
  for (const TracedAllocator& allocator : allocators) {
    if (allocator.use && allocator.use->timeline.front().time < first) {
      first = allocator.use->timeline.front().time;
    }
  }
  return first == INT64_MAX ? 0 : first;
}

TFMEM_COLD inline Result<std::vector<TracedAllocator>> allocators_of(const StepStats& trace) {
  if (trace.dev_stats.empty()) {
    return no_answer("there are no step stats; run the step with trace_level=FULL_TRACE");
  }
  Names tasks;
  struct Task {
    Names devices;
    std::vector<NodeRun> runs;
  };
  std::vector<Task> of_task;
  for (const DeviceStepStats& device : trace.dev_stats) {
    Task& task = tasks.item_of(task_of(device.device), of_task);
    const std::size_t number = task.devices.number_of(device.device);
    for (const NodeExecStats& node : device.node_stats) task.runs.push_back({&node, number});
  }
  std::vector<TracedAllocator> all;
  tasks.for_each([&](const std::string& task, std::size_t number) {
    TaskRecords::analyze(task, std::move(of_task[number].runs), all);
  });
  if (all.empty()) return no_answer("the trace has no allocation records");
  const std::int64_t start_time = start_time_of(all);
  for (TracedAllocator& allocator : all) {
    if (!allocator.use || allocator.use->timeline.front() != Sample{INT64_MAX, 0}) continue;
    allocator.use->peak.time = allocator.use->timeline.front().time = start_time;
  }
  return all;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
