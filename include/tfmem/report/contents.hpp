#pragma once

// What a `Report` holds. It gathers the results of <tfmem/analysis.hpp> as they are, and adds what
// takes several files or traces to know.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/analysis/failure.hpp"
#include "tfmem/analysis/operation.hpp"
#include "tfmem/analysis/program_memory.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/messages/memory_dump.hpp"

namespace tfmem::inline TFMEM_RELEASE {

struct ReportedFile {
  std::string name{};
  /// As `name_of` spells a `FileKind` and a `FileFormat`, or `saved report`.
  std::string kind{};
  std::string format{};
  /// Set for a log or an event file.
  std::optional<std::int64_t> records{};
  /// Set for an event file.
  std::optional<std::int64_t> traces{};
  std::int64_t damaged_records = 0;
  /// Why the file gives no allocator.
  std::optional<std::string> reason{};
  /// What may be missing from its figures. Any of these fails a gate.
  std::vector<std::string> errors{};
  std::vector<std::string> warnings{};
};

// clang-format off
constexpr auto tfmem_schema(Type<ReportedFile>) {
  using T = ReportedFile;
  return message("tfmem.ReportedFile",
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
// clang-format on

/// An allocator's level in one trace of an event file.
struct TracedStep {
  std::int64_t step = 0;
  std::string tag{};
  std::optional<std::int64_t> peak_bytes{};
  /// Why the peak is unknown or a lower bound.
  std::optional<std::string> reason{};
  std::optional<std::int64_t> bytes_at_end{};
};

// clang-format off
constexpr auto tfmem_schema(Type<TracedStep>) {
  using T = TracedStep;
  return message("tfmem.TracedStep",
                 field(1, "step", &T::step),
                 field(2, "tag", &T::tag),
                 field(3, "peak_bytes", &T::peak_bytes),
                 field(4, "reason", &T::reason),
                 field(5, "bytes_at_end", &T::bytes_at_end));
}
// clang-format on

/// An allocator from any kind of file. What that kind does not tell is empty. Times count from the
/// file's first allocation or free.
struct ReportedAllocator : ProfiledAllocator {
  /// As in a `TracedAllocator`.
  std::optional<std::int64_t> highest_reported_bytes{};
  /// An event file's traces that use this allocator.
  std::vector<TracedStep> traces{};
  /// Names the highest of `traces`, which the other figures are of.
  std::optional<std::string> peak_trace{};
  /// The dump, if the file is one and is no baseline.
  std::optional<MemoryDump> dump{};
  /// False for a dump, whose `use` has its two levels but no times, holders or timeline.
  bool has_history = true;
};

/// An allocator's peak or a program's total, beside the baseline's.
struct PeakChange {
  std::string name{};
  std::string process{};
  /// Each of these two is set if it is exact.
  std::optional<std::int64_t> baseline_peak_bytes{};
  std::optional<std::int64_t> peak_bytes{};
  Result<std::int64_t> change_bytes{};
  /// These two are set if both files tell what made up an allocator's peak.
  std::optional<std::int64_t> earlier_change_bytes{};
  std::optional<std::int64_t> reserved_change_bytes{};
  /// An allocator's holders that grew, each with its gain. For a program, each source line or other
  /// part that grew or shrank. The largest change comes first.
  std::vector<Holder> holders{};
};

/// All that a file, or the files of one profiled run, say about memory.
struct Report {
  std::vector<ReportedFile> files{};
  /// Whether times are line numbers, and not microseconds.
  bool timed_by_line = false;
  /// Whether levels include memory from before the recording began.
  bool includes_earlier = false;
  std::vector<ReportedAllocator> allocators{};
  /// The largest total first.
  std::vector<ProgramMemory> programs{};
  std::vector<UnknownProgram> unknown_programs{};
  /// These four are those of a `FailureAnalyzer`.
  std::vector<RepeatedFailure> failures{};
  std::uint64_t failures_left_out = 0;
  std::uint64_t tolerated_failures = 0;
  std::vector<RepeatedWarning> memory_warnings{};
  /// For an event file, those of the trace with the highest peak.
  std::vector<OperationMemory> operations{};
  /// An event file's traces that name no allocator. Each `reason` says why.
  std::vector<TracedStep> empty_traces{};
  /// The first five damaged records of each file.
  std::vector<std::string> warnings{};

  /// The names that `narrow` was given.
  std::vector<std::string> chosen_allocators{};
  /// Set by `narrow_to_programs`. Each program's total then stands for a peak.
  bool is_about_programs = false;
  /// Set by either if a name matched nothing.
  std::optional<Error> unmatched_name{};

  /// `compare` sets these four.
  std::vector<std::string> baseline_warnings{};
  std::vector<ReportedFile> baseline_files{};
  std::vector<PeakChange> changes{};
  std::vector<PeakChange> program_changes{};

  /// `apply_gate` sets these two.
  std::optional<bool> gate_met{};
  std::vector<std::string> gate_reasons{};
};

}  // namespace tfmem::inline TFMEM_RELEASE
