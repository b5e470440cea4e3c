#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string_view>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/detail/memory/answers.hpp"
#include "tfmem/detail/memory/names.hpp"
#include "tfmem/detail/memory/result_budget.hpp"
#include "tfmem/detail/memory/trace/order.hpp"
#include "tfmem/detail/memory/trace/outputs.hpp"
#include "tfmem/detail/memory/trace/records.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The allocators of one task.
class TaskRecords {
 public:
  /// Takes the task's devices in the trace's order.
  void add(const DeviceStepStats& stats) {
    TracedDevice& device = entry_for(devices_, stats.device);
    for (const NodeExecStats& node : stats.node_stats) {
      listed_.push_back({&node, &device});
      for (const AllocatorMemoryUsed& memory : node.memory) {
        if (memory.total_bytes > device.largest_request) {
          device = {memory.allocator_name, memory.total_bytes};
        }
      }
    }
  }

  /// Appends the task's allocators to `all`, in order of name. Call it once.
  void analyze(std::string_view task, std::vector<TracedAllocator>& all) {
    const std::vector<NodeRun> runs = number_runs(listed_);
    for (const NodeRun& run : listed_) {
      for (const AllocatorMemoryUsed& memory : run.stats->memory) {
        allocator(memory.allocator_name).add(run, memory);
      }
    }
    add_unrecorded(runs);
    check_readings(runs);
    for (auto& [name, records] : allocators_) {
      TracedAllocator& added = all.emplace_back();
      added.name = name;
      added.process = task;
      records.write_to(added);
    }
  }

 private:
  AllocatorRecords& allocator(std::string_view name) {
    return allocators_.try_emplace(shortened(name), name).first->second;
  }

  void add_unrecorded(const std::vector<NodeRun>& runs) {
    OutputFollower outputs;
    for (const NodeRun& run : runs) {
      const NodeLabel label(run.stats->timeline_label);
      outputs.add(run, label);
      const std::string_view name = run.device->main_allocator;
      if (runs_compiled_code(label.type) && !name.empty()) allocator(name).add_compiled(run);
    }
    for (const LifeEvent& event : life_events(outputs.buffers())) {
      std::string_view name = event.buffer->description->allocator_name;
      if (name.empty()) name = event.buffer->producer.device->main_allocator;
      if (!name.empty()) allocator(name).add(event);
    }
  }

  void check_readings(const std::vector<NodeRun>& runs) {
    // A node lets go of its inputs between computing and its end. So a free is done once all the
    // nodes that had finished computing have ended.
    std::vector<std::int64_t> latest_ends = {INT64_MIN};
    for (const NodeRun& run : runs)
      latest_ends.push_back((std::max)(latest_ends.back(), run.end()));
    const auto done_by = [&](std::int64_t time) {
      const auto computed = std::ranges::upper_bound(runs, time, {}, &NodeRun::computed);
      return (std::max)(time, latest_ends[static_cast<std::size_t>(computed - runs.begin())]);
    };
    for (const NodeRun& run : runs) {
      for (const AllocatorMemoryUsed& memory : run.stats->memory) {
        AllocatorRecords& records = allocator(memory.allocator_name);
        if (records.has_readings()) records.check(run, memory, done_by);
      }
    }
  }

  ByName<TracedDevice> devices_;
  /// The runs as the trace lists them.
  std::vector<NodeRun> listed_;
  std::map<std::string_view, AllocatorRecords> allocators_;
};

/// The time of the first sample of any allocator that did something.
inline std::int64_t start_time_of(const std::vector<TracedAllocator>& allocators) {
  std::int64_t first = idle_sample.time;
  for (const TracedAllocator& allocator : allocators) {
    if (allocator.use) first = (std::min)(first, allocator.use->timeline.front().time);
  }
  return first == idle_sample.time ? 0 : first;
}

inline std::size_t count_allocators(const NodeExecStats& node) {
  std::set<std::string_view> names;
  for (const AllocatorMemoryUsed& memory : node.memory) names.insert(memory.allocator_name);
  for (const NodeOutput& output : node.output) {
    if (const auto* buffer = buffer_of(output.tensor_description))
      names.insert(buffer->allocator_name);
  }
  return names.size();
}

/// Each allocator gets its own copy of a node's and a task's name. Real nodes use only a few
/// allocators, so the copies past those are bounded, or they could grow with the square of the
/// file.
inline bool repeats_names_too_often(const StepStats& trace) {
  constexpr std::size_t usual_allocators = 8;
  ResultBudget budget(8 << 20);
  for (const DeviceStepStats& device : trace.dev_stats) {
    for (const NodeExecStats& node : device.node_stats) {
      if (node.memory.size() + node.output.size() <= usual_allocators) continue;
      const std::size_t allocators = count_allocators(node);
      if (allocators <= usual_allocators) continue;
      const std::uint64_t names =
          shortened(node.node_name).size() + shortened(device.device).size();
      if (!budget.spend(names * allocators)) return true;
    }
  }
  return false;
}

inline Result<std::vector<TracedAllocator>> allocators_of(const StepStats& trace) {
  if (repeats_names_too_often(trace)) {
    return Error{.code = ErrorCode::memory_limit,
                 .cause = "the trace's nodes use too many allocators each"};
  }
  if (trace.dev_stats.empty()) {
    return no_answer("there are no step stats; run the step with trace_level=FULL_TRACE");
  }
  ByName<TaskRecords> tasks;
  for (const DeviceStepStats& device : trace.dev_stats) {
    entry_for(tasks, task_of(device.device)).add(device);
  }
  std::vector<TracedAllocator> all;
  for (auto& [task, records] : tasks) records.analyze(task, all);
  if (all.empty()) return no_answer("the trace has no allocation records");
  const std::int64_t start_time = start_time_of(all);
  for (TracedAllocator& allocator : all) {
    if (!allocator.use || allocator.use->timeline.front() != idle_sample) continue;
    allocator.use->peak.time = allocator.use->timeline.front().time = start_time;
  }
  return all;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
