#pragma once

// The memory messages as tfmem's types. The generated `tfmem::TensorMemoryStats` cannot share a
// file with them.

#include "own.hpp"
#include "tfmem/messages.hpp"

namespace bench {

template <class Visit>
void with_message_type(const Pool& pool, Visit visit) {
  with_own_type<tfmem::AllocationDescription, tfmem::MemoryStats, tfmem::MemAllocatorStats,
                tfmem::TensorMemoryStats, tfmem::StepStats, tfmem::MemoryDump>(pool, visit);
}

}  // namespace bench
