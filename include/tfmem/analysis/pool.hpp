#pragma once

// Whether an allocator's pool was full or fragmented, from a dump of its chunks.

#include "tfmem/analysis/pool_analysis.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/dump/chunks.hpp"
#include "tfmem/messages/memory_dump.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Works from the chunks alone. With an answer, `used.bytes + free.bytes` does not overflow.
inline Result<PoolAnalysis> analyze_pool(const MemoryDump& dump) {
  return detail::analyze_chunks(dump.chunk);
}

}  // namespace tfmem::inline TFMEM_RELEASE
