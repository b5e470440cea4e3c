#pragma once

// Making a message from the name of its type. These are templates so that only a program that
// calls them compiles the code of every type that they can make.

#include <optional>
#include <string_view>
#include <utility>

#include "tfmem/any/any_message.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/excerpt.hpp"
#include "tfmem/messages.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A blank message of the first of `Types` that has this full name.
template <Message... Types>
Result<AnyMessage> make_one_of(std::string_view full_name) {
  std::optional<AnyMessage> made;
  [[maybe_unused]] const auto try_type = [&]<class T>(Type<T>) {
    if (!made && descriptor<T>().full_name == full_name) made.emplace(detail::blank<T>());
  };
  (try_type(Type<Types>{}), ...);
  if (made) return *std::move(made);
  return Error{.code = ErrorCode::unknown_name,
               .cause = "no message type has the full name " + detail::excerpt(full_name)};
}

/// A blank message of a built-in type, such as `tensorflow.MemoryStats`, or of one of `Own`.
template <Message... Own>
Result<AnyMessage> make_message(std::string_view full_name) {
  return make_one_of<Own..., AllocationDescription, AllocationRecord, AllocatorMemoryUsed,
                     BinSummary, DeviceStepStats, MemAllocatorStats, MemChunk, MemoryDump,
                     MemoryLogRawAllocation, MemoryLogRawDeallocation, MemoryLogStep,
                     MemoryLogTensorAllocation, MemoryLogTensorDeallocation, MemoryLogTensorOutput,
                     MemoryStats, NodeExecStats, NodeOutput, RunMetadata, SnapShot, StepStats,
                     TensorDescription, TensorMemoryStats, TensorShapeProto, TensorShapeProto::Dim,
                     XEvent, XEventMetadata, XLine, XPlane, XSpace, XStat, XStatMetadata>(
      full_name);
}

}  // namespace tfmem::inline TFMEM_RELEASE
