#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <variant>
#include <vector>

#include "tfmem/detail/memory/log/buffers.hpp"
#include "tfmem/detail/memory/names.hpp"
#include "tfmem/detail/memory/tensor.hpp"
#include "tfmem/messages/memory_log_record.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Hands the records of one process to its allocators.
class LoggedProcess {
 public:
  void add(const MemoryLogRecord& record, std::size_t line) {
    place_.line = static_cast<std::int64_t>(line);
    std::visit([this](const auto& message) { take(message); }, record);
  }

  /// Appends its allocators, in order of name.
  void write_to(std::vector<LoggedAllocator>& allocators, std::string_view process) const {
    for (const auto& [name, buffers] : pairings_) {
      if (name == symbolic_allocator) continue;
      LoggedAllocator& added = allocators.emplace_back();
      added.name = name;
      added.process = process;
      buffers.write_to(added);
    }
  }

  [[nodiscard]] bool has_clash() const {
    return std::ranges::any_of(pairings_,
                               [](const auto& entry) { return entry.second.has_clash(); });
  }

  [[nodiscard]] bool is_reversed() const {
    return std::ranges::any_of(pairings_,
                               [](const auto& entry) { return entry.second.is_reversed(); });
  }

  /// The most that one of its allocators made.
  [[nodiscard]] std::uint64_t most_allocations() const {
    std::uint64_t most = 0;
    for (const auto& [name, buffers] : pairings_) most = (std::max)(most, buffers.allocations());
    return most;
  }

  [[nodiscard]] FreeCounts free_counts() const {
    FreeCounts counts;
    for (const auto& [name, buffers] : pairings_) counts += buffers.free_counts();
    return counts;
  }

 private:
  /// XLA logs the frees of the symbols that it compiles with, which have no memory.
  static constexpr std::string_view symbolic_allocator = "xla_compilation";

  BufferPairing& pairing(std::string_view allocator) {
    BufferPairing& found = entry_for(pairings_, allocator);
    found.move_to(place_);
    return found;
  }

  static LoggedBuffer logged(const AllocationDescription& buffer, std::string_view holder) {
    return {buffer.allocation_id, buffer.ptr, size_of(buffer), holder};
  }

  void take(const MemoryLogStep& step) { place_.step = LoggedStep{place_.line, step.step_id}; }

  void take(const MemoryLogTensorAllocation& record) {
    const AllocationDescription* const buffer = buffer_of(record.tensor);
    if (buffer == nullptr) return;
    pairing(buffer->allocator_name).allocate(logged(*buffer, record.kernel_name));
  }

  void take(const MemoryLogTensorOutput& record) {
    const AllocationDescription* const buffer = buffer_of(record.tensor);
    if (buffer == nullptr || buffer->allocation_id == 0) return;
    pairing(buffer->allocator_name).hand_on(logged(*buffer, record.kernel_name));
  }

  void take(const MemoryLogRawAllocation& record) {
    pairing(record.allocator_name)
        .allocate({record.allocation_id, record.ptr, record.num_bytes, record.operation});
  }

  void take(const MemoryLogTensorDeallocation& record) {
    pairing(record.allocator_name).release(record.allocation_id);
  }

  void take(const MemoryLogRawDeallocation& record) {
    pairing(record.allocator_name).release_raw(record);
  }

  LogPlace place_;
  ByName<BufferPairing> pairings_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
