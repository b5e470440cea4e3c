#pragma once

// Files that hold one message. A trace or a dump may be binary, JSON or text, and the last two may
// have other lines around them, such as a notebook's prompt or a Markdown fence.
//
// Graph sections and the fields of a newer TensorFlow are passed over, and an unknown `DataType`
// name reads as `DT_INVALID`. A cut file gives `truncated`, unless the cut falls between two
// outermost fields of a trace, or after a dump's last chunk. A regular file of more than
// `max_bytes` gives `size_limit` before it is read.

#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/dump/load.hpp"
#include "tfmem/detail/memory/trace/load.hpp"
#include "tfmem/files/file_type.hpp"
#include "tfmem/files/input_file.hpp"
#include "tfmem/messages/memory_dump.hpp"
#include "tfmem/messages/run_metadata.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Reads a `RunMetadata` or a `StepStats`. A `RunMetadata` with no trace gives an empty one.
inline Result<StepStats> load_step_stats(InputFile file, const LoadOptions& options = {}) {
  return detail::read_trace(file, options);
}

/// Reads a `MemoryDump`. It refuses one that has fewer chunks than its bins count, and a file in
/// which several are joined.
inline Result<MemoryDump> load_memory_dump(InputFile file, const LoadOptions& options = {}) {
  return detail::read_dump(file, options);
}

}  // namespace tfmem::inline TFMEM_RELEASE
