#pragma once

// The messages that tests go over. One that is added here is covered with no new test code.

#include "support/everything.hpp"
#include "support/full_name.hpp"
#include "support/probe.hpp"
#include "tfmem/messages.hpp"

namespace support {

template <class... Types>
struct TypeList {
  template <class... More>
  using With = TypeList<Types..., More...>;
};

using BuiltInMessages =
    TypeList<tfmem::MemoryStats, tfmem::AllocationDescription, tfmem::MemAllocatorStats,
             tfmem::TensorMemoryStats, tfmem::TensorShapeProto::Dim, tfmem::TensorShapeProto,
             tfmem::TensorDescription, tfmem::AllocationRecord, tfmem::AllocatorMemoryUsed,
             tfmem::NodeOutput, tfmem::NodeExecStats, tfmem::DeviceStepStats, tfmem::StepStats,
             tfmem::RunMetadata, tfmem::MemChunk, tfmem::BinSummary, tfmem::SnapShot,
             tfmem::MemoryDump, tfmem::MemoryLogStep, tfmem::MemoryLogTensorAllocation,
             tfmem::MemoryLogTensorDeallocation, tfmem::MemoryLogTensorOutput,
             tfmem::MemoryLogRawAllocation, tfmem::MemoryLogRawDeallocation, tfmem::XStat,
             tfmem::XEvent, tfmem::XLine, tfmem::XEventMetadata, tfmem::XStatMetadata,
             tfmem::XPlane, tfmem::XSpace>;

using AllMessages = BuiltInMessages::With<Probe, Scalars, Lists, Everything>;

/// Calls `visit(tfmem::Type<T>{})` for each `T` of a list.
template <class... Types, class Visit>
void for_each_type(TypeList<Types...>, Visit&& visit) {
  (visit(tfmem::Type<Types>{}), ...);
}

}  // namespace support
