#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/detail/memory/answers.hpp"
#include "tfmem/detail/memory/ledger.hpp"
#include "tfmem/detail/memory/saturating.hpp"
#include "tfmem/detail/memory/trace/readings.hpp"
#include "tfmem/detail/memory/trace/unrecorded.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The only sample of an allocator that did nothing, until the trace's start time is known.
inline constexpr Sample idle_sample{INT64_MAX, 0};

/// Gathers what a trace says of one allocator, which it lists by node and not by time.
class AllocatorRecords {
 public:
  explicit AllocatorRecords(std::string_view name) : is_one_dnn_(name == "mklcpu") {}

  /// Records of the same microsecond keep the order of these calls.
  void add(const NodeRun& run, const AllocatorMemoryUsed& memory) {
    const std::size_t account = ledger_.account_of(run.stats->node_name);
    for (const AllocationRecord& record : memory.allocation_records) {
      records_.push_back({{record.alloc_micros, record.alloc_bytes, account}, run.number});
      ++(record.alloc_bytes < 0 ? frees_ : allocations_);
    }
    if (memory.allocation_records.empty() && (memory.total_bytes > 0 || memory.peak_bytes > 0)) {
      lacks_records_ = true;
    }
    highest_reading_ = (std::max)(highest_reading_, memory.allocator_bytes_in_use);
  }

  void add(const LifeEvent& event) {
    const UnrecordedBuffer& buffer = *event.buffer;
    const std::size_t account = ledger_.account_of(buffer.producer.stats->node_name);
    const std::int64_t bytes = buffer.part.value_or(size_of(*buffer.description));
    if (bytes <= 0) return;
    ledger_.note_unrecorded(account, bytes);
    const Change change{event.time(), event.is_end ? -bytes : bytes, account};
    if (!event.is_end || change.time != INT64_MAX) inferred_.push_back({change, event.run()});
    check_change(change.time, change.time, change.bytes);
  }

  void add_compiled(const NodeRun& run) {
    ledger_.note_unrecorded(ledger_.account_of(run.stats->node_name), 0);
  }

  [[nodiscard]] bool has_readings() const { return highest_reading_ != 0; }

  /// After `add`, in the order in which runs finish computing. `done_by(time)` is when every free
  /// that was stamped at `time` is surely done.
  void check(const NodeRun& run, const AllocatorMemoryUsed& memory, const auto& done_by) {
    for (const AllocationRecord& record : memory.allocation_records) {
      const std::int64_t time = record.alloc_micros;
      if (record.alloc_bytes > 0) {
        check_change((std::min)(run.start(), time), time, record.alloc_bytes);
      } else {
        check_change(time, done_by((std::max)(time, run.computed())), record.alloc_bytes);
      }
    }
    if (memory.allocator_bytes_in_use <= 0) return;
    readings_.add_reading(run.computed(), run.end(), memory.allocator_bytes_in_use);
  }

  /// Sets all but the name and the process.
  void write_to(TracedAllocator& allocator) {
    allocator.allocations = allocations_;
    allocator.frees = frees_;
    allocator.records = static_cast<std::size_t>(allocations_ + frees_);
    if (has_readings()) allocator.highest_reported_bytes = highest_reading_;
    if (lacks_records_ && allocator.records == 0) {
      return mark_unknown(allocator,
                          "the trace has no allocation records for it, as before TensorFlow 1.5");
    }
    const std::vector<Sample> proven = readings_.proven_levels();
    post_all(proven);
    if (lowest_ < 0 && ledger_.peak().bytes <= 0) {
      return mark_unknown(allocator, "its records show no memory being allocated");
    }
    ledger_.write_to(allocator);
    if (!proven.empty())
      mark_lower_bound(allocator, "its own readings rise by more than the records");
    if (lacks_records_) mark_lower_bound(allocator, "some operations allocate but have no records");
    if (lowest_ < 0) mark_lower_bound(allocator, "its records free more than they allocate");
  }

 private:
  struct RunChange : Change {
    /// The number of the run that made it.
    std::int64_t run = 0;
  };

  void check_change(std::int64_t earliest, std::int64_t latest, std::int64_t bytes) {
    if (!is_one_dnn_) return readings_.add_change(earliest, latest, bytes, bytes);
    // oneDNN's allocator records the size that was asked for. Its readings leave out a small
    // buffer, and count a large one's whole chunk, which may be twice the size rounded up to 256.
    constexpr std::int64_t large = 256 << 10;
    const std::int64_t most = saturated_sum(saturated_sum(bytes, bytes), bytes > 0 ? 512 : -512);
    readings_.add_change(earliest, latest, bytes >= large || bytes <= -large ? bytes : 0, most);
  }

  /// Within a microsecond, a run may have let go of its inputs before a later run allocates.
  static bool precedes(const RunChange& inferred, const RunChange& record) {
    if (inferred.time != record.time) return inferred.time < record.time;
    return record.bytes > 0 && inferred.run < record.run;
  }

  void post_all(std::span<const Sample> proven) {
    if (records_.empty() && inferred_.empty() && proven.empty()) ledger_.reach(idle_sample);
    std::ranges::stable_sort(records_, {}, &RunChange::time);
    std::ranges::stable_sort(inferred_, {}, &RunChange::time);
    auto next_level = proven.begin();
    const auto post = [&](const Change& change) {
      while (next_level != proven.end() && next_level->time < change.time)
        rise_briefly_to(*next_level++);
      ledger_.post(change);
      lowest_ = (std::min)(lowest_, ledger_.level());
    };
    auto next = inferred_.begin();
    for (const RunChange& record : records_) {
      while (next != inferred_.end() && precedes(*next, record)) post(*next++);
      post(record);
    }
    while (next != inferred_.end()) post(*next++);
    while (next_level != proven.end()) rise_briefly_to(*next_level++);
  }

  /// Rises to a proven level for a moment. Nothing says who held the rest, or for how long.
  void rise_briefly_to(Sample level) {
    if (level.bytes <= ledger_.level()) return;
    const std::int64_t rest = saturated_difference(level.bytes, ledger_.level());
    ledger_.post({level.time, rest, ledger_.account_of("")});
    ledger_.post({level.time, -rest, ledger_.account_of("")});
  }

  std::uint64_t allocations_ = 0;
  std::uint64_t frees_ = 0;
  std::int64_t highest_reading_ = 0;
  Ledger ledger_{unlimited};
  std::int64_t lowest_ = 0;
  std::vector<RunChange> records_;
  /// The starts and ends of unrecorded buffers.
  std::vector<RunChange> inferred_;
  ReadingCheck readings_;
  bool is_one_dnn_;
  bool lacks_records_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
