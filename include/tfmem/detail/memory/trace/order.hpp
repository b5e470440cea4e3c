#pragma once

// The order in which a task's runs finished computing. Times are whole microseconds, and a trace
// lists a node when its thread gets round to it, so a consumer may come before its producer.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/detail/memory/totals.hpp"
#include "tfmem/detail/memory/trace/node_run.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The runs that finished in one microsecond.
class TiedRuns {
 public:
  /// Puts each after its producers, and keeps the order otherwise.
  static void order(NodeRun* runs, std::size_t count) {
    TiedRuns tied(runs, count);
    for (std::size_t i = 0; i < count; ++i) tied.place(i);
    for (std::size_t i = 0; i < count; ++i) runs[i] = tied.ordered_[i];
  }

 private:
  enum State : std::size_t { waiting, opened, placed };

  TiedRuns(const NodeRun* runs, std::size_t count) : runs_(runs), states_(count) {
    for (std::size_t i = 0; i < count; ++i) {
      const NodeExecStats& node = *runs[i].stats;
      // Its consumer is in the loop's next round, so it may rightly be listed later.
      if (node.output.empty() || NodeLabel(node.timeline_label).type.ends_with("NextIteration")) {
        continue;
      }
      offer(node.node_name, i);
      if (node.memory.empty()) continue;
      for (const NodeOutput& output : node.output) offer(identity_of(output), i);
    }
  }

  /// Shows who made a buffer where no label does, as between devices. Empty without a buffer.
  static std::string identity_of(const NodeOutput& output) {
    std::string identity;
    if (const AllocationDescription* const buffer = buffer_of(output.tensor_description)) {
      append_number(identity, " ", buffer->ptr);
      append_number(identity, " ", static_cast<std::uint64_t>(buffer->allocation_id));
      append_number(identity, " ", static_cast<std::uint64_t>(buffer->requested_bytes));
    }
    return identity;
  }

  void offer(std::string_view product, std::size_t run) {
    if (!product.empty() && products_.number_of(product) == producers_.size()) {
      producers_.push_back(run);
    }
  }

  /// A chain may be of any length, so this has a stack of its own.
  void place(std::size_t first) {
    for (stack_.push_back(first); !stack_.empty();) {
      const std::size_t run = stack_.back();
      if (states_[run] == waiting) {
        states_[run] = opened;
        need_inputs(runs_[run]);
        continue;
      }
      if (states_[run] == opened) ordered_.push_back(runs_[run]);
      states_[run] = placed;
      stack_.pop_back();
    }
  }

  void need_inputs(const NodeRun& run) {
    for (std::string_view inputs = NodeLabel(run.stats->timeline_label).inputs; !inputs.empty();) {
      std::string_view input = take_until(inputs, ", ");
      if (input.starts_with('^')) input.remove_prefix(1);
      need(take_until(input, ":"), run);
    }
    if (!run.stats->memory.empty()) return;
    for (const NodeOutput& output : run.stats->output) need(identity_of(output), run);
  }

  void need(std::string_view product, const NodeRun& consumer) {
    const std::size_t number = products_.find(product);
    if (number == Names::absent) return;
    const std::size_t producer = producers_[number];
    if (states_[producer] == waiting && runs_[producer].start() <= consumer.start()) {
      stack_.push_back(producer);
    }
  }

  const NodeRun* runs_;
  std::vector<std::size_t> states_;
  /// Nodes' names and buffers' identities, each with the first run to give it.
  Names products_;
  std::vector<std::size_t> producers_;
  std::vector<std::size_t> stack_;
  std::vector<NodeRun> ordered_;
};

inline void sort_runs(std::vector<NodeRun>& runs) {
  sort_by(runs, [](const NodeRun& run) { return run.computed(); });
  for (std::size_t first = 0, end = 0; first < runs.size(); first = end) {
    // A producer has outputs, and starts no later than its consumer.
    bool in_doubt = false;
    std::int64_t latest_start = runs[first].start();
    for (end = first + 1; end < runs.size() && runs[end].computed() == runs[first].computed();
         ++end) {
      if (runs[end].start() > latest_start) {
        latest_start = runs[end].start();
      } else if (!runs[end].stats->output.empty()) {
        in_doubt = true;
      }
    }
    if (in_doubt) TiedRuns::order(&runs[first], end - first);
  }
}

/// Gives each run its number, and returns them in that order.
inline std::vector<NodeRun> number_runs(std::vector<NodeRun>& listed) {
  std::int64_t next = 0;
  for (NodeRun& run : listed) run.number = next++;
  std::vector<NodeRun> sorted = listed;
  sort_runs(sorted);
  next = 0;
  for (NodeRun& run : sorted) {
    listed[static_cast<std::size_t>(run.number)].number = next;
    run.number = next++;
  }
  return sorted;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
