#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tfmem/detail/memory/log/buffers.hpp"
#include "tfmem/detail/memory/tensor.hpp"
#include "tfmem/messages/memory_log_record.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Hands the records of one process to its allocators.
class LoggedProcess {
 public:
  void add(const MemoryLogRecord& record, std::size_t line) {
    place_.line = static_cast<std::int64_t>(line);
    take_any(record);
  }

  /// Appends its allocators, in order of name.
  void write_to(std::vector<LoggedAllocator>& allocators, std::string_view process) const {
    names_.for_each([&](const std::string& name, std::size_t number) {
      if (name == symbolic_allocator) return;
      LoggedAllocator& added = allocators.emplace_back();
      added.name = name;
      added.process = process;
      pairings_[number].write_to(added);
    });
  }

  [[nodiscard]] bool has_clash() const {
    return std::ranges::any_of(pairings_, &BufferPairing::has_clash);
  }

  [[nodiscard]] bool is_reversed() const {
    return std::ranges::any_of(pairings_, &BufferPairing::is_reversed);
  }

  /// The most that one of its allocators made.
  [[nodiscard]] std::uint64_t most_allocations() const {
    std::uint64_t most = 0;
    for (const BufferPairing& pairing : pairings_) most = std::max(most, pairing.allocations());
    return most;
  }

  [[nodiscard]] FreeCounts free_counts() const {
    FreeCounts counts;
    for (const BufferPairing& pairing : pairings_) counts += pairing.free_counts();
    return counts;
  }

 private:
  /// XLA logs the frees of the symbols that it compiles with, which have no memory.
  static constexpr std::string_view symbolic_allocator = "xla_compilation";

  BufferPairing& pairing(std::string_view allocator) {
    BufferPairing& found = names_.item_of(allocator, pairings_);
    found.move_to(place_);
    return found;
  }

  static LoggedBuffer logged(const AllocationDescription& buffer, std::string_view holder) {
    return {buffer.allocation_id, buffer.ptr, size_of(buffer), holder};
  }

  template <class... Messages>
  void take_any(const std::variant<Messages...>& record) {
    ((std::get_if<Messages>(&record) != nullptr ? take(*std::get_if<Messages>(&record)) : void()),
     ...);
  }

  void take(const MemoryLogStep& step) {
    place_.step_line = place_.line;
    place_.step_id = step.step_id;
  }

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
  Names names_;
  std::vector<BufferPairing> pairings_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
