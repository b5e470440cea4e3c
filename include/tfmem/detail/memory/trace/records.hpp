#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/detail/memory/ledger.hpp"
#include "tfmem/detail/memory/trace/outputs.hpp"
#include "tfmem/detail/memory/trace/readings.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Gathers what a trace says of one allocator, which it lists by node and not by time.
class AllocatorRecords {
 public:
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
    if (memory.allocator_bytes_in_use > highest_reading_) {
      highest_reading_ = memory.allocator_bytes_in_use;
    }
  }

  /// Comes twice for each buffer: at its start and at its end.
  void add(const UnrecordedBuffer& buffer, bool is_end) {
    const std::size_t account = ledger_.account_of(buffer.producer.stats->node_name);
    const std::int64_t bytes = buffer.part != 0 ? buffer.part : size_of(*buffer.description);
    if (bytes <= 0) return;
    ledger_.note_unrecorded(account, bytes);
    const Change change{is_end ? buffer.until : buffer.producer.computed(), is_end ? -bytes : bytes,
                        account};
    if (!is_end || change.time != INT64_MAX) {
      inferred_.push_back({change, is_end ? buffer.last_run : buffer.producer.number});
    }
    check_change(change.time, change.time, change.bytes);
  }

  void add_compiled(const NodeRun& run) {
    ledger_.note_unrecorded(ledger_.account_of(run.stats->node_name), 0);
  }

  [[nodiscard]] bool has_readings() const { return highest_reading_ != 0; }

  /// After `add`, in the order in which runs finish computing. `settled(time)` is when every free
  /// that was stamped at `time` is surely done.
  template <class Settled>
  void check(const NodeRun& run, const AllocatorMemoryUsed& memory, Settled settled) {
    for (const AllocationRecord& record : memory.allocation_records) {
      const std::int64_t time = record.alloc_micros;
      if (record.alloc_bytes > 0) {
        check_change(run.start() < time ? run.start() : time, time, record.alloc_bytes);
      } else {
        check_change(time, settled(time > run.computed() ? time : run.computed()),
                     record.alloc_bytes);
      }
    }
    if (memory.allocator_bytes_in_use <= 0) return;
    readings_.add_reading(run.computed(), run.end(), memory.allocator_bytes_in_use);
  }

  void name(std::string_view name) { is_one_dnn_ = name == "mklcpu"; }

  /// Sets all but the name and the process. An idle allocator's only sample is at `INT64_MAX`,
  /// since the start is not known here.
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

  /// In place of an account, for a change whose `bytes` is a level that the readings prove.
  static constexpr std::size_t reading = Names::absent;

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

  void post_all(const std::vector<Sample>& proven) {
    for (const Sample& level : proven) {
      inferred_.push_back({{level.time, level.bytes, reading}, INT64_MAX});
    }
    if (records_.empty() && inferred_.empty()) ledger_.reach({INT64_MAX, 0});
    sort_by_time(records_);
    sort_by_time(inferred_);
    auto next = inferred_.begin();
    for (const RunChange& record : records_) {
      while (next != inferred_.end() && precedes(*next, record)) post(*next++);
      post(record);
    }
    while (next != inferred_.end()) post(*next++);
  }

  void post(const Change& change) {
    if (change.account != reading) {
      ledger_.post(change);
      if (ledger_.level() < lowest_) lowest_ = ledger_.level();
    } else if (change.bytes > ledger_.level()) {
      // Nothing says who held the rest, or for how long.
      const std::int64_t rest = saturated_difference(change.bytes, ledger_.level());
      ledger_.post({change.time, rest, ledger_.account_of("")});
      ledger_.post({change.time, -rest, ledger_.account_of("")});
    }
  }

  std::uint64_t allocations_ = 0;
  std::uint64_t frees_ = 0;
  std::int64_t highest_reading_ = 0;
  Ledger ledger_{unlimited};
  std::int64_t lowest_ = 0;
  std::vector<RunChange> records_;
  /// What outputs and readings show.
  std::vector<RunChange> inferred_;
  ReadingCheck readings_;
  bool is_one_dnn_ = false;
  bool lacks_records_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
