#pragma once

// Adds up the blocks of memory that XLA planned for a program, and lists its temporaries.

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/analysis/program_memory.hpp"
#include "tfmem/detail/memory/program/heap.hpp"
#include "tfmem/detail/memory/program/origins.hpp"
#include "tfmem/detail/memory/result_budget.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline bool is_on_host(const View<XlaBlock>& block) {
  constexpr std::int64_t host_color = 5;
  return get<"color">(block) == host_color;
}

inline bool is_temporary(const View<XlaBlock>& block) {
  return !is_on_host(block) && !get<"is_entry_computation_parameter">(block) &&
         !get<"maybe_live_out">(block) && !get<"is_constant">(block) &&
         !get<"is_thread_local">(block);
}

/// Requires that the sizes of all the blocks together fit 64 bits.
inline void add_block(const View<XlaBlock>& block, ProgramMemory& program) {
  const std::int64_t size = get<"size">(block);
  if (is_on_host(block)) {
    program.host_bytes += size;
    return;
  }
  const bool is_argument = get<"is_entry_computation_parameter">(block);
  const bool is_output = get<"maybe_live_out">(block);
  if (is_argument) program.argument_bytes += size;
  if (is_output) program.output_bytes += size;
  if (is_argument && is_output) program.aliased_bytes += size;
  if (get<"is_constant">(block)) program.constant_bytes += size;
  if (is_temporary(block)) program.temporary_bytes += size;
  if (!get<"is_thread_local">(block)) program.total_bytes += size;
}

inline Error damaged_program(std::string_view sign) {
  return no_answer("the program is damaged: " + std::string(sign));
}

/// The traces that are about temporaries, of which each memory space has one. A trace's first
/// buffer tells, since the block that it names itself is not reliable.
inline Result<std::vector<View<XlaHeapTrace>>> traces_of_temporaries(
    const View<XlaAssignment>& plan, const PlannedBuffers& buffers) {
  std::map<std::int64_t, bool> is_in_temporary_block;
  for (const View<XlaBlock>& block : get<"buffer_allocations">(plan)) {
    for (const View<XlaPlacement>& placed : get<"assigned">(block)) {
      is_in_temporary_block[get<"logical_buffer_id">(placed)] = is_temporary(block);
    }
  }
  // The block of temporaries comes last, so a plan that is cut short seems to have none.
  const bool has_temporaries =
      std::ranges::any_of(is_in_temporary_block, [](const auto& one) { return one.second; });
  if (!has_temporaries && !is_in_temporary_block.empty() &&
      is_in_temporary_block.size() < buffers.size()) {
    return damaged_program("a buffer is in no block");
  }
  std::vector<View<XlaHeapTrace>> traces;
  for (const View<XlaHeapTrace>& trace : get<"heap_simulator_traces">(plan)) {
    if (get<"events">(trace).empty()) continue;
    const std::int64_t first = get<"buffer_id">(get<"events">(trace).front());
    if (buffers.contains(first) && !is_in_temporary_block.contains(first))
      return damaged_program("a buffer is in no block");
    if (is_in_temporary_block[first]) traces.push_back(trace);
  }
  return traces;
}

/// The buffers that are live at each trace's peak, largest first.
inline Result<std::vector<ProgramBuffer>> buffers_at_peak(
    const View<XlaProgram>& saved, const std::vector<View<XlaHeapTrace>>& traces,
    const PlannedBuffers& planned) {
  if (traces.empty()) {
    return no_answer(
        "the program has no heap trace of its temporaries; if JAX loaded it from its "
        "compilation cache, compile it with the cache off");
  }
  std::vector<PlannedBuffer> live;
  for (const View<XlaHeapTrace>& trace : traces) {
    if (const Result<void> played = append_peak(trace, planned, live); !played)
      return played.error();
  }
  BufferOrigins origins(get<"hlo_module">(saved));
  ResultBudget text_budget((64 << 10) + 16 * std::uint64_t{saved.bytes().size()});
  std::vector<ProgramBuffer> buffers;
  for (const PlannedBuffer& one : live) {
    const ProgramBuffer& buffer = buffers.emplace_back(origins.describe(one));
    text_budget.spend(buffer.shape.size() + buffer.operation.size() + buffer.instruction.size());
    for (const auto* line : {&buffer.source, &buffer.called_from, &buffer.added_for})
      text_budget.spend(line->value_or("").size());
    if (text_budget.is_spent())
      return no_answer("the names of the program's buffers are too long for its size");
  }
  return sorted_by_bytes(std::move(buffers));
}

/// Sets the peak and its buffers, or the reason why they are unknown. It fails only if they show
/// that the program's sums cannot be right.
inline Result<void> add_temporaries(const View<XlaProgram>& saved, ProgramMemory& program) {
  const View<XlaAssignment> plan = get<"buffer_assignment">(saved);
  PlannedBuffers planned;
  for (const View<XlaBuffer>& buffer : get<"logical_buffers">(plan)) {
    planned.emplace(get<"id">(buffer),
                    PlannedBuffer{get<"size">(buffer), get<"defined_at">(buffer)});
  }
  const Result<std::vector<View<XlaHeapTrace>>> traces = traces_of_temporaries(plan, planned);
  if (!traces) return traces.error();
  if (traces->empty() && program.temporary_bytes == 0) return {};
  Result<std::vector<ProgramBuffer>> buffers = buffers_at_peak(saved, *traces, planned);
  if (!buffers) {
    program.reason = buffers.error().message();
    return {};
  }
  std::int64_t peak = 0;
  for (const ProgramBuffer& buffer : *buffers) {
    if (!add_saturating(peak, buffer.bytes) || peak > program.temporary_bytes) {
      return damaged_program("its temporaries do not fit their blocks");
    }
  }
  program.temporary_peak_bytes = peak;
  program.buffers = std::move(*buffers);
  return {};
}

inline Result<ProgramMemory> memory_of(const View<XlaProgram>& saved) {
  if (!has<"buffer_assignment">(saved)) {
    return no_answer(
        "the program was saved without the plan of its memory; of a dump's files, only "
        "*after_optimizations.hlo.pb has that");
  }
  ProgramMemory program{std::string(shortened(get<"name">(get<"hlo_module">(saved))))};
  std::int64_t all = 0;
  std::int64_t position = 0;
  bool is_numbered = false;
  for (const View<XlaBlock>& block : get<"buffer_allocations">(get<"buffer_assignment">(saved))) {
    const std::int64_t size = get<"size">(block);
    if (size < 0 || !add_saturating(all, size))
      return damaged_program("a block has an impossible size");
    is_numbered = is_numbered || get<"index">(block) != 0;
    if (get<"index">(block) != position++ && is_numbered)
      return damaged_program("a block is missing or out of place");
    add_block(block, program);
  }
  if (const Result<void> added = add_temporaries(saved, program); !added) return added.error();
  return program;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
