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
#include <vector>

#include "tfmem/analysis/program_buffer.hpp"
#include "tfmem/detail/memory/program/heap.hpp"
#include "tfmem/detail/memory/program/shape.hpp"
#include "tfmem/detail/memory/program/sources.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The user's own source line if the buffer has one, or else its operation. Possibly empty.
inline std::string own_place_of(const ProgramBuffer& buffer) {
  if (buffer.called_from) return *buffer.called_from;
  return buffer.source && !is_tensorflows_source(*buffer.source) ? *buffer.source
                                                                 : buffer.operation;
}

class BufferOrigins {
 public:
  explicit BufferOrigins(const View<XlaModule>& module) : lines_(module) {
    std::vector<View<XlaComputation>> computations;
    for (const View<XlaComputation>& computation : get<"computations">(module))
      computations.push_back(computation);
    // Backwards, so that every user and caller is known before what it uses or calls.
    std::for_each(computations.rbegin(), computations.rend(),
                  [this](const auto& one) { add(one); });
  }

  /// All that the program says of a buffer.
  ProgramBuffer describe(const PlannedBuffer& planned) {
    Instruction* const found = find(planned.origin);
    if (found == nullptr) return {.bytes = planned.bytes};
    ProgramBuffer buffer = work_of(*found);
    buffer.bytes = planned.bytes;
    // A tuple may have thousands of parts, each a buffer, so its shape is decoded once.
    if (!found->shape) found->shape = get<"shape">(found->view).to_message();
    buffer.shape = shape_text(*found->shape, get<"shape_index">(planned.origin));
    const Instruction* const served = own_place_of(buffer).empty() ? served_by(*found) : nullptr;
    if (served != nullptr) buffer.added_for = own_place_of(work_of(*served));
    return buffer;
  }

 private:
  struct Instruction {
    View<XlaInstruction> view{};
    View<XlaMetadata> metadata{};
    /// Its first operand or, for a parameter, what a `call` passes for it.
    std::optional<std::int64_t> input_id{};
    /// The nearest instruction that uses it, or that calls its computation, and has an operation.
    const Instruction* named_user = nullptr;
    std::optional<XlaShape> shape{};

    [[nodiscard]] bool has_operation() const { return !get<"op_name">(metadata).empty(); }
  };

  /// What is known of a computation from the instructions that call it.
  struct Callers {
    const Instruction* named = nullptr;
    std::vector<std::int64_t> argument_ids{};
  };

  void add(const View<XlaComputation>& computation) {
    const Callers& callers = callers_[get<"id">(computation)];
    std::vector<Instruction*> in_order;
    for (const View<XlaInstruction>& view : get<"instructions">(computation)) {
      const auto [place, is_new] = by_id_.try_emplace(
          get<"id">(view),
          Instruction{view, get<"metadata">(view), input_of(view, callers), callers.named});
      if (is_new) in_order.push_back(&place->second);
    }
    std::for_each(in_order.rbegin(), in_order.rend(),
                  [this](const Instruction* one) { tell_used(*one); });
  }

  static std::optional<std::int64_t> input_of(const View<XlaInstruction>& view,
                                              const Callers& callers) {
    if (const auto operands = get<"operand_ids">(view); !operands.empty()) return operands.front();
    const auto number = static_cast<std::uint64_t>(get<"parameter_number">(view));
    if (get<"opcode">(view) != "parameter" || number >= callers.argument_ids.size())
      return std::nullopt;
    return callers.argument_ids[static_cast<std::size_t>(number)];
  }

  /// Tells an instruction's operands, and the computations that it calls, who uses them.
  void tell_used(const Instruction& user) {
    const auto operands = get<"operand_ids">(user.view);
    const auto called = get<"called_computation_ids">(user.view);
    if (get<"opcode">(user.view) == "call" && !called.empty()) {
      callers_[called.front()].argument_ids.assign(operands.begin(), operands.end());
    }
    const Instruction* const named = user.has_operation() ? &user : user.named_user;
    if (named == nullptr) return;
    for (const std::int64_t id : operands) {
      if (const auto operand = by_id_.find(id); operand != by_id_.end())
        operand->second.named_user = named;
    }
    for (const std::int64_t id : called) callers_[id].named = named;
  }

  /// For an instruction that has no operation, the nearest that has one; possibly null.
  [[nodiscard]] const Instruction* served_by(const Instruction& added) const {
    constexpr int farthest = 8;
    std::optional<std::int64_t> id = added.input_id;
    for (int steps = 0; steps < farthest && id; ++steps) {
      const auto found = by_id_.find(*id);
      if (found == by_id_.end()) break;
      const Instruction& input = found->second;
      // Equal constants are merged, so the name of one may be that of unrelated work.
      const std::string_view opcode = get<"opcode">(input.view);
      if (input.has_operation() && opcode != "constant" && opcode != "parameter") return &input;
      id = input.input_id;
    }
    return added.named_user;
  }

  /// A buffer with its names and source lines.
  [[nodiscard]] ProgramBuffer work_of(const Instruction& instruction) const {
    return {.operation = std::string(shortened(get<"op_name">(instruction.metadata))),
            .instruction = std::string(shortened(get<"name">(instruction.view))),
            .source = lines_.source_of(instruction.metadata),
            .called_from = lines_.called_from(instruction.metadata)};
  }

  Instruction* find(const View<XlaOrigin>& origin) {
    const std::string_view name = shortened(get<"instruction_name">(origin));
    if (name.empty()) {
      const auto found = by_id_.find(get<"instruction_id">(origin));
      return found != by_id_.end() ? &found->second : nullptr;
    }
    if (by_name_.empty()) {
      for (auto& [id, instruction] : by_id_)
        by_name_[shortened(get<"name">(instruction.view))] = &instruction;
    }
    return by_name_[name];
  }

  SourceLines lines_;
  std::map<std::int64_t, Instruction> by_id_;
  /// Filled only for a program that needs it.
  std::map<std::string_view, Instruction*> by_name_;
  /// By the computation's id.
  std::map<std::int64_t, Callers> callers_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
