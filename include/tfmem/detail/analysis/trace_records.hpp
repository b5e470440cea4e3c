#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/detail/analysis/ledger.hpp"
#include "tfmem/detail/analysis/trace_outputs.hpp"
#include "tfmem/detail/analysis/trace_readings.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Gathers what a trace says of one allocator, which it lists by node and not by time.
class AllocatorRecords {
 public:
  /// Records of the same microsecond keep the order of these calls.
  void add(const NodeRun& run, const AllocatorMemoryUsed& memory) {
    const std::size_t account = ledger_.account_of(run.stats->node_name);
    for (const AllocationRecord& record : memory.allocation_records) {
      changes_.push_back({record.alloc_micros, record.alloc_bytes, account});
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
    if (!is_end || change.time != INT64_MAX) changes_.push_back(change);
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
  TFMEM_COLD void write_to(TracedAllocator& allocator) {
    allocator.allocations = allocations_;
    allocator.frees = frees_;
    allocator.records = static_cast<std::size_t>(allocations_ + frees_);
    if (has_readings()) allocator.highest_reported_bytes = highest_reading_;
    if (lacks_records_ && allocator.records == 0) {
      return mark_unknown(allocator,
                          "the trace has no allocation records for it, as before TensorFlow 1.5");
    }
    const std::vector<Sample> proven = readings_.proven_levels();
    const std::int64_t lowest = post_all(proven);
    if (lowest < 0 && ledger_.peak().bytes <= 0) {
      return mark_unknown(allocator, "its records show no memory being allocated");
    }
    ledger_.write_to(allocator);
    if (!proven.empty())
      mark_lower_bound(allocator, "its own readings rise by more than the records");
    if (lacks_records_) mark_lower_bound(allocator, "some operations allocate but have no records");
    if (lowest < 0) mark_lower_bound(allocator, "its records free more than they allocate");
  }

 private:
  TFMEM_NOINLINE void check_change(std::int64_t earliest, std::int64_t latest, std::int64_t bytes) {
    if (!is_one_dnn_) return readings_.add_change(earliest, latest, bytes, bytes);
    // oneDNN's allocator records the size that was asked for. Its readings leave out a small
    // buffer, and count a large one's whole chunk, which may be twice the size rounded up to 256.
    constexpr std::int64_t large = 256 << 10;
    const std::int64_t most = saturated_sum(saturated_sum(bytes, bytes), bytes > 0 ? 512 : -512);
    readings_.add_change(earliest, latest, bytes >= large || bytes <= -large ? bytes : 0, most);
  }

  /// Returns the lowest level.
  std::int64_t post_all(const std::vector<Sample>& proven) {
    constexpr std::size_t reading = Names::absent;
    std::vector<Change> all = std::move(changes_);
    for (const Sample& level : proven) all.push_back({level.time, level.bytes, reading});
    if (all.empty()) ledger_.reach({INT64_MAX, 0});
    sort_by_time(all);
    std::int64_t lowest = 0;
    for (const Change& change : all) {
      if (change.account != reading) {
        ledger_.post(change);
        if (ledger_.level() < lowest) lowest = ledger_.level();
      } else if (change.bytes > ledger_.level()) {
        // Nothing says who held the rest, or for how long.
        const std::int64_t rest = saturated_difference(change.bytes, ledger_.level());
        ledger_.post({change.time, rest, ledger_.account_of("")});
        ledger_.post({change.time, -rest, ledger_.account_of("")});
      }
    }
    return lowest;
  }

  std::uint64_t allocations_ = 0;
  std::uint64_t frees_ = 0;
  std::int64_t highest_reading_ = 0;
  Ledger ledger_{unlimited};
  std::vector<Change> changes_;
  ReadingCheck readings_;
  bool is_one_dnn_ = false;
  bool lacks_records_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
