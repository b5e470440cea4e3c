#pragma once

// From any file to its answers, as `memory_report` gives them.
//
//   analyze_file(path)          Result<Report>, for a file of any kind or a folder
//   stream << report            the report in prose
//   to_json(report)             every figure of it
//   narrow(report, names)       leaves only those allocators
//   compare(report, baseline)   adds the change in each peak
//   apply_gate(report, gate)    adds whether the peaks keep their limits
//
// <tfmem/tfmem.hpp> leaves this header out, since it takes long to compile.

#include <filesystem>
#include <istream>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/report/compare.hpp"
#include "tfmem/detail/memory/report/compare_programs.hpp"
#include "tfmem/detail/memory/report/gate.hpp"
#include "tfmem/detail/memory/report/json.hpp"
#include "tfmem/detail/memory/report/narrow.hpp"
#include "tfmem/detail/memory/report/print.hpp"
#include "tfmem/detail/memory/report/read.hpp"
#include "tfmem/report/contents.hpp"
#include "tfmem/report/options.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Tells the kind of file from its content. Of a folder, it reads the newest profiled run. It fails
/// only if there is nothing to report: unknown figures and damaged records are part of a report.
inline Result<Report> analyze_file(const std::filesystem::path& path,
                                   const ReportOptions& options = {}) {
  return detail::ReportReader(options).read_path(path);
}

/// `stream` is in binary mode. The report calls it `-`, and errors call it `name`.
inline Result<Report> analyze_file(std::istream& stream, std::string name,
                                   const ReportOptions& options = {}) {
  return detail::ReportReader(options).read_stream(InputFile(stream, std::move(name)));
}

/// Drops the other allocators and their failures, and all programs and operations. No names keep
/// all. If a name matches nothing, the error lists those that there are, and no gate will be met.
inline Result<void> narrow(Report& report, std::span<const std::string> names) {
  return detail::keep_allocators(report, names);
}

/// The same for compiled programs, whose totals a gate then checks. A name may lack its `(id)`.
inline Result<void> narrow_to_programs(Report& report, std::span<const std::string> names) {
  return detail::keep_programs(report, names);
}

/// Pairs the allocators by name and process, and those that are left by name, in order. It pairs
/// programs by their names without the ids.
inline void compare(Report& report, const Report& baseline) {
  detail::add_changes(report, baseline);
  detail::add_program_changes(report, baseline);
}

/// Gives whether the gate is met, which it is only if all that could fail it is known exactly.
inline bool apply_gate(Report& report, const Gate& gate) {
  report.gate_reasons.clear();
  detail::GateCheck(report).apply(gate);
  report.gate_met = report.gate_reasons.empty();
  return report.gate_reasons.empty();
}

/// One object, in which an unknown figure is left out. Bytes that are not UTF-8 become `\xNN`.
/// It never fails, and gives a `Result` only as every `to_json` does.
///
/// Figures are JSON numbers with every digit, and sizes are in bytes. A list is there even if it is
/// empty, except for a failure's `buffers`. A list of holders has a `name` and `bytes` for each.
/// Later releases may add keys. The types named here are in tfmem/analysis/. The object has:
///
///   allocators         one for each allocator of each process; see below
///   programs           XLA's programs, largest total first, with the members of `ProgramMemory` as
///                      keys. A damaged one has a `name` and a `reason`, and no figures.
///   failures           one for each different failure and each operation that met it; see below
///   failures_left_out  the number of failures past the first 1,000 elements
///   tolerated_failures the number of warnings about memory that the program did without
///   memory_warnings    one for each kind of the compiler's and the driver's warnings: `count`, and
///                      the `line`, `memory`, `request` and sizes of the largest, as in a failure.
///                      `request` is `program`, `arguments` or `pool_growth`.
///   operations         a trace's nodes, with the members of `OperationMemory` as keys
///   files, baseline_files
///                      `name`, `kind`, `format`, `damaged_records`, `errors`, `warnings`, and a
///                      `reason` if the file gives no allocator. A log or an event file also has
///                      the number of its `records`, and an event file that of its `traces`.
///   empty_traces       an event file's traces with no allocator: `step`, `tag`, `reason`
///   timed_by_line      whether times are line numbers. Otherwise they are microseconds since the
///                      file's first allocation or free.
///   includes_earlier   whether levels include memory from before the recording
///   changes            each allocator beside the baseline's: `name`, `process`, `peak_bytes`,
///                      `baseline_peak_bytes`, `change_bytes` or else `reason`,
///                      `earlier_change_bytes`, `reserved_change_bytes`, and the `holders` that
///                      grew. After `narrow_to_programs`, it repeats `program_changes`.
///   program_changes    the same for each program's total. Its `holders` are the source lines and
///                      other parts that grew or shrank, and add up to the change.
///   gate_met, gate_reasons
///                      a gate's verdict, which is left out if there is no gate, and why it is not
///                      met
///   warnings           the first five damaged records of each file
///
/// An allocator has:
///
///   name, process      `process` is empty where the file does not say
///   peak_bytes, exact, reason
///                      unless `exact`, the peak is a lower bound or is left out, for that `reason`
///   peak_time, timeline
///                      when the peak came, and the level as a list of `time` and `bytes`
///   holders, earlier_bytes, reserved_bytes
///                      the parts of the peak, which add up to it
///   buffers            a profile's holders in detail: `operation`, `shape`, `data_type`, `region`,
///                      `count`, `bytes`, `requested_bytes`
///   unrecorded         the holders that took memory without a record
///   lifetime_peak_bytes, capacity_bytes, fragmentation
///                      from a profile, as in `ProfiledAllocator`
///   highest_reading_bytes
///                      from a trace: the allocator's own highest reading
///   allocations, frees, bytes_at_end, holders_at_end
///                      two counts, and what was live at the end
///   steps              `step`, `peak_bytes`, `bytes_at_start`, `bytes_at_end`, and `growth_bytes`
///                      since the end of the step before. In an event file each trace is a step:
///                      `step`, `tag`, `peak_bytes`, `bytes_at_end`, and a `reason` if not exact.
///   peak_trace         an event file's highest trace, which the other figures are of. The peak is
///                      exact only if that of every trace is.
///   rising_steps, rising_bytes, rising_holders
///                      the `Growth`, if the level keeps rising
///   pool               from a dump; see below
///
/// A failure has:
///
///   allocator, operation, count, line
///                      who failed, how often, and where the first such report begins
///   cause, reason      a `FailureCause`, or else what the report lacks to tell
///   memory, request    a `MemoryKind` and a `RequestKind`
///   requested_bytes, used_bytes, free_bytes, largest_free_chunk, limit_bytes, peak_bytes
///                      the request and the allocator's state
///   device_bytes       the device's size, which CUDA's allocator prints
///   approximate        the sizes above that the log gives only rounded, such as `1.50GiB`, each
///                      as its key's `name` and its `bytes`
///   lower_bounds       in the same form, the sizes that are known only as lower bounds, because
///                      the list of chunks is not whole. Their own keys are left out.
///   buffers            the tensor, or the largest buffers that the error lists, with the members
///                      of `ProgramBuffer` as keys
///   empty_hundredths   how many of the 100 marks in the allocator's picture of its pool are empty
///   message            the program's error, where the log has no report of this failure
///   pool               see below
///   repeat             true if only the operation differs from the element before. Then `pool` and
///                      `buffers` are left out.
///
/// A pool has the allocator's counters `num_allocs`, `bytes_in_use`, `peak_bytes_in_use`,
/// `largest_alloc_size` and, in a dump, `fragmentation_metric`. From its chunks come `used_chunks`,
/// `used_bytes`, `rounding_bytes`, `free_chunks`, `free_bytes`, `largest_free_chunk`,
/// `fragmentation`, `holders`, `bins`, and `occupancy`, which draws the pool in text. If those are
/// unknown, `reason` says why. A bin has `bin`, `from_bytes`, `used_chunks`, `used_bytes`,
/// `free_chunks` and `free_bytes`.
inline Result<std::string> to_json(const Report& report) { return detail::json_of(report); }

/// Control characters in names become `\xNN`, so that a file cannot command a terminal.
inline std::ostream& operator<<(std::ostream& stream, const Report& report) {
  return stream << detail::prose_of(report);
}

/// Makes any text as safe to print as `<<` makes a report's.
inline std::string printable(std::string_view text) { return detail::escaped(text); }

}  // namespace tfmem::inline TFMEM_RELEASE
