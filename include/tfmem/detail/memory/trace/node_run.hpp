#pragma once

// What one entry of a trace says besides its records.

#include <algorithm>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/memory/saturating.hpp"
#include "tfmem/detail/memory/tensor.hpp"
#include "tfmem/messages/step_stats.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The part of `text` before `separator`, or all of it. `text` keeps what follows.
inline std::string_view take_until(std::string_view& text, std::string_view separator) {
  const std::size_t at = text.find(separator);
  const std::string_view head = text.substr(0, at);
  text.remove_prefix(at == std::string_view::npos ? text.size() : at + separator.size());
  return head;
}

/// Such as `/job:worker/replica:0/task:1`; empty for a device that names no task.
inline std::string_view task_of(std::string_view device) {
  std::string_view rest = device;
  take_until(rest, "/task:");
  const std::size_t start = device.size() - rest.size();
  return rest.empty() ? std::string_view() : device.substr(0, start + take_until(rest, "/").size());
}

/// What a trace shows of a device as a whole.
struct TracedDevice {
  /// The allocator that served the device's largest request. It stands in where a run names none.
  std::string_view main_allocator{};
  std::int64_t largest_request = -1;
};

/// One run of one node.
struct NodeRun {
  const NodeExecStats* stats = nullptr;
  const TracedDevice* device = nullptr;
  /// Its place in the order in which the task's runs finished computing.
  std::int64_t number = 0;

  [[nodiscard]] std::int64_t start() const { return stats->all_start_micros; }
  /// From here to `end()` it hands on its outputs, reads its allocators and lets go of its inputs.
  [[nodiscard]] std::int64_t computed() const {
    return saturated_sum(start(), stats->op_end_rel_micros);
  }
  [[nodiscard]] std::int64_t end() const {
    return (std::max)(computed(), saturated_sum(start(), stats->all_end_rel_micros));
  }
};

/// A `timeline_label`, which reads `name = Type(input, input:1)`. Empty for any other.
struct NodeLabel {
  explicit NodeLabel(std::string_view label) {
    take_until(label, " = ");
    type = take_until(label, "(");
    inputs = take_until(label, ")");
  }

  std::string_view type;
  std::string_view inputs;
};

/// Whether operations of this type give out tensors that were there already: constants, variables,
/// arguments, and the elements of containers.
inline bool hands_on_stored_tensors(std::string_view type) {
  static constexpr std::string_view parts[] = {
      "Const",      "Variable",    "Handle",   "_Arg",    "_DeviceArg", "Placeholder",
      "TensorList", "TensorArray", "StackPop", "Dequeue", "Unstage",    "SessionTensor"};
  return std::ranges::any_of(
      parts, [type](std::string_view part) { return type.find(part) != std::string_view::npos; });
}

/// Whether operations of this type run compiled code, whose buffers are never recorded.
inline bool runs_compiled_code(std::string_view type) {
  return type == "_XlaRun" || type.starts_with("XlaLaunch");
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
