#pragma once

// All that was found in a file. The prose, the JSON and the gates read this and nothing else.
// docs/report.md gives each member's meaning. An unknown figure is an empty `optional`.

#include <cstdint>
#include <optional>
#include <string>
#include <tfmem/schema.hpp>
#include <vector>

namespace report {

using Figure = std::optional<std::int64_t>;
using Reason = std::optional<std::string>;

struct Holder {
  std::string name{};
  std::int64_t bytes = 0;
};

struct Buffers {
  std::string operation{};
  std::string shape{};
  std::string data_type{};
  std::string region{};
  std::int64_t count = 0;
  std::int64_t bytes = 0;
};

struct Sample {
  std::int64_t time = 0;
  std::int64_t bytes = 0;
};

/// One step of a profile or a log, or one trace of an event file.
struct Step {
  std::int64_t step = 0;
  std::optional<std::string> tag{};
  Figure peak_bytes{};
  Reason reason{};
  Figure bytes_at_start{};
  Figure bytes_at_end{};
  /// Since the end of the step before.
  Figure growth_bytes{};
};

struct Bin {
  std::int64_t bin = 0;
  std::int64_t from_bytes = 0;
  std::int64_t used_chunks = 0;
  std::int64_t used_bytes = 0;
  std::int64_t free_chunks = 0;
  std::int64_t free_bytes = 0;
};

/// An allocator at the moment of a dump or a failure.
struct Pool {
  // Its own counters.
  Figure num_allocs{};
  Figure bytes_in_use{};
  Figure peak_bytes_in_use{};
  Figure largest_alloc_size{};
  std::optional<double> fragmentation_metric{};

  /// Why the rest, which comes from the whole list of chunks, is unknown.
  Reason reason{};
  Figure used_chunks{};
  Figure used_bytes{};
  Figure rounding_bytes{};
  Figure free_chunks{};
  Figure free_bytes{};
  Figure largest_free_chunk{};
  std::optional<double> fragmentation{};
  std::string occupancy{};
  std::vector<Bin> bins{};
  std::vector<Holder> holders{};
};

struct Allocator {
  std::string name{};
  std::string process{};
  /// A lower bound unless `exact`.
  Figure peak_bytes{};
  bool exact = false;
  Reason reason{};
  Figure peak_time{};
  /// In an event file, the trace that the details are from.
  std::optional<std::string> peak_trace{};
  Figure earlier_bytes{};
  Figure reserved_bytes{};
  Figure lifetime_peak_bytes{};
  Figure highest_reading_bytes{};
  Figure capacity_bytes{};
  std::optional<double> fragmentation{};
  Figure allocations{};
  Figure frees{};
  Figure bytes_at_end{};
  Figure rising_steps{};
  Figure rising_bytes{};
  std::vector<Holder> rising_holders{};
  std::vector<Holder> holders{};
  std::vector<Buffers> buffers{};
  std::vector<Holder> unrecorded{};
  std::vector<Holder> holders_at_end{};
  std::vector<Step> steps{};
  std::vector<Sample> timeline{};
  tfmem::Box<Pool> pool{};
};

struct Operation {
  std::string name{};
  std::int64_t runs = 0;
  std::int64_t allocated_bytes = 0;
  std::int64_t output_bytes = 0;
  std::int64_t temporary_bytes = 0;
  std::int64_t persistent_bytes = 0;
};

struct Program {
  std::string name{};
  std::int64_t argument_bytes = 0;
  std::int64_t output_bytes = 0;
  std::int64_t temporary_bytes = 0;
};

/// One operation's failure to allocate, which happened `count` times.
struct Failure {
  std::string allocator{};
  std::optional<std::string> operation{};
  std::int64_t count = 0;
  /// Whether only the operation differs from the failure before, which has the `pool`.
  bool repeat = false;
  std::int64_t line = 0;
  std::optional<std::string> cause{};
  Reason reason{};
  Figure requested_bytes{};
  Figure used_bytes{};
  Figure free_bytes{};
  Figure largest_free_chunk{};
  Figure limit_bytes{};
  Figure peak_bytes{};
  /// Those of the six figures that the report gives to a few digits only, by name.
  std::vector<Holder> approximate{};
  /// Those that are unknown, but have a lower bound.
  std::vector<Holder> lower_bounds{};
  tfmem::Box<Pool> pool{};
  /// The program's error, where the log has nothing else of this failure.
  std::optional<std::string> message{};
};

/// An allocator beside the baseline's.
struct Change {
  std::string name{};
  std::string process{};
  Figure baseline_peak_bytes{};
  Figure peak_bytes{};
  Figure change_bytes{};
  Reason reason{};
  Figure earlier_change_bytes{};
  Figure reserved_change_bytes{};
  /// The holders that grew, each with its gain.
  std::vector<Holder> holders{};
};

struct File {
  std::string name{};
  std::string kind{};
  std::string format{};
  /// Of a log or an event file.
  Figure records{};
  Figure traces{};
  std::int64_t damaged_records = 0;
  /// Why it gives no allocator.
  Reason reason{};
  /// What may be missing from its figures. Each of these fails a gate.
  std::vector<std::string> errors{};
  std::vector<std::string> warnings{};
};

struct Findings {
  std::vector<File> files{};
  /// Whether times are line numbers, and not microseconds.
  bool timed_by_line = false;
  /// Whether levels include memory from before the recording began.
  bool includes_earlier = false;
  std::vector<Allocator> allocators{};
  std::vector<Program> programs{};
  std::vector<Failure> failures{};
  std::int64_t failures_left_out = 0;
  std::int64_t tolerated_failures = 0;
  std::vector<Operation> operations{};
  /// The traces of an event file that name no allocator.
  std::vector<Step> empty_traces{};
  std::vector<File> baseline_files{};
  std::vector<Change> changes{};
  std::vector<std::string> warnings{};
  /// Empty without a gate.
  std::optional<bool> gate_met{};
  std::vector<std::string> gate_reasons{};
};

}  // namespace report
