#pragma once

// The order in which a task's runs finished computing. Times are whole microseconds, and a trace
// lists a node when its thread gets round to it, so a consumer may come before its producer.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <vector>

#include "tfmem/detail/memory/names.hpp"
#include "tfmem/detail/memory/trace/node_run.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Orders the runs that finished in one microsecond.
class TiedRuns {
 public:
  /// Puts each after its producers, and keeps the order otherwise.
  static void order(std::span<NodeRun> runs) {
    if (!may_be_out_of_order(runs)) return;
    TiedRuns tied(runs);
    for (std::size_t i = 0; i < runs.size(); ++i) tied.place(i);
    std::ranges::copy(tied.ordered_, runs.begin());
  }

 private:
  enum class State : std::uint8_t { unvisited, awaits_producers, placed };

  /// A buffer's address, allocation id and size.
  using BufferKey = std::tuple<std::uint64_t, std::int64_t, std::int64_t>;

  /// A producer has outputs, and starts no later than its consumer.
  static bool may_be_out_of_order(std::span<const NodeRun> runs) {
    std::int64_t latest_start = runs.front().start();
    for (const NodeRun& run : runs.subspan(1)) {
      if (run.start() <= latest_start && !run.stats->output.empty()) return true;
      latest_start = (std::max)(latest_start, run.start());
    }
    return false;
  }

  static std::optional<BufferKey> key_of(const NodeOutput& output) {
    const AllocationDescription* const buffer = buffer_of(output.tensor_description);
    if (buffer == nullptr) return std::nullopt;
    return BufferKey(buffer->ptr, buffer->allocation_id, buffer->requested_bytes);
  }

  explicit TiedRuns(std::span<const NodeRun> runs) : runs_(runs), states_(runs.size()) {
    for (std::size_t i = 0; i < runs.size(); ++i) {
      const NodeExecStats& node = *runs[i].stats;
      // A NextIteration's consumer is in the loop's next round, so it may rightly be listed later.
      if (node.output.empty() || NodeLabel(node.timeline_label).type.ends_with("NextIteration")) {
        continue;
      }
      if (!node.node_name.empty()) by_name_.try_emplace(shortened(node.node_name), i);
      if (node.memory.empty()) continue;
      for (const NodeOutput& output : node.output) {
        if (const auto key = key_of(output)) by_buffer_.try_emplace(*key, i);
      }
    }
  }

  /// Searches depth first. A chain may be of any length, so this has a stack of its own.
  void place(std::size_t first) {
    for (stack_.push_back(first); !stack_.empty();) {
      const std::size_t run = stack_.back();
      if (states_[run] == State::unvisited) {
        states_[run] = State::awaits_producers;
        push_producers(runs_[run]);
        continue;
      }
      if (states_[run] == State::awaits_producers) ordered_.push_back(runs_[run]);
      states_[run] = State::placed;
      stack_.pop_back();
    }
  }

  void push_producers(const NodeRun& run) {
    const auto push = [&](const auto& producers, const auto& key) {
      const auto found = producers.find(key);
      if (found == producers.end() || states_[found->second] != State::unvisited) return;
      if (runs_[found->second].start() <= run.start()) stack_.push_back(found->second);
    };
    for (std::string_view inputs = NodeLabel(run.stats->timeline_label).inputs; !inputs.empty();) {
      std::string_view input = take_until(inputs, ", ");
      if (input.starts_with('^')) input.remove_prefix(1);
      push(by_name_, shortened(take_until(input, ":")));
    }
    // A run that allocates nothing passes on another's buffers. That shows its producer where no
    // label does, as between devices.
    if (!run.stats->memory.empty()) return;
    for (const NodeOutput& output : run.stats->output) {
      if (const auto key = key_of(output)) push(by_buffer_, *key);
    }
  }

  std::span<const NodeRun> runs_;
  std::vector<State> states_;
  /// The first run of each node, and the first to allocate each buffer, as indexes into `runs_`.
  std::map<std::string_view, std::size_t> by_name_;
  std::map<BufferKey, std::size_t> by_buffer_;
  std::vector<std::size_t> stack_;
  std::vector<NodeRun> ordered_;
};

inline void sort_runs(std::vector<NodeRun>& runs) {
  std::ranges::stable_sort(runs, {}, &NodeRun::computed);
  for (auto first = runs.begin(); first != runs.end();) {
    const auto end = std::find_if(
        first, runs.end(), [&](const NodeRun& run) { return run.computed() != first->computed(); });
    TiedRuns::order({first, end});
    first = end;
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
