#pragma once

// From the library's answers about allocators, operations and programs to findings.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <tfmem/analysis.hpp>
#include <utility>
#include <vector>

#include "characters.hpp"
#include "findings.hpp"
#include "numbers.hpp"
#include "words.hpp"

namespace report {

/// Positions in a list, by name.
using Index = std::map<std::string, std::int64_t, std::less<>>;

/// Like `index[key]`.
[[gnu::noinline]] inline std::int64_t& number_at(Index& index, std::string_view key) {
  return index.emplace_hint(index.end(), key, 0)->second;
}

/// The position of `key`, which is `next` if it is new.
[[gnu::noinline]] inline std::size_t position_of(Index& index, std::string_view key,
                                                 std::size_t next) {
  std::int64_t& from_one = number_at(index, key);
  if (from_one == 0) from_one = static_cast<std::int64_t>(next) + 1;
  return static_cast<std::size_t>(from_one - 1);
}

/// Moves `source` over `target`. Assigning to so many members would take long to compile.
template <class T>
[[gnu::noinline]] void replace(T& target, T& source) noexcept {
  if (&target == &source) return;
  std::destroy_at(&target);
  std::construct_at(&target, std::move(source));
}

/// The findings hold only UTF-8, which JSON needs.
[[gnu::noinline]] inline void set_text(std::string& target, std::string_view text) {
  target = escaped(text, Controls::keep);
}

[[gnu::noinline]] inline void set_text(std::optional<std::string>& target, std::string_view text) {
  set_text(target.emplace(), text);
}

[[gnu::noinline]] inline void set_text(std::optional<std::string>& target, std::string_view pattern,
                                       Words words) {
  set_text(target, sentence(pattern, words));
}

[[gnu::noinline]] inline void set_text(Reason& target, const tfmem::Error& error) {
  set_text(target, error.message());
}

[[gnu::noinline]] inline void add_holder(std::vector<Holder>& holders, std::string_view name,
                                         std::int64_t bytes) {
  Holder& holder = holders.emplace_back();
  set_text(holder.name, name);
  holder.bytes = bytes;
}

[[gnu::noinline]] inline void add_holders(std::vector<Holder>& holders,
                                          const std::vector<tfmem::Holder>& found) {
  for (const tfmem::Holder& holder : found) add_holder(holders, holder.name, holder.bytes);
}

/// What profiles, traces and logs have in common. Times count from `start_time`.
inline void gather(Allocator& allocator, const tfmem::AllocatorMemory& found,
                   std::int64_t start_time) {
  set_text(allocator.name, found.name);
  set_text(allocator.process, found.process);
  allocator.allocations = static_cast<std::int64_t>(found.allocations);
  allocator.frees = static_cast<std::int64_t>(found.frees);
  if (!found.use) return set_text(allocator.reason, found.use.error());
  const tfmem::MemoryUse& use = *found.use;
  allocator.peak_bytes = use.peak.bytes;
  allocator.exact = use.exact();
  if (!use.exact()) set_text(allocator.reason, use.lower_bound_reason);
  if (use.peak.bytes != 0) allocator.peak_time = difference(use.peak.time, start_time);
  allocator.earlier_bytes = use.earlier_bytes;
  allocator.reserved_bytes = use.reserved_bytes;
  allocator.bytes_at_end = use.bytes_at_end;
  add_holders(allocator.holders, use.holders_at_peak);
  add_holders(allocator.holders_at_end, use.holders_at_end);
  add_holders(allocator.unrecorded, use.unrecorded);
  for (const tfmem::Sample& sample : use.timeline) {
    allocator.timeline.emplace_back() = {difference(sample.time, start_time), sample.bytes};
  }
  Figure end_before;
  for (const tfmem::StepLevel& level : found.steps) {
    Step& step = allocator.steps.emplace_back();
    step.step = level.step_id;
    step.peak_bytes = level.peak_bytes;
    step.bytes_at_start = level.bytes_at_start;
    step.bytes_at_end = level.bytes_at_end;
    step.growth_bytes = difference(level.bytes_at_end, end_before.value_or(level.bytes_at_start));
    end_before = level.bytes_at_end;
  }
  if (!found.growth) return;
  allocator.rising_steps = static_cast<std::int64_t>(found.growth->steps);
  allocator.rising_bytes = found.growth->bytes;
  add_holders(allocator.rising_holders, found.growth->holders);
}

inline void gather(Allocator& allocator, const tfmem::TracedAllocator& found,
                   std::int64_t start_time) {
  gather(allocator, static_cast<const tfmem::AllocatorMemory&>(found), start_time);
  allocator.highest_reading_bytes = found.highest_reported_bytes;
}

inline void gather(Allocator& allocator, const tfmem::ProfiledAllocator& found,
                   std::int64_t start_time) {
  gather(allocator, static_cast<const tfmem::AllocatorMemory&>(found), start_time);
  allocator.lifetime_peak_bytes = found.lifetime_peak_bytes;
  allocator.capacity_bytes = found.capacity_bytes;
  allocator.fragmentation = found.fragmentation;
  for (const tfmem::BufferGroup& group : found.buffers_at_peak) {
    Buffers& buffers = allocator.buffers.emplace_back();
    set_text(buffers.operation, group.operation);
    set_text(buffers.shape, group.shape);
    set_text(buffers.data_type, group.data_type);
    set_text(buffers.region, group.region);
    buffers.count = static_cast<std::int64_t>(group.buffers);
    buffers.bytes = group.bytes;
  }
}

inline void gather(std::vector<Operation>& operations,
                   const std::vector<tfmem::OperationMemory>& found) {
  operations.clear();
  for (const tfmem::OperationMemory& memory : found) {
    Operation& operation = operations.emplace_back();
    set_text(operation.name, memory.name);
    operation.runs = static_cast<std::int64_t>(memory.runs);
    operation.allocated_bytes = memory.allocated_bytes;
    operation.output_bytes = memory.output_bytes;
    operation.temporary_bytes = memory.temporary_bytes;
    operation.persistent_bytes = memory.persistent_bytes;
  }
}

inline void gather(Findings& findings, const tfmem::TraceAnalysis& trace) {
  gather(findings.operations, trace.operations);
  if (!trace.allocators) return set_text(findings.files.back().reason, trace.allocators.error());
  for (const tfmem::TracedAllocator& found : *trace.allocators) {
    gather(findings.allocators.emplace_back(), found, trace.start_time);
  }
}

/// The hosts of a run share their programs, so those in `programs` already are passed over.
/// `host` names the file's host in a run of several.
inline void gather(Findings& findings, const tfmem::ProfileAnalysis& profile,
                   std::optional<std::string_view> host, Index& programs) {
  for (const tfmem::ProgramMemory& found : profile.programs) {
    const std::string key = sentence("{} {} {} {}", {found.argument_bytes, found.output_bytes,
                                                     found.temporary_bytes, found.name});
    const std::size_t next = findings.programs.size();
    if (position_of(programs, key, next) != next) continue;
    Program& program = findings.programs.emplace_back();
    set_text(program.name, found.name);
    program.argument_bytes = found.argument_bytes;
    program.output_bytes = found.output_bytes;
    program.temporary_bytes = found.temporary_bytes;
  }
  File& file = findings.files.back();
  for (const std::string& error : profile.errors) {
    set_text(file.errors.emplace_back(), "the profiler says: " + error);
  }
  for (const std::string& warning : profile.warnings) {
    set_text(file.warnings.emplace_back(), "the profiler says: " + warning);
  }
  if (!profile.allocators) return set_text(file.reason, profile.allocators.error());
  for (const tfmem::ProfiledAllocator& found : *profile.allocators) {
    gather(findings.allocators.emplace_back(), found, profile.start_time);
    if (!host) continue;
    // That file may itself join several hosts.
    std::string& process = findings.allocators.back().process;
    set_text(process, *host);
    if (found.process != profile.process) append(process, ": {}", {found.process});
  }
}

}  // namespace report
