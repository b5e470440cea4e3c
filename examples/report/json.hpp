#pragma once

// The findings as messages, for `--json`.

#include <string>
#include <tfmem/json.hpp>

#include "findings.hpp"

namespace report {

using tfmem::field;
using tfmem::message;
using tfmem::Type;

// clang-format off
constexpr auto tfmem_schema(Type<Holder>) {
  using T = Holder;
  return message("report.Holder",
                 field(1, "name", &T::name),
                 field(2, "bytes", &T::bytes));
}

constexpr auto tfmem_schema(Type<Buffers>) {
  using T = Buffers;
  return message("report.Buffers",
                 field(1, "operation", &T::operation),
                 field(2, "shape", &T::shape),
                 field(3, "data_type", &T::data_type),
                 field(4, "region", &T::region),
                 field(5, "count", &T::count),
                 field(6, "bytes", &T::bytes));
}

constexpr auto tfmem_schema(Type<Sample>) {
  using T = Sample;
  return message("report.Sample",
                 field(1, "time", &T::time),
                 field(2, "bytes", &T::bytes));
}

constexpr auto tfmem_schema(Type<Step>) {
  using T = Step;
  return message("report.Step",
                 field(1, "step", &T::step),
                 field(2, "tag", &T::tag),
                 field(3, "peak_bytes", &T::peak_bytes),
                 field(4, "reason", &T::reason),
                 field(5, "bytes_at_start", &T::bytes_at_start),
                 field(6, "bytes_at_end", &T::bytes_at_end),
                 field(7, "growth_bytes", &T::growth_bytes));
}

constexpr auto tfmem_schema(Type<Bin>) {
  using T = Bin;
  return message("report.Bin",
                 field(1, "bin", &T::bin),
                 field(2, "from_bytes", &T::from_bytes),
                 field(3, "used_chunks", &T::used_chunks),
                 field(4, "used_bytes", &T::used_bytes),
                 field(5, "free_chunks", &T::free_chunks),
                 field(6, "free_bytes", &T::free_bytes));
}

constexpr auto tfmem_schema(Type<Pool>) {
  using T = Pool;
  return message("report.Pool",
                 field(1, "num_allocs", &T::num_allocs),
                 field(2, "bytes_in_use", &T::bytes_in_use),
                 field(3, "peak_bytes_in_use", &T::peak_bytes_in_use),
                 field(4, "largest_alloc_size", &T::largest_alloc_size),
                 field(5, "fragmentation_metric", &T::fragmentation_metric),
                 field(6, "reason", &T::reason),
                 field(7, "used_chunks", &T::used_chunks),
                 field(8, "used_bytes", &T::used_bytes),
                 field(9, "rounding_bytes", &T::rounding_bytes),
                 field(10, "free_chunks", &T::free_chunks),
                 field(11, "free_bytes", &T::free_bytes),
                 field(12, "largest_free_chunk", &T::largest_free_chunk),
                 field(13, "fragmentation", &T::fragmentation),
                 field(14, "occupancy", &T::occupancy),
                 field(15, "bins", &T::bins),
                 field(16, "holders", &T::holders));
}

constexpr auto tfmem_schema(Type<Allocator>) {
  using T = Allocator;
  return message("report.Allocator",
                 field(1, "name", &T::name),
                 field(2, "process", &T::process),
                 field(3, "peak_bytes", &T::peak_bytes),
                 field(4, "exact", &T::exact),
                 field(5, "reason", &T::reason),
                 field(6, "peak_time", &T::peak_time),
                 field(7, "peak_trace", &T::peak_trace),
                 field(8, "earlier_bytes", &T::earlier_bytes),
                 field(9, "reserved_bytes", &T::reserved_bytes),
                 field(10, "lifetime_peak_bytes", &T::lifetime_peak_bytes),
                 field(11, "highest_reading_bytes", &T::highest_reading_bytes),
                 field(12, "capacity_bytes", &T::capacity_bytes),
                 field(13, "fragmentation", &T::fragmentation),
                 field(14, "allocations", &T::allocations),
                 field(15, "frees", &T::frees),
                 field(16, "bytes_at_end", &T::bytes_at_end),
                 field(17, "rising_steps", &T::rising_steps),
                 field(18, "rising_bytes", &T::rising_bytes),
                 field(19, "rising_holders", &T::rising_holders),
                 field(20, "holders", &T::holders),
                 field(21, "buffers", &T::buffers),
                 field(22, "unrecorded", &T::unrecorded),
                 field(23, "holders_at_end", &T::holders_at_end),
                 field(24, "steps", &T::steps),
                 field(25, "timeline", &T::timeline),
                 field(26, "pool", &T::pool));
}

constexpr auto tfmem_schema(Type<Operation>) {
  using T = Operation;
  return message("report.Operation",
                 field(1, "name", &T::name),
                 field(2, "runs", &T::runs),
                 field(3, "allocated_bytes", &T::allocated_bytes),
                 field(4, "output_bytes", &T::output_bytes),
                 field(5, "temporary_bytes", &T::temporary_bytes),
                 field(6, "persistent_bytes", &T::persistent_bytes));
}

constexpr auto tfmem_schema(Type<Program>) {
  using T = Program;
  return message("report.Program",
                 field(1, "name", &T::name),
                 field(2, "argument_bytes", &T::argument_bytes),
                 field(3, "output_bytes", &T::output_bytes),
                 field(4, "temporary_bytes", &T::temporary_bytes));
}

constexpr auto tfmem_schema(Type<Failure>) {
  using T = Failure;
  return message("report.Failure",
                 field(1, "allocator", &T::allocator),
                 field(2, "operation", &T::operation),
                 field(3, "count", &T::count),
                 field(4, "repeat", &T::repeat),
                 field(5, "line", &T::line),
                 field(6, "cause", &T::cause),
                 field(7, "reason", &T::reason),
                 field(8, "requested_bytes", &T::requested_bytes),
                 field(9, "used_bytes", &T::used_bytes),
                 field(10, "free_bytes", &T::free_bytes),
                 field(11, "largest_free_chunk", &T::largest_free_chunk),
                 field(12, "limit_bytes", &T::limit_bytes),
                 field(13, "peak_bytes", &T::peak_bytes),
                 field(14, "approximate", &T::approximate),
                 field(15, "lower_bounds", &T::lower_bounds),
                 field(16, "pool", &T::pool),
                 field(17, "message", &T::message));
}

constexpr auto tfmem_schema(Type<Change>) {
  using T = Change;
  return message("report.Change",
                 field(1, "name", &T::name),
                 field(2, "process", &T::process),
                 field(3, "baseline_peak_bytes", &T::baseline_peak_bytes),
                 field(4, "peak_bytes", &T::peak_bytes),
                 field(5, "change_bytes", &T::change_bytes),
                 field(6, "reason", &T::reason),
                 field(7, "earlier_change_bytes", &T::earlier_change_bytes),
                 field(8, "reserved_change_bytes", &T::reserved_change_bytes),
                 field(9, "holders", &T::holders));
}

constexpr auto tfmem_schema(Type<File>) {
  using T = File;
  return message("report.File",
                 field(1, "name", &T::name),
                 field(2, "kind", &T::kind),
                 field(3, "format", &T::format),
                 field(4, "records", &T::records),
                 field(5, "traces", &T::traces),
                 field(6, "damaged_records", &T::damaged_records),
                 field(7, "reason", &T::reason),
                 field(8, "errors", &T::errors),
                 field(9, "warnings", &T::warnings));
}

constexpr auto tfmem_schema(Type<Findings>) {
  using T = Findings;
  return message("report.Findings",
                 field(1, "files", &T::files),
                 field(2, "timed_by_line", &T::timed_by_line),
                 field(3, "includes_earlier", &T::includes_earlier),
                 field(4, "allocators", &T::allocators),
                 field(5, "programs", &T::programs),
                 field(6, "failures", &T::failures),
                 field(7, "failures_left_out", &T::failures_left_out),
                 field(8, "tolerated_failures", &T::tolerated_failures),
                 field(9, "operations", &T::operations),
                 field(10, "empty_traces", &T::empty_traces),
                 field(11, "baseline_files", &T::baseline_files),
                 field(12, "changes", &T::changes),
                 field(13, "warnings", &T::warnings),
                 field(14, "gate_met", &T::gate_met),
                 field(15, "gate_reasons", &T::gate_reasons));
}
// clang-format on

inline tfmem::Result<std::string> json_of(const Findings& findings) {
  tfmem::JsonWriteOptions options;
  options.indent = 1;
  options.proto_field_names = true;
  options.print_defaults = true;
  options.unquoted_int64 = true;
  return tfmem::to_json(findings, options);
}

}  // namespace report
