#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/detail/analysis/log_process.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Hands a log's records to their processes, by the tags on their lines. What looks like a tag may
/// be a thread or a counter, so the log is also followed as one process until its ids clash, which
/// those of real processes soon do. If they never do and more frees find their buffers that way,
/// it is one process.
class TaggedLog {
 public:
  TFMEM_NOINLINE void add(const MemoryLogRecord& record, std::size_t line, std::string_view tag) {
    if (tags_.size() == 1) {
      if (tags_.find(tag) != Names::absent) return processes_[0].add(record, line);
      as_one_ = std::vector(processes_);
    }
    if (!as_one_.empty()) {
      as_one_[0].add(record, line);
      if (has_too_many_tags()) return;
      // Asking takes time for each allocator.
      if (std::has_single_bit(++records_) && as_one_[0].has_clash()) as_one_.clear();
    }
    tags_.item_of(tag, processes_).add(record, line);
  }

  [[nodiscard]] TFMEM_COLD std::vector<LoggedAllocator> allocators() const {
    std::size_t count = 0;
    for (const LoggedProcess& process : processes_) count += process.allocator_count();
    std::vector<LoggedAllocator> apart(count);
    LoggedAllocator* next = apart.data();
    tags_.for_each([&](const std::string& tag, std::size_t number) {
      next = processes_[number].write_to(next, tag);
    });
    if (as_one_.empty()) return apart;
    std::vector<LoggedAllocator> together(as_one_[0].allocator_count());
    as_one_[0].write_to(together.data(), {});
    if (has_too_many_tags() ||
        (!as_one_[0].has_clash() && unmatched_frees(together) < unmatched_frees(apart))) {
      apart.swap(together);
    }
    return apart;
  }

 private:
  /// So many with no clash are a counter, which must not cost memory for each line.
  [[nodiscard]] bool has_too_many_tags() const { return tags_.size() > 4096; }

  static std::uint64_t unmatched_frees(const std::vector<LoggedAllocator>& allocators) {
    std::uint64_t count = 0;
    for (const LoggedAllocator& allocator : allocators) count += allocator.unmatched_frees;
    return count;
  }

  Names tags_;
  std::vector<LoggedProcess> processes_;
  /// Empty while there is one tag, and after a clash.
  std::vector<LoggedProcess> as_one_;
  std::uint64_t records_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
