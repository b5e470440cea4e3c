#pragma once

#include <cstdint>
#include <map>
#include <string_view>

#include "tfmem/detail/memory/log/ids.hpp"
#include "tfmem/detail/memory/log/window.hpp"
#include "tfmem/detail/memory/names.hpp"
#include "tfmem/messages/log_memory.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A GPU logs some frees twice: as deferred, and again from a callback. Current releases free the
/// buffer at the first record, so the second has id -1, or that of the address's next buffer. Older
/// ones free it at the second, which thus still has its id. So a buffer counts as freed at the
/// first record, until the second shows otherwise.
class DeferredFrees {
 public:
  /// Whether a record frees its buffer. `buffer` is the live one with the record's id, if any.
  bool is_free(const MemoryLogRawDeallocation& record, const LiveBuffer* buffer, std::int64_t line,
               LogWindow& window) {
    const LoggedId id = record.allocation_id;
    if (record.deferred) {
      ++entry_for(callbacks_due_, record.operation);
      if (buffer != nullptr && !frees_at_once_) {
        waiting_.try_emplace(id, *buffer).first->second.since = line;
        if (buffer->address != 0) waiting_ids_[buffer->address] = id;
      }
      return true;
    }
    const auto due = callbacks_due_.find(std::string_view(record.operation));
    if (due == callbacks_due_.end()) {
      // It may be a callback whose first record came before the log began.
      return record.allocation_id >= 0 && !record.operation.ends_with("/EigenAllocator");
    }
    if (--due->second == 0) callbacks_due_.erase(due);
    if (const auto found = waiting_.find(id); found != waiting_.end()) {
      if (!window.extend(found->second, line)) came_too_late_ = true;
      waiting_ids_.erase(found->second.address);
      waiting_.erase(found);
    } else if (record.allocation_id < 0 || buffer != nullptr) {
      stop_waiting();
    }
    return false;
  }

  void note_allocation(LoggedAddress address) {
    allocated_while_waiting_ = !waiting_.empty();
    if (allocated_while_waiting_ && waiting_ids_.contains(address)) stop_waiting();
  }

  /// Whether buffers may have been live for longer than they count.
  [[nodiscard]] bool may_count_early() const {
    return came_too_late_ || (allocated_while_waiting_ && !waiting_.empty());
  }

 private:
  /// The log has shown that its release of TensorFlow frees at the first record.
  void stop_waiting() {
    frees_at_once_ = true;
    waiting_.clear();
    waiting_ids_.clear();
  }

  /// By operation, since a callback's id may be wrong.
  ByName<std::int64_t> callbacks_due_;
  /// The buffers that await their second record. `since` is the line of the first.
  std::map<LoggedId, LiveBuffer> waiting_;
  std::map<LoggedAddress, LoggedId> waiting_ids_;
  bool frees_at_once_ = false;
  bool allocated_while_waiting_ = false;
  bool came_too_late_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
