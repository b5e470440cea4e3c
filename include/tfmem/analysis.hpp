#pragma once

// Answers to memory questions, as plain structs. Where the data cannot answer, a `Result` holds
// `ErrorCode::no_answer` and the reason. Sizes are in bytes. Only the first 4,096 bytes of a name
// count, and the time that an analysis takes grows as n log n at most.
//
//   analyze_profile(view)       each allocator's peak, holders and steps; XLA's programs
//   analyze_program(hlo_proto)  one such program's total, and the buffers at its peak
//   analyze_trace(step_stats)   each allocator's peak and holders; each operation's bytes
//   analyze_pool(memory_dump)   used and free bytes, fragmentation, bins
//   LogAnalyzer                 each allocator's peak, holders and steps, from a log's records
//   FailureAnalyzer             the cause of each different failure, from out-of-memory reports

#include "tfmem/analysis/failure.hpp"
#include "tfmem/analysis/log.hpp"
#include "tfmem/analysis/pool.hpp"
#include "tfmem/analysis/profile.hpp"
#include "tfmem/analysis/program.hpp"
#include "tfmem/analysis/trace.hpp"
