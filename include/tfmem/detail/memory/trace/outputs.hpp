#pragma once

// Finds the buffers that bypass a trace's records. XLA, tf.data and copies between devices allocate
// without one, but their buffers show up as outputs.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/detail/memory/totals.hpp"
#include "tfmem/detail/memory/trace/node_run.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A buffer without a record, and the time for which it was surely live: from the first output
/// that shows it to the last node that takes it as an input.
struct UnrecordedBuffer {
  NodeRun producer{};
  /// For a tensor from another task, it has a size only.
  const AllocationDescription* description = nullptr;
  std::int64_t until = 0;
  /// The last run to take it as an input.
  const NodeExecStats* consumer = nullptr;
  /// Its address has gone to another buffer.
  bool ended = false;
  /// That happened right at `until`.
  bool replaced = false;
  /// Where only a part of it surely has no record, that part; otherwise 0.
  std::int64_t part = 0;
  /// The number of the last run that needs it.
  std::int64_t last_run = 0;
};

/// Follows the outputs of one task.
class OutputFollower {
 public:
  /// Runs come in the order in which they finish computing.
  void add(const NodeRun& run, const NodeLabel& label) {
    run_ = run;
    type_ = shortened(label.type);
    received_inputs_.clear();
    if (!buffers_.empty()) take_inputs(label.inputs);
    note_records();
    for (const NodeOutput& output : run.stats->output) {
      const AllocationDescription* const description = buffer_of(output.tensor_description);
      if (description == nullptr) continue;
      if (description->allocator_name.empty()) {
        receive(*description);
      } else if (description->ptr != 0 || description->allocation_id != 0) {
        // With neither, the memory only borrows an allocator's name, as a NumPy array does.
        name_output(run.stats->node_name, output.slot, follow(*description));
      }
    }
  }

  /// Two keys for each buffer, in the order that holds within a microsecond. A run's inputs are
  /// live along with its outputs, unless an output takes their place, and no longer.
  [[nodiscard]] std::vector<SortKey> starts_and_ends() const {
    std::vector<SortKey> turns(2 * buffers_.size());
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      const UnrecordedBuffer& buffer = buffers_[i];
      turns[2 * i] = {2 * buffer.producer.number, 2 * i};
      turns[2 * i + 1] = {2 * buffer.last_run + (buffer.replaced ? 0 : 1), 2 * i + 1};
    }
    sort_keys(turns);
    return turns;
  }

  [[nodiscard]] const UnrecordedBuffer& buffer(SortKey turn) const {
    return buffers_[static_cast<std::size_t>(turn.place / 2)];
  }
  static bool is_end(SortKey turn) { return turn.place % 2 != 0; }

 private:
  static constexpr std::size_t none = Names::absent;

  /// The last output at one address.
  struct Sighting {
    const AllocationDescription* description = nullptr;
    std::size_t buffer = none;
  };

  /// What the last run to use an allocator has on record there.
  struct Recorded {
    const NodeExecStats* run = nullptr;
    std::int64_t bytes = 0;
    /// What its outputs so far leave of that.
    std::int64_t left = 0;
  };

  void take_inputs(std::string_view inputs) {
    while (!inputs.empty()) {
      const std::string_view input = take_until(inputs, ", ");
      std::size_t name = output_names_.find(input);
      // What another task sends as `a` is received as `a_S1`.
      if (name == none) name = output_names_.find(input.substr(0, input.rfind("_S")));
      if (name == none || outputs_[name] == none) continue;
      UnrecordedBuffer& buffer = buffers_[outputs_[name]];
      buffer.consumer = run_.stats;
      extend(buffer, type_.ends_with("Retval") ? INT64_MAX : run_.computed());
      if (buffer.description->allocator_name.empty()) {
        received_inputs_[size_key(*buffer.description)] = outputs_[name];
      }
    }
  }

  void note_records() {
    for (const AllocatorMemoryUsed& memory : run_.stats->memory) {
      Recorded& recorded = allocator_names_.item_of(memory.allocator_name, recorded_);
      if (recorded.run != run_.stats) recorded = {run_.stats};
      std::int64_t sum = 0;
      for (const AllocationRecord& record : memory.allocation_records) {
        if (record.alloc_bytes > 0) add_saturating(sum, record.alloc_bytes);
      }
      add_saturating(recorded.bytes, sum > memory.total_bytes ? sum : memory.total_bytes);
      recorded.left = recorded.bytes;
    }
  }

  /// The unrecorded buffer that an output is, or `none`.
  std::size_t follow(const AllocationDescription& now) {
    const std::uint64_t address =
        now.ptr != 0 ? now.ptr : static_cast<std::uint64_t>(now.allocation_id);
    std::uint64_t& count = sighting_counts_[address];
    if (count == 0) {
      sightings_.emplace_back();
      count = sightings_.size();
    }
    Sighting& last = sightings_[static_cast<std::size_t>(count - 1)];
    if (last.description != nullptr && is_same(last, now)) {
      if (last.buffer != none) extend(buffers_[last.buffer], run_.computed());
      return last.buffer;
    }
    if (last.buffer != none) end(buffers_[last.buffer], run_.computed());
    last = {&now, explain(now)};
    return last.buffer;
  }

  /// Not every allocator numbers its buffers, and a new one may get the address of an old one.
  [[nodiscard]] bool is_same(const Sighting& last, const AllocationDescription& now) const {
    if (last.description->allocation_id != now.allocation_id ||
        last.description->requested_bytes != now.requested_bytes) {
      return false;
    }
    if (now.allocation_id != 0) return true;
    if (last.buffer == none) return !now.has_single_reference;
    const UnrecordedBuffer& buffer = buffers_[last.buffer];
    return buffer.consumer == run_.stats || buffer.producer.stats == run_.stats || is_stored(now);
  }

  /// What `follow` gives for an output that shows a buffer for the first time.
  std::size_t explain(const AllocationDescription& now) {
    const std::int64_t bytes = now.requested_bytes;
    if (bytes <= 0 || is_stored(now)) return none;
    const std::size_t allocator = allocator_names_.find(now.allocator_name);
    if (allocator == none) return adopt(now);
    Recorded& recorded = recorded_[allocator];
    if (recorded.run != run_.stats || bytes > recorded.bytes) return adopt(now);
    const std::int64_t excess = bytes - recorded.left;
    recorded.left = excess < 0 ? -excess : 0;
    // The outputs together exceed the records. Nothing says which has none, or how long it lives.
    if (excess > 0) buffers_[begin(now)].part = excess;
    return none;
  }

  /// Whether a buffer that appears here for the first time was there before.
  [[nodiscard]] bool is_stored(const AllocationDescription& buffer) const {
    const auto& stats = run_.stats->memory_stats;
    if (stats && stats->persistent_memory_size > 0) return true;
    return type_.empty() ? !buffer.has_single_reference : hands_on_stored_tensors(type_);
  }

  std::size_t adopt(const AllocationDescription& now) {
    // A tensor from another task shows its address only when a node passes it on.
    if (const auto input = received_inputs_.find(size_key(now)); input != received_inputs_.end()) {
      const auto index = static_cast<std::size_t>(input->second);
      received_inputs_.erase(input);
      buffers_[index].description = &now;
      return index;
    }
    return begin(now);
  }

  std::size_t begin(const AllocationDescription& now) {
    buffers_.push_back(
        {.producer = run_, .description = &now, .until = run_.computed(), .last_run = run_.number});
    return buffers_.size() - 1;
  }

  /// Such an entry is labelled `[1.0MB] [2Gb/s] edge_5_NAME from DEVICE to DEVICE`.
  void receive(const AllocationDescription& tensor) {
    // Tasks exchange scalars all the time, which are no reason to doubt a peak.
    constexpr std::int64_t smallest = 1024;
    std::string_view label = shortened(run_.stats->timeline_label);
    take_until(label, "edge_");
    take_until(label, "_");
    if (label.empty() || tensor.requested_bytes < smallest) return;
    name_output(take_until(label, " "), 0, begin(tensor));
  }

  static std::uint64_t size_key(const AllocationDescription& buffer) {
    return static_cast<std::uint64_t>(buffer.requested_bytes);
  }

  void name_output(std::string_view node, std::int32_t slot, std::size_t buffer) {
    if (buffers_.empty()) return;
    std::string name(shortened(node));
    if (slot != 0) append_number(name, ":", static_cast<std::uint32_t>(slot));
    if (buffer != none || output_names_.find(name) != none) {
      output_names_.item_of(name, outputs_) = buffer;
    }
  }

  void extend(UnrecordedBuffer& buffer, std::int64_t time) const {
    if (buffer.ended || time < buffer.until) return;
    buffer.until = time;
    buffer.last_run = run_.number;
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
  Names allocator_names_;
  std::vector<Recorded> recorded_;

  /// The current run, its type, and by size its inputs that have shown no address yet.
  NodeRun run_;
  std::string_view type_;
  ByNumber<std::uint64_t> received_inputs_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
