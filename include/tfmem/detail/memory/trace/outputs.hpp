#pragma once

// XLA, tf.data and copies between devices allocate without a record, so a trace's records alone
// would give too low a peak. But each run also describes its outputs and names its inputs. An
// output that no record explains is thus an unrecorded buffer, and is live at least until the last
// run that takes it as an input. This file finds those buffers.

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "tfmem/detail/memory/names.hpp"
#include "tfmem/detail/memory/trace/node_run.hpp"
#include "tfmem/detail/memory/trace/output_records.hpp"
#include "tfmem/detail/memory/trace/unrecorded.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Follows the outputs of one task. A null `UnrecordedBuffer*` stands for a buffer that needs no
/// following, since it has a record or was there before the step.
class OutputFollower {
 public:
  /// Runs come in the order in which they finish computing.
  void add(const NodeRun& run, const NodeLabel& label) {
    run_ = run;
    type_ = shortened(label.type);
    received_inputs_.clear();
    records_.begin_run(*run.stats);
    if (!buffers_.empty()) keep_inputs(label.inputs);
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

  [[nodiscard]] const std::deque<UnrecordedBuffer>& buffers() const { return buffers_; }

 private:
  /// A buffer's address, or its allocation id if the trace gives no address.
  enum class Location : std::uint64_t {};

  /// The latest buffer at a location.
  struct Occupant {
    const AllocationDescription* description = nullptr;
    UnrecordedBuffer* unrecorded = nullptr;
  };

  static Location location_of(const AllocationDescription& output) {
    return output.ptr != 0 ? Location{output.ptr} : static_cast<Location>(output.allocation_id);
  }

  /// Keeps the run's inputs live until it has computed, or for good if it returns them.
  void keep_inputs(std::string_view inputs) {
    while (!inputs.empty()) {
      UnrecordedBuffer* const buffer = output_named(take_until(inputs, ", "));
      if (buffer == nullptr) continue;
      buffer->consumer = run_.stats;
      buffer->keep_until(type_.ends_with("Retval") ? INT64_MAX : run_.computed(), run_);
      if (buffer->description->allocator_name.empty()) {
        received_inputs_[buffer->description->requested_bytes] = buffer;
      }
    }
  }

  /// Finds the buffer that an output shows, which is either its location's occupant or a new one.
  UnrecordedBuffer* follow(const AllocationDescription& output) {
    Occupant& occupant = occupants_[location_of(output)];
    UnrecordedBuffer* const before = occupant.unrecorded;
    if (occupant.description != nullptr && is_same_buffer(occupant, output)) {
      if (before != nullptr) before->keep_until(run_.computed(), run_);
    } else {
      if (before != nullptr) before->lose_address(run_.computed());
      occupant = {&output, follow_new(output)};
    }
    return occupant.unrecorded;
  }

  /// Not every allocator numbers its buffers, and a new one may get the address of an old one.
  [[nodiscard]] bool is_same_buffer(const Occupant& occupant,
                                    const AllocationDescription& output) const {
    if (occupant.description->allocation_id != output.allocation_id ||
        occupant.description->requested_bytes != output.requested_bytes) {
      return false;
    }
    if (output.allocation_id != 0) return true;
    const UnrecordedBuffer* const buffer = occupant.unrecorded;
    if (buffer == nullptr) return !output.has_single_reference;
    return buffer->consumer == run_.stats || buffer->producer.stats == run_.stats ||
           is_stored(output);
  }

  /// For an output whose buffer has not appeared before.
  UnrecordedBuffer* follow_new(const AllocationDescription& output) {
    if (output.requested_bytes <= 0 || is_stored(output)) return nullptr;
    if (const std::optional<std::int64_t> excess = records_.spend_on(output)) {
      // If the outputs only together exceed the records, nothing says which of them has none. So
      // the excess counts for this moment only.
      if (*excess > 0) add_buffer(output)->part = excess;
      return nullptr;
    }
    // A tensor from another task shows its address only when a node passes it on.
    if (const auto input = received_inputs_.extract(output.requested_bytes)) {
      input.mapped()->description = &output;
      return input.mapped();
    }
    return add_buffer(output);
  }

  /// Whether an output was there before the run, as a constant or a variable is.
  [[nodiscard]] bool is_stored(const AllocationDescription& output) const {
    const auto& stats = run_.stats->memory_stats;
    if (stats && stats->persistent_memory_size > 0) return true;
    return type_.empty() ? !output.has_single_reference : hands_on_stored_tensors(type_);
  }

  /// For a tensor from another task, whose entry has a label such as
  /// `[1.0MB] [2Gb/s] edge_5_NAME from DEVICE to DEVICE`.
  void receive(const AllocationDescription& tensor) {
    // Tasks exchange scalars all the time, which should not make every peak a lower bound.
    constexpr std::int64_t smallest = 1024;
    std::string_view label = shortened(run_.stats->timeline_label);
    take_until(label, "edge_");
    take_until(label, "_");
    if (label.empty() || tensor.requested_bytes < smallest) return;
    name_output(take_until(label, " "), 0, add_buffer(tensor));
  }

  UnrecordedBuffer* add_buffer(const AllocationDescription& output) {
    return &buffers_.emplace_back(UnrecordedBuffer{.producer = run_, .description = &output});
  }

  /// Notes which buffer later runs mean when they name this output as an input.
  void name_output(std::string_view node, std::int32_t slot, UnrecordedBuffer* buffer) {
    if (buffers_.empty()) return;
    std::string name(shortened(node));
    if (slot != 0) name += ":" + std::to_string(static_cast<std::uint32_t>(slot));
    if (buffer != nullptr || outputs_.contains(shortened(name))) entry_for(outputs_, name) = buffer;
  }

  [[nodiscard]] UnrecordedBuffer* output_named(std::string_view name) const {
    auto found = outputs_.find(shortened(name));
    // What another task sends as `a` is received as `a_S1`.
    if (found == outputs_.end()) found = outputs_.find(shortened(name.substr(0, name.rfind("_S"))));
    return found == outputs_.end() ? nullptr : found->second;
  }

  /// A deque, since the maps point into it.
  std::deque<UnrecordedBuffer> buffers_;
  std::map<Location, Occupant> occupants_;
  /// By names such as `a` or `a:1`.
  ByName<UnrecordedBuffer*> outputs_;
  OutputRecords records_;

  /// The current run, and its operation's type.
  NodeRun run_;
  std::string_view type_;
  /// The current run's inputs that came from another task and have no address yet, by size.
  std::map<std::int64_t, UnrecordedBuffer*> received_inputs_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
