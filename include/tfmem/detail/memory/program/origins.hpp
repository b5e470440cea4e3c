#pragma once

// Tells where in the user's code a buffer comes from.
//
// A buffer names its instruction, and that usually names an operation and a source line. The copies
// and broadcasts that the compiler adds name neither, yet around a loop they are often the largest
// buffers. Those are put down to the work that made their input, or else to the nearest that uses
// them.

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/analysis/program_buffer.hpp"
#include "tfmem/detail/memory/names.hpp"
#include "tfmem/detail/memory/program/heap.hpp"
#include "tfmem/detail/memory/program/shape.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// TensorFlow gives one of its own files as the source of every operation.
inline bool is_users_source(const std::optional<std::string>& source) {
  return source && source->find("tensorflow/python/") == std::string::npos &&
         source->find("tensorflow\\python\\") == std::string::npos;
}

class BufferOrigins {
 public:
  explicit BufferOrigins(const View<XlaModule>& module)
      : frames_(get<"stack_frame_index">(module).to_message()) {
    std::vector<View<XlaComputation>> computations;
    for (const View<XlaComputation>& computation : get<"computations">(module))
      computations.push_back(computation);
    // Backwards, so that every user and caller is known before what it uses or calls.
    std::for_each(computations.rbegin(), computations.rend(),
                  [this](const auto& one) { add(one); });
  }

  /// All that the program says of a buffer.
  ProgramBuffer describe(const PeakBuffer& live) {
    ProgramBuffer buffer{.bytes = live.bytes};
    Instruction* const found = find(live.origin);
    if (found == nullptr) return buffer;
    // A tuple may have thousands of parts, each a buffer, so its shape is decoded once.
    if (!found->shape) found->shape = get<"shape">(found->view).to_message();
    buffer.shape = shape_text(*found->shape, get<"shape_index">(live.origin));
    buffer.instruction = shortened(get<"name">(found->view));
    const View<XlaMetadata> metadata = get<"metadata">(found->view);
    buffer.operation = shortened(get<"op_name">(metadata));
    buffer.source = source_of(metadata);
    const Instruction* const served =
        buffer.operation.empty() && !buffer.source ? served_by(*found) : nullptr;
    if (served != nullptr) {
      const View<XlaMetadata> named = get<"metadata">(served->view);
      buffer.added_for = source_of(named);
      if (!is_users_source(buffer.added_for)) buffer.added_for = shortened(get<"op_name">(named));
    }
    return buffer;
  }

 private:
  struct Instruction {
    View<XlaInstruction> view{};
    /// The nearest instruction that uses it, or that calls its computation, and has an operation.
    const Instruction* named_user = nullptr;
    std::optional<XlaShape> shape{};
  };

  static bool has_operation(const Instruction& instruction) {
    return !get<"op_name">(get<"metadata">(instruction.view)).empty();
  }

  /// For an instruction that has no operation, the nearest that has one; possibly null.
  [[nodiscard]] const Instruction* served_by(const Instruction& added) const {
    const auto operands = get<"operand_ids">(added.view);
    const auto input = operands.empty() ? by_id_.end() : by_id_.find(operands.front());
    if (input == by_id_.end() || !has_operation(input->second)) return added.named_user;
    // Equal constants are merged, so the name of one may be that of unrelated work.
    const std::string_view opcode = get<"opcode">(input->second.view);
    return opcode == "constant" || opcode == "parameter" ? added.named_user : &input->second;
  }

  void add(const View<XlaComputation>& computation) {
    std::vector<Instruction*> in_order;
    for (const View<XlaInstruction>& instruction : get<"instructions">(computation)) {
      in_order.push_back(&by_id_[get<"id">(instruction)]);
      in_order.back()->view = instruction;
    }
    const Instruction* const caller = named_callers_[get<"id">(computation)];
    std::for_each(in_order.rbegin(), in_order.rend(),
                  [&](Instruction* one) { pass_name_on(*one, caller); });
  }

  void pass_name_on(Instruction& instruction, const Instruction* caller) {
    if (instruction.named_user == nullptr) instruction.named_user = caller;
    const Instruction* const named =
        has_operation(instruction) ? &instruction : instruction.named_user;
    if (named == nullptr) return;
    for (const std::int64_t id : get<"operand_ids">(instruction.view)) {
      if (const auto operand = by_id_.find(id); operand != by_id_.end())
        operand->second.named_user = named;
    }
    for (const std::int64_t id : get<"called_computation_ids">(instruction.view))
      named_callers_[id] = named;
  }

  Instruction* find(const View<XlaOrigin>& origin) {
    const std::string_view name = get<"instruction_name">(origin);
    if (name.empty()) {
      const auto found = by_id_.find(get<"instruction_id">(origin));
      return found != by_id_.end() ? &found->second : nullptr;
    }
    if (by_name_.empty()) {
      for (auto& [id, instruction] : by_id_) by_name_[get<"name">(instruction.view)] = &instruction;
    }
    return by_name_[name];
  }

  [[nodiscard]] std::optional<std::string> source_of(const View<XlaMetadata>& metadata) const {
    const auto at = [](const auto& items, std::int32_t id) {
      return id > 0 && std::cmp_less_equal(id, items.size())
                 ? &items[static_cast<std::size_t>(id - 1)]
                 : nullptr;
    };
    std::string_view file = get<"source_file">(metadata);
    std::int32_t line = get<"source_line">(metadata);
    if (file.empty()) {
      const XlaFrame* const frame = at(frames_.stack_frames, get<"stack_frame_id">(metadata));
      const XlaFileLine* const place =
          frame != nullptr ? at(frames_.file_locations, frame->file_location_id) : nullptr;
      const std::string* const name =
          place != nullptr ? at(frames_.file_names, place->file_name_id) : nullptr;
      if (name == nullptr) return std::nullopt;
      file = *name;
      line = place->line;
    }
    return std::string(shortened(file)) + ":" + std::to_string(line);
  }

  XlaFrames frames_;
  std::map<std::int64_t, Instruction> by_id_;
  /// Filled only for a program that needs it.
  std::map<std::string_view, Instruction*> by_name_;
  /// By the id of the computation that they call.
  std::map<std::int64_t, const Instruction*> named_callers_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
