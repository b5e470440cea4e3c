#pragma once

// Finds the buffers that bypass a trace's records. XLA, tf.data and copies between devices allocate
// without one, but their buffers show up as outputs.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/detail/analysis/node_run.hpp"
#include "tfmem/detail/analysis/totals.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A buffer without a record, and the time for which it was surely live: from the first output
/// that shows it to the last node that takes it as an input.
struct UnrecordedBuffer {
  NodeRun producer{};
  /// For a tensor from another task, it has a size only.
  const AllocationDescription* description = nullptr;
  std::int64_t until = 0;
  /// Its address has gone to another buffer.
  bool ended = false;
  /// That happened right at `until`.
  bool replaced = false;
};

/// Follows the outputs of one task.
class OutputFollower {
 public:
  /// Runs come in the order in which they finish computing.
  TFMEM_NOINLINE void add(const NodeRun& run) {
    inputs_.clear();
    if (!buffers_.empty()) take_inputs(run);
    for (const NodeOutput& output : run.stats->output) {
      const AllocationDescription* const description = buffer_of(output.tensor_description);
      if (description == nullptr) continue;
      if (description->allocator_name.empty()) {
        receive(run, *description);
      } else if (description->ptr != 0 || description->allocation_id != 0) {
        // With neither, the memory only borrows an allocator's name, as a NumPy array does.
        name_output(run.stats->node_name, output.slot, follow(run, *description));
      }
    }
  }

  [[nodiscard]] const std::vector<UnrecordedBuffer>& unrecorded() const { return buffers_; }

 private:
  static constexpr std::size_t none = Names::absent;

  /// The last output at one address.
  struct Sighting {
    const AllocationDescription* description = nullptr;
    std::size_t buffer = none;
  };

  void take_inputs(const NodeRun& run) {
    const NodeLabel label(run.stats->timeline_label);
    for (std::string_view rest = label.inputs; !rest.empty();) {
      const std::string_view input = take_until(rest, ", ");
      std::size_t name = output_names_.find(input);
      // What another task sends as `a` is received as `a_S1`.
      if (name == none) name = output_names_.find(input.substr(0, input.rfind("_S")));
      if (name == none || outputs_[name] == none) continue;
      inputs_.push_back(outputs_[name]);
      extend(outputs_[name], label.type.ends_with("Retval") ? INT64_MAX : run.computed());
    }
  }

  /// The unrecorded buffer that an output is, or `none`.
  std::size_t follow(const NodeRun& run, const AllocationDescription& now) {
    const std::uint64_t address =
        now.ptr != 0 ? now.ptr : static_cast<std::uint64_t>(now.allocation_id);
    std::uint64_t& count = sighting_counts_[address];
    if (count == 0) {
      sightings_.emplace_back();
      count = sightings_.size();
    }
    Sighting& last = sightings_[static_cast<std::size_t>(count - 1)];
    if (last.description != nullptr && is_same(last, run, now)) {
      if (last.buffer != none) extend(last.buffer, run.computed());
      return last.buffer;
    }
    if (last.buffer != none) end(buffers_[last.buffer], run.computed());
    last = {&now, is_recorded(run, now) || is_stored(run, now) ? none : adopt(run, now)};
    return last.buffer;
  }

  /// Not every allocator numbers its buffers, and a new one may get the address of an old one.
  [[nodiscard]] bool is_same(const Sighting& last, const NodeRun& run,
                             const AllocationDescription& now) const {
    if (last.description->allocation_id != now.allocation_id ||
        last.description->requested_bytes != now.requested_bytes) {
      return false;
    }
    if (now.allocation_id != 0) return true;
    if (last.buffer == none) return !now.has_single_reference;
    for (const std::size_t input : inputs_) {
      if (input == last.buffer) return true;
    }
    return is_stored(run, now);
  }

  static bool is_recorded(const NodeRun& run, const AllocationDescription& buffer) {
    for (const AllocatorMemoryUsed& memory : run.stats->memory) {
      if (memory.allocator_name != buffer.allocator_name) continue;
      if (memory.total_bytes >= buffer.requested_bytes) return true;
      for (const AllocationRecord& record : memory.allocation_records) {
        if (record.alloc_bytes >= buffer.requested_bytes) return true;
      }
    }
    return buffer.requested_bytes <= 0;
  }

  /// Whether a buffer that appears here for the first time was there before.
  static bool is_stored(const NodeRun& run, const AllocationDescription& buffer) {
    const auto& stats = run.stats->memory_stats;
    if (stats && stats->persistent_memory_size > 0) return true;
    const std::string_view type = NodeLabel(run.stats->timeline_label).type;
    return type.empty() ? !buffer.has_single_reference : hands_on_stored_tensors(type);
  }

  std::size_t adopt(const NodeRun& run, const AllocationDescription& now) {
    // A tensor from another task shows its address only when a node passes it on.
    for (const std::size_t input : inputs_) {
      const AllocationDescription*& known = buffers_[input].description;
      if (!known->allocator_name.empty() || known->requested_bytes != now.requested_bytes) continue;
      known = &now;
      return input;
    }
    buffers_.push_back({run, &now, run.computed()});
    return buffers_.size() - 1;
  }

  /// Such an entry is labelled `[1.0MB] [2Gb/s] edge_5_NAME from DEVICE to DEVICE`.
  void receive(const NodeRun& run, const AllocationDescription& tensor) {
    // Tasks exchange scalars all the time, which are no reason to doubt a peak.
    constexpr std::int64_t smallest = 1024;
    std::string_view label = run.stats->timeline_label;
    take_until(label, "edge_");
    take_until(label, "_");
    if (label.empty() || tensor.requested_bytes < smallest) return;
    buffers_.push_back({run, &tensor, run.computed()});
    name_output(take_until(label, " "), 0, buffers_.size() - 1);
  }

  void name_output(std::string_view node, std::int32_t slot, std::size_t buffer) {
    if (buffers_.empty()) return;
    std::string name(node);
    if (slot != 0) append_number(name, ":", static_cast<std::uint32_t>(slot));
    if (buffer != none || output_names_.find(name) != none) {
      output_names_.item_of(name, outputs_) = buffer;
    }
  }

  void extend(std::size_t index, std::int64_t time) {
    UnrecordedBuffer& buffer = buffers_[index];
    if (!buffer.ended && time > buffer.until) buffer.until = time;
  }

  static void end(UnrecordedBuffer& buffer, std::int64_t time) {
    buffer.ended = true;
    buffer.replaced = time <= buffer.until;
    if (buffer.replaced) buffer.until = time;
  }

  std::vector<UnrecordedBuffer> buffers_;
  /// For each address, how many sightings there were once it had its own.
  ByNumber<std::uint64_t> sighting_counts_;
  std::vector<Sighting> sightings_;
  /// The unrecorded buffer that each output, such as `a` or `a:1`, last was.
  Names output_names_;
  std::vector<std::size_t> outputs_;
  /// Those among the current run's inputs.
  std::vector<std::size_t> inputs_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
