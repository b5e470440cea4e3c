#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/detail/memory/dump/chunks.hpp"
#include "tfmem/detail/memory/failure/cause.hpp"
#include "tfmem/detail/memory/failure/figure_range.hpp"
#include "tfmem/detail/memory/failure/statement.hpp"
#include "tfmem/detail/memory/log/writers.hpp"
#include "tfmem/detail/memory/saturating.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Makes one failure from the statements of its report, of which any may be missing.
class ReportDraft {
 public:
  AllocationFailure failure;
  /// Whether `ProgramErrors` has been told of it.
  bool is_known_to_errors = false;

  /// Whether `statement` can come next in this report. If not, it is another's.
  [[nodiscard]] bool continues_with(const Statement& statement) const {
    const ReportPart part = statement.part;
    if (seen_ == 0 || is_common(part)) return true;
    if (part == ReportPart::bin && last_ == part) return statement.size.bytes > last_bin_size_;
    const bool in_list = part == ReportPart::region || part == ReportPart::chunk;
    return in_list ? last_ <= ReportPart::chunk : last_ < part;
  }

  /// Whether `statement` names another allocator or request than the heading did.
  [[nodiscard]] bool contradicts_heading(const Statement& statement) const {
    if (statement.part == ReportPart::allocator_name)
      return statement.allocator != failure.dump.allocator_name;
    return statement.part == ReportPart::request_bin &&
           failure.requested.precision == Precision::exact &&
           !range_of(statement.size).holds(rounded_request(failure.requested.bytes));
  }

  [[nodiscard]] bool has(ReportPart part) const { return has(bit(part)); }

  /// Whether it has a statement that only an allocator prints. Any program may print `Limit:`.
  [[nodiscard]] bool is_from_allocator() const {
    return has(bit(ReportPart::heading) | bit(ReportPart::chunk) | bit(ReportPart::pool_total) |
               bit(ReportPart::closing_request)) ||
           is_reversed_ ||
           (has(ReportPart::used) && has(bit(ReportPart::limit) | bit(ReportPart::peak)));
  }

  /// Whether it has reached the last counter that every release prints.
  [[nodiscard]] bool is_complete() const { return has(ReportPart::largest_allocation); }

  /// Whether its lines cannot be put together, so that only the request is known.
  [[nodiscard]] bool is_garbled() const { return failure.mixed || is_reversed_; }

  [[nodiscard]] bool is_reversed() const { return is_reversed_; }

  void note_reversed() {
    is_reversed_ = true;
    failure.mixed = false;
    failure.flaw = reversed_lines;
  }

  /// One of its numbers goes on in the next line.
  void note_wrapped() {
    is_wrapped_ = true;
    if (!is_reversed_) failure.flaw = wrapped_lines;
  }

  /// One of its sentences was wrapped, so a row of its tables may have been too, and be lost.
  void note_rejoined() { may_lack_rows_ = true; }

  /// The bytes that its chunks take.
  [[nodiscard]] std::size_t memory() const { return memory_; }

  /// If a chunk does not fit in `memory_left`, all chunks are dropped and only their sums go on.
  void add(const Statement& statement, std::size_t memory_left) {
    const ReportPart part = statement.part;
    if (is_garbled() && part != ReportPart::heading) return;
    seen_ |= bit(part);
    if (!is_common(part)) last_ = part;
    // A name at the end of a wrapped line is cut.
    if (statement.allocator.starts_with(failure.dump.allocator_name)) {
      failure.dump.allocator_name = statement.allocator;
    }
    if (part == ReportPart::chunk) return add_chunk(statement, memory_left);
    if (part == ReportPart::bin) return add_bin(statement);
    if (part == ReportPart::remark) return add_remark(statement);
    if (part == ReportPart::region) add_saturating(region_bytes_, statement.size.bytes);
    if (part == ReportPart::limit) add_limit(statement);
    if (part == ReportPart::used) improve_figure(failure.limit, unconfirmed_limit_);
    if (part == ReportPart::used_total) stated_used_ = statement.size;
    if (part == ReportPart::pool_total) stated_limit_ = statement.limit;
    if (part == ReportPart::heading) {
      failure.operation = statement.operation;
      ignores_limit_ = statement.meaning.is_async;
    }
    if (Figure* const figure = figure_for(part)) improve_figure(*figure, statement.size);
    improve_figure(failure.limit, statement.limit);
    improve_figure(failure.free, statement.free);
    improve_figure(largest_usable_, statement.largest);
  }

  /// Hands on a `Limit` that came just before the counters of a new report.
  void pass_limit_to(ReportDraft& next) const {
    next.unconfirmed_limit_ = unconfirmed_limit_;
    next.seen_ |= seen_ & bit(ReportPart::limit);
    next.last_ = ReportPart::limit;
  }

  /// Whether the chunks are provably all that the pool had.
  [[nodiscard]] bool lists_whole_pool() const {
    if (!has(ReportPart::chunk) || is_contradicted()) return false;
    if (!range_of(failure.used).holds(sums_.used.bytes) ||
        !range_of(failure.pool).holds(sums_.bytes) ||
        (has(ReportPart::region) && region_bytes_ != sums_.bytes)) {
      return false;
    }
    if (failure.pool.precision == Precision::exact) return true;
    // The size of a free chunk may be cut, and nothing below would notice.
    if (is_wrapped_) return false;
    if (failure.limit == Figure{sums_.bytes, Precision::exact}) return true;
    if (may_lack_rows_) return false;
    const bool has_all_used = failure.used.precision == Precision::exact;
    if (bins_ == bin_count) {
      // Early releases count only the free chunks, and recent ones may keep one out of the bins.
      const std::int64_t unbinned = static_cast<std::int64_t>(sums_.free.chunks) - free_in_bins_;
      return (unbinned == 0 || (unbinned == 1 && has(ReportPart::region))) &&
             (has_all_used || std::cmp_equal(sums_.used.chunks, used_in_bins_));
    }
    return has_all_used && has(bit(ReportPart::heading) | bit(ReportPart::request_bin)) &&
           has(ReportPart::summary) && (has(ReportPart::region) || !has_gap_) &&
           std::cmp_greater_equal(sums_.free.chunks, free_in_bins_);
  }

  /// Fills in what follows from the statements together.
  void finish() {
    if (is_garbled()) {
      failure.used = failure.free = failure.largest_free_chunk = Figure{};
      failure.pool = failure.limit = failure.peak = failure.device_total = Figure{};
      return drop_chunks();
    }
    // These are printed as 0 where the allocator does not keep them.
    for (Figure* const figure : {&failure.limit, &failure.largest_free_chunk}) {
      if (figure->bytes == 0) *figure = {};
    }
    if (is_wrapped_ || has_counter_too_small()) discard_counters();
    const bool whole = lists_whole_pool();
    if (may_lack_rows_ && !whole && has(ReportPart::chunk)) failure.flaw = wrapped_lines;
    // A whole list of chunks outweighs a counter that disagrees with it.
    if (whole) failure.free = failure.largest_free_chunk = {};
    if (whole || !is_contradicted()) {
      const auto sum = [whole](std::int64_t bytes) {
        if (whole) return Figure{bytes, Precision::exact};
        return Figure{bytes, bytes == 0 ? Precision::unknown : Precision::lower_bound};
      };
      improve_figure(failure.used, sum(sums_.used.bytes));
      improve_figure(failure.free, sum(sums_.free.bytes));
      improve_figure(failure.largest_free_chunk, sum(sums_.largest_free_chunk));
      improve_figure(failure.pool, sum(least_pool_bytes()));
    }
    if (failure.pool.precision == Precision::exact && failure.used.precision == Precision::exact &&
        failure.used.bytes <= failure.pool.bytes) {
      failure.free = {failure.pool.bytes - failure.used.bytes, Precision::exact};
      if (failure.free.bytes == 0) failure.largest_free_chunk = failure.free;
    }
    if (is_known(largest_usable_)) failure.largest_free_chunk = largest_usable_chunk(whole);
    finish_dump(whole);
  }

 private:
  static constexpr std::string_view wrapped_lines =
      "the report's lines are wrapped, which cuts its words and numbers in two; save the log with "
      "whole lines";

  static constexpr std::uint32_t bit(ReportPart part) { return 1U << static_cast<int>(part); }
  [[nodiscard]] bool has(std::uint32_t parts) const { return (seen_ & parts) != 0; }

  /// Any program may print these words, so they say nothing of where the report stands.
  static bool is_common(ReportPart part) {
    return part == ReportPart::counters || part == ReportPart::limit || part == ReportPart::remark;
  }

  Figure* figure_for(ReportPart part) {
    switch (part) {
      case ReportPart::heading:
      case ReportPart::request_bin:
      case ReportPart::closing_request:
      case ReportPart::exception:
      case ReportPart::warning:
        return &failure.requested;
      case ReportPart::used_total:
      case ReportPart::used:
        return &failure.used;
      case ReportPart::pool_total:
        return &failure.pool;
      case ReportPart::peak:
        return &failure.peak;
      case ReportPart::allocations:
        return &allocations_;
      case ReportPart::largest_allocation:
        return &largest_allocation_;
      case ReportPart::largest_free_chunk:
        return &failure.largest_free_chunk;
      default:
        return nullptr;
    }
  }

  void add_limit(const Statement& limit) {
    unconfirmed_limit_ = limit.size;
    if (limit.is_aligned() && last_ < ReportPart::used &&
        limit.size.precision >= failure.limit.precision) {
      failure.limit = limit.size;
    }
  }

  void add_remark(const Statement& remark) {
    if (!has(ReportPart::heading)) return;
    if (ignores_limit_) improve_figure(failure.device_total, remark.size);
    if (remark.meaning.cause) failure.stated_cause = remark.meaning.cause;
    if (!remark.picture.empty() && !failure.empty_hundredths) {
      failure.empty_hundredths = static_cast<int>(std::ranges::count(remark.picture, '_'));
    }
  }

  void add_bin(const Statement& bin) {
    ++bins_;
    last_bin_size_ = bin.size.bytes;
    add_saturating(used_in_bins_, static_cast<std::int64_t>(bin.chunks_in_use));
    add_saturating(free_in_bins_, static_cast<std::int64_t>(bin.chunks - bin.chunks_in_use));
  }

  void add_chunk(const Statement& statement, std::size_t memory_left) {
    const bool is_first = sums_.used.chunks + sums_.free.chunks == 0;
    // A line may have been saved twice.
    if (!is_first && statement.address == last_address_) return;
    has_gap_ = has_gap_ || (!is_first && statement.address != next_address_);
    last_address_ = statement.address;
    next_address_ = statement.address + static_cast<std::uint64_t>(statement.size.bytes);

    MemChunk chunk{.address = statement.address,
                   .size = statement.size.bytes,
                   .bin = statement.meaning.is_free ? bin_for(statement.size.bytes) : -1,
                   .freed_at_count = statement.freed_at_count,
                   .action_count = statement.action_count,
                   .in_use = !statement.meaning.is_free,
                   .step_id = statement.step_id};
    overflows_ = !sums_.add(chunk) || overflows_;
    const std::size_t cost = sizeof chunk + statement.operation.size();
    if (cost > memory_left) drop_chunks();
    if (!keeps_chunks_) return;
    memory_ += cost;
    chunk.op_name = statement.operation;
    failure.dump.chunk.push_back(std::move(chunk));
  }

  void drop_chunks() {
    keeps_chunks_ = false;
    memory_ = 0;
    failure.dump.chunk = std::vector<MemChunk>();
  }

  /// Whether a counter is less than the other figures allow. That is the only sign that it has lost
  /// digits, since no word follows it on its line.
  [[nodiscard]] bool has_counter_too_small() const {
    const auto is_below = [](Figure counter, std::int64_t bytes) {
      return range_of(counter).most < bytes;
    };
    const std::int64_t used =
        (std::max)({range_of(failure.used).least, range_of(stated_used_).least, sums_.used.bytes});
    const std::int64_t peak =
        (std::max)({used, range_of(failure.peak).least, range_of(largest_allocation_).least});
    const std::int64_t limit = (std::max)({peak, range_of(failure.pool).least, least_pool_bytes(),
                                           range_of(stated_limit_).least});
    return is_below(failure.used, used) || is_below(failure.device_total, used) ||
           is_below(failure.peak, peak) || (!ignores_limit_ && is_below(failure.limit, limit));
  }

  /// The counters' lines are equally long, so if one was cut then all may have been.
  void discard_counters() {
    failure.used = stated_used_;
    failure.limit = stated_limit_;
    failure.device_total = {};
    failure.peak = failure.largest_free_chunk = allocations_ = largest_allocation_ = Figure{};
    if (!failure.flaw.empty()) return;
    failure.flaw =
        "the report's figures contradict each other, as they do when its lines are wrapped or "
        "mixed with another report's";
  }

  /// Whether the chunks add up to more than the totals allow, so that some are another report's.
  [[nodiscard]] bool is_contradicted() const {
    const Figure most = has(ReportPart::pool_total) ? failure.pool : failure.limit;
    return overflows_ || sums_.used.bytes > range_of(failure.used).most ||
           least_pool_bytes() > range_of(most).most;
  }

  [[nodiscard]] std::int64_t least_pool_bytes() const {
    const std::int64_t used = (std::max)(range_of(failure.used).least, sums_.used.bytes);
    return (std::max)(saturated_sum(sums_.free.bytes, used), region_bytes_);
  }

  /// A pool that is used from both ends keeps each end's free chunks for that end. The report gives
  /// the largest usable one in short, and the list of chunks may have its exact size.
  [[nodiscard]] Figure largest_usable_chunk(bool whole) const {
    const FigureRange usable = range_of(largest_usable_);
    std::set<std::int64_t> sizes;
    for (const MemChunk& chunk : failure.dump.chunk) {
      if (!chunk.in_use && usable.holds(chunk.size)) sizes.insert(chunk.size);
    }
    return whole && sizes.size() == 1 ? Figure{*sizes.begin(), Precision::exact} : largest_usable_;
  }

  void finish_dump(bool whole) {
    MemoryDump& dump = failure.dump;
    if (!whole) drop_chunks();
    for (int index = 0; keeps_chunks_ && index < bin_count; ++index) {
      const BinUse& bin = sums_.bins[index];
      dump.bin_summary.push_back({index, bin.used.bytes, bin.used.bytes + bin.free.bytes,
                                  static_cast<std::int64_t>(bin.used.chunks),
                                  static_cast<std::int64_t>(bin.used.chunks + bin.free.chunks)});
    }
    for (const Figure counter : {allocations_, failure.used, failure.peak, largest_allocation_}) {
      if (counter.precision != Precision::exact) return;
    }
    dump.stats = MemAllocatorStats{
        allocations_.bytes, failure.used.bytes, failure.peak.bytes, largest_allocation_.bytes,
        whole && sums_.free.bytes != 0 ? static_cast<float>(sums_.fragmentation())
                                       : std::numeric_limits<float>::quiet_NaN()};
  }

  /// The `bit` of each part that has come.
  std::uint32_t seen_ = 0;
  ReportPart last_ = ReportPart::heading;
  /// The last `Limit`. It counts as the allocator's once `InUse` follows it.
  Figure unconfirmed_limit_;
  Figure allocations_;
  Figure largest_allocation_;
  Figure largest_usable_;
  /// What the sentences before the counters say. Words follow these numbers, so they are whole.
  Figure stated_used_;
  Figure stated_limit_;
  /// CUDA's own allocator may go past its `Limit`.
  bool ignores_limit_ = false;
  bool is_wrapped_ = false;
  bool may_lack_rows_ = false;
  bool is_reversed_ = false;

  int bins_ = 0;
  std::int64_t last_bin_size_ = 0;
  std::int64_t used_in_bins_ = 0;
  std::int64_t free_in_bins_ = 0;
  std::int64_t region_bytes_ = 0;

  ChunkSums sums_;
  std::uint64_t last_address_ = 0;
  std::uint64_t next_address_ = 0;
  bool has_gap_ = false;
  bool overflows_ = false;
  bool keeps_chunks_ = true;
  std::size_t memory_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
