#pragma once

// The files that TensorFlow and JAX write. `file` is a path or a `std::istream`.
//
//   load_profile(file)       Result<LoadedProfile>, from a *.xplane.pb
//   load_step_stats(file)    Result<StepStats>, from a RunMetadata or StepStats in any format
//   load_memory_dump(file)   Result<MemoryDump>, in any format
//   LogReader(file)          a range of Result<LogEntry>: records and out-of-memory reports
//   MemoryLogReader(file)    a range of Result<MemoryLogRecord>: the __LOG_MEMORY__ records alone
//   EventReader(file)        a range of Result<EventTrace>, from a TensorBoard event file
//   identify(input_file)     Result<FileType>: which of these to call

#include "tfmem/files/event_reader.hpp"
#include "tfmem/files/identify.hpp"
#include "tfmem/files/load.hpp"
#include "tfmem/files/load_profile.hpp"
#include "tfmem/files/log_reader.hpp"
#include "tfmem/files/memory_log_reader.hpp"
