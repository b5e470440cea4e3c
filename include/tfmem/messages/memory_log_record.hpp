#pragma once

#include <variant>

#include "tfmem/messages/log_memory.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// What follows `__LOG_MEMORY__` on one line of a log.
using MemoryLogRecord =
    std::variant<MemoryLogStep, MemoryLogTensorAllocation, MemoryLogTensorDeallocation,
                 MemoryLogTensorOutput, MemoryLogRawAllocation, MemoryLogRawDeallocation>;

}  // namespace tfmem::inline TFMEM_RELEASE
