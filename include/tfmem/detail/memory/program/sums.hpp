#pragma once

// Adds up the blocks of memory that XLA planned for a program, and lists its temporaries.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <tuple>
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

/// Each memory space has a trace of its own. A trace's first buffer tells whether it is about
/// temporaries, since the block that it names itself is not reliable.
inline Result<std::vector<PeakBuffer>> temporaries_at_peak(const View<XlaAssignment>& assignment) {
  std::set<std::int64_t> temporaries;
  for (const View<XlaBlock>& block : get<"buffer_allocations">(assignment)) {
    if (!is_temporary(block)) continue;
    for (const View<XlaPlacement>& placed : get<"assigned">(block))
      temporaries.insert(get<"logical_buffer_id">(placed));
  }
  XlaBuffers buffers;
  for (const View<XlaBuffer>& buffer : get<"logical_buffers">(assignment))
    buffers.emplace(get<"id">(buffer), buffer);
  std::vector<PeakBuffer> live;
  bool has_trace = false;
  for (const View<XlaHeapTrace>& trace : get<"heap_simulator_traces">(assignment)) {
    const auto events = get<"events">(trace);
    if (events.empty() || !temporaries.contains(get<"buffer_id">(events.front()))) continue;
    has_trace = true;
    if (const Result<void> played = append_peak(trace, buffers, live); !played)
      return played.error();
  }
  if (!has_trace) return no_answer("the program has no heap trace of its temporaries");
  return sorted_by_bytes(std::move(live));
}

inline Result<void> add_temporaries(const View<XlaProgram>& saved, ProgramMemory& program) {
  const Result<std::vector<PeakBuffer>> live = temporaries_at_peak(get<"buffer_assignment">(saved));
  if (!live) return live.error();
  BufferOrigins origins(get<"hlo_module">(saved));
  ResultBudget text_budget((64 << 10) + 16 * std::uint64_t{saved.bytes().size()});
  std::vector<ProgramBuffer> buffers;
  std::int64_t peak = 0;
  for (const PeakBuffer& one : *live) {
    if (!add_saturating(peak, one.bytes)) return overflow_error();
    const ProgramBuffer& buffer = buffers.emplace_back(origins.describe(one));
    if (!text_budget.spend(buffer.shape.size() + buffer.operation.size() +
                           buffer.instruction.size() + buffer.source.value_or("").size() +
                           buffer.added_for.value_or("").size())) {
      return no_answer("the names of the program's buffers are too long for its size");
    }
  }
  program.temporary_peak_bytes = peak;
  program.buffers = std::move(buffers);
  return {};
}

inline Result<ProgramMemory> memory_of(const View<XlaProgram>& saved) {
  if (!has<"buffer_assignment">(saved)) {
    return no_answer(
        "the program was saved before XLA planned its memory; of a dump's files, give "
        "the one named *after_optimizations.hlo.pb");
  }
  ProgramMemory program{std::string(shortened(get<"name">(get<"hlo_module">(saved))))};
  std::int64_t all = 0;
  for (const View<XlaBlock>& block : get<"buffer_allocations">(get<"buffer_assignment">(saved))) {
    const std::int64_t size = get<"size">(block);
    if (size < 0 || !add_saturating(all, size)) return no_answer("a buffer has an impossible size");
    add_block(block, program);
  }
  if (program.temporary_bytes == 0) return program;
  if (const Result<void> added = add_temporaries(saved, program); !added)
    program.reason = added.error().message();
  return program;
}

/// Puts the largest total first. Each device and each host may list the same program, which this
/// keeps once. One name may also be compiled for several shapes, and those stay.
inline void rank_programs(std::vector<ProgramMemory>& programs) {
  std::vector<ProgramMemory> distinct;
  std::map<std::tuple<std::string, std::int64_t, std::int64_t, std::int64_t>, std::size_t> places;
  for (ProgramMemory& program : programs) {
    const auto [place, is_new] = places.try_emplace(
        {program.name, program.total_bytes, program.argument_bytes, program.temporary_bytes},
        distinct.size());
    if (is_new) {
      distinct.push_back(std::move(program));
    } else if (std::optional<bool>& ran = distinct[place->second].ran;
               ran != true && program.ran != false) {
      ran = program.ran;
    }
  }
  std::ranges::stable_sort(distinct, std::greater(), [](const ProgramMemory& program) {
    return std::pair(program.total_bytes, program.temporary_bytes);
  });
  programs = std::move(distinct);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
