#pragma once

// Hands a log's records to their processes, by the tags on their lines.
//
// What looks like a process's tag may be a thread's, or only count the lines. So a log with several
// tags is followed twice: with a process for each tag, and as one process. A real process frees its
// own buffers, so the way in which the frees find their buffers tells which of the two is right.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/answers.hpp"
#include "tfmem/detail/memory/log/process.hpp"
#include "tfmem/detail/memory/log/writers.hpp"
#include "tfmem/detail/memory/names.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class TaggedLog {
 public:
  void add(const MemoryLogRecord& record, std::size_t line, std::string_view tag) {
    tag = shortened(tag);
    if (LoggedProcess* const process = process_for(tag)) process->add(record, line);
    if (!as_one_) return;
    as_one_->add(record, line);
    // The test takes time for each process, so it is made ever more rarely.
    if (std::has_single_bit(++records_) && has_proven_processes()) as_one_.reset();
  }

  /// In order of process and name.
  [[nodiscard]] Result<std::vector<LoggedAllocator>> allocators() const {
    std::vector<LoggedAllocator> all;
    if (as_one_ && is_one_process(*as_one_)) {
      as_one_->write_to(all, {});
    } else if (has_too_many_tags_) {
      return no_answer("the log has more than " + std::to_string(max_processes) +
                       " processes; split it by process");
    } else {
      std::map<std::string_view, const LoggedProcess*> by_tag;
      for (const auto& [identity, tagged] : processes_) by_tag[tagged.first_tag] = &tagged.process;
      for (const auto& [tag, process] : by_tag) process->write_to(all, tag);
    }
    if (all.empty()) return no_answer("the log has no allocations");
    return all;
  }

 private:
  struct TaggedProcess {
    std::string first_tag;
    LoggedProcess process{};
  };

  /// Null for a new tag past the limit. Lines with no tag do not count against it.
  LoggedProcess* process_for(std::string_view tag) {
    const std::string_view identity = identity_of(tag);
    if (const auto known = processes_.find(identity); known != processes_.end()) {
      has_repeated_tag_ = true;
      return &known->second.process;
    }
    if (processes_.size() == 1) as_one_ = processes_.begin()->second.process;
    if (!tag.empty() && processes_.size() - processes_.count("") == max_processes) {
      has_too_many_tags_ = true;
      return nullptr;
    }
    return &processes_.emplace(identity, TaggedProcess{std::string(tag)}).first->second.process;
  }

  [[nodiscard]] FreeCounts free_counts_apart() const {
    FreeCounts counts;
    for (const auto& [identity, tagged] : processes_) counts += tagged.process.free_counts();
    return counts;
  }

  /// Whether the tags' ids clash with each other, and each tag frees its own buffers.
  [[nodiscard]] bool has_proven_processes() const {
    const FreeCounts apart = free_counts_apart();
    return as_one_ && as_one_->has_clash() && apart.matched > apart.unmatched;
  }

  [[nodiscard]] bool is_one_process(const LoggedProcess& as_one) const {
    const FreeCounts apart = free_counts_apart();
    const FreeCounts together = as_one.free_counts();
    // In a reversed log no free finds its buffer either way, and it is enough to say so once.
    if (as_one.is_reversed() && apart.matched == 0) return true;
    // If no tag comes twice and the ids keep rising, the tags only count the lines. Real processes
    // with one record each would all give about the same id.
    if (!has_repeated_tag_ && as_one.most_allocations() > 2) return true;
    if (!as_one.has_clash()) return has_too_many_tags_ || together.unmatched < apart.unmatched;
    // The ids of one process clash too, where it was run again into the same log.
    return apart.unmatched > apart.matched && together.matched > 2 * apart.matched;
  }

  /// By `identity_of` their tags.
  ByName<TaggedProcess> processes_;
  /// Empty while there is one tag, and once the tags have proven to be processes.
  std::optional<LoggedProcess> as_one_;
  std::uint64_t records_ = 0;
  bool has_repeated_tag_ = false;
  bool has_too_many_tags_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
