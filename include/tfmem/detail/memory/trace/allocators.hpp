#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/detail/memory/result_budget.hpp"
#include "tfmem/detail/memory/trace/order.hpp"
#include "tfmem/detail/memory/trace/outputs.hpp"
#include "tfmem/detail/memory/trace/records.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The allocators of one task.
class TaskRecords {
 public:
  /// Comes first, in the trace's order.
  void add(const DeviceStepStats& device) {
    const std::size_t number = devices_.number_of(device.device);
    for (const NodeExecStats& node : device.node_stats) listed_.push_back({&node, number});
  }

  /// Gives the number of allocators.
  std::size_t analyze() {
    runs_ = number_runs(listed_);
    for (const NodeRun& run : listed_) add_records(run);
    add_unrecorded();
    check_readings();
    return names_.size();
  }

  /// Fills so many elements from `next`, and gives their end.
  TracedAllocator* write_to(TracedAllocator* next, std::string_view task) {
    names_.for_each([&](const std::string& name, std::size_t number) {
      append_text(next->name, name);
      append_text(next->process, task);
      allocators_[number].write_to(*next++);
    });
    return next;
  }

 private:
  /// Stands in where a run names no allocator: the one that served its device's largest request.
  struct MainAllocator {
    std::string_view name;
    std::int64_t bytes = -1;
  };

  AllocatorRecords& allocator(std::string_view name) {
    if (last_ != nullptr && name == last_name_) return *last_;
    last_name_ = name;
    last_ = &names_.item_of(name, allocators_);
    last_->name(name);
    return *last_;
  }

  void add_records(const NodeRun& run) {
    while (main_allocators_.size() <= run.device) main_allocators_.emplace_back();
    for (const AllocatorMemoryUsed& memory : run.stats->memory) {
      allocator(memory.allocator_name).add(run, memory);
      MainAllocator& main = main_allocators_[run.device];
      if (memory.total_bytes > main.bytes) main = {memory.allocator_name, memory.total_bytes};
    }
  }

  void add_unrecorded() {
    OutputFollower outputs;
    for (const NodeRun& run : runs_) {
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

  void check_readings() {
    // A node lets go of its inputs between computing and its end. So a free is done once all the
    // nodes that had finished computing have ended.
    std::vector<std::int64_t> latest_ends(runs_.size());
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      latest_ends[i] =
          i > 0 && latest_ends[i - 1] > runs_[i].end() ? latest_ends[i - 1] : runs_[i].end();
    }
    const auto settled = [&](std::int64_t time) {
      const auto next = std::partition_point(
          runs_.begin(), runs_.end(), [&](const NodeRun& run) { return run.computed() <= time; });
      // `time` is never before the freeing record's own run has computed.
      const std::int64_t end = latest_ends[static_cast<std::size_t>(next - runs_.begin()) - 1];
      return end > time ? end : time;
    };
    for (const NodeRun& run : runs_) {
      for (const AllocatorMemoryUsed& memory : run.stats->memory) {
        AllocatorRecords& records = allocator(memory.allocator_name);
        if (records.has_readings()) records.check(run, memory, settled);
      }
    }
  }

  Names devices_;
  /// The runs as the trace lists them, and by their numbers.
  std::vector<NodeRun> listed_;
  std::vector<NodeRun> runs_;
  Names names_;
  std::vector<AllocatorRecords> allocators_;
  /// Most runs use the allocator of the run before.
  AllocatorRecords* last_ = nullptr;
  std::string_view last_name_;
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

/// Each allocator gets its own copy of a node's and a task's name. Real nodes use only a few
/// allocators, so the copies past those are bounded, or they could grow with the square of the
/// file.
inline bool repeats_names_too_often(const StepStats& trace) {
  constexpr std::size_t usual_allocators = 8;
  ResultBudget budget(8 << 20);
  for (const DeviceStepStats& device : trace.dev_stats) {
    for (const NodeExecStats& node : device.node_stats) {
      if (node.memory.size() + node.output.size() <= usual_allocators) continue;
      std::set<std::string_view> allocators;
      for (const AllocatorMemoryUsed& memory : node.memory)
        allocators.insert(memory.allocator_name);
      for (const NodeOutput& output : node.output) {
        const AllocationDescription* const buffer = buffer_of(output.tensor_description);
        if (buffer != nullptr) allocators.insert(buffer->allocator_name);
      }
      if (allocators.size() <= usual_allocators) continue;
      const std::uint64_t names =
          shortened(node.node_name).size() + shortened(device.device).size();
      if (!budget.spend(names * allocators.size())) return true;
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
  Names tasks;
  std::vector<TaskRecords> records;
  for (const DeviceStepStats& device : trace.dev_stats) {
    tasks.item_of(task_of(device.device), records).add(device);
  }
  std::size_t count = 0;
  for (TaskRecords& task : records) count += task.analyze();
  if (count == 0) return no_answer("the trace has no allocation records");
  std::vector<TracedAllocator> all(count);
  TracedAllocator* next = all.data();
  tasks.for_each([&](const std::string& task, std::size_t number) {
    next = records[number].write_to(next, task);
  });
  const std::int64_t start_time = start_time_of(all);
  for (TracedAllocator& allocator : all) {
    if (!allocator.use || allocator.use->timeline.front() != Sample{INT64_MAX, 0}) continue;
    allocator.use->peak.time = allocator.use->timeline.front().time = start_time;
  }
  return all;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
