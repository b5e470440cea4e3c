#pragma once

// Why the program ran out of memory, and what to try.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tfmem/detail/memory/report/page.hpp"
#include "tfmem/detail/memory/report/print_pool.hpp"
#include "tfmem/report/contents.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline bool is_stated(Figure figure) { return figure.precision >= Precision::approximate; }

/// A figure, as well as it is known.
inline std::string figure_words(Figure figure) {
  if (figure.precision == Precision::unknown) return "unknown";
  if (figure.precision == Precision::lower_bound) return amount(figure.bytes, "at least ");
  return amount(figure.bytes, figure.precision == Precision::approximate ? "about " : "");
}

inline void print_verdict(Page& page, const AllocationFailure& failure,
                          const Result<FailureCause>& cause) {
  const std::string requested = figure_words(failure.requested);
  const std::string used = figure_words(failure.used);
  const std::string free = figure_words(failure.free);
  const std::string largest = figure_words(failure.largest_free_chunk);
  const std::string limit = figure_words(failure.limit);
  const std::string& allocator = failure.dump.allocator_name;
  page.add("\n{} ran out of memory", allocator.empty() ? "An allocator" : abridged(allocator, 40));
  if (cause == FailureCause::too_large) {
    page.say(" because one request is too large: {} alone exceeds the limit of {}.", requested,
             limit);
    page.say(
        "  Try: make that tensor smaller, with a smaller batch or input, or by working on it in "
        "parts. Check its shape too, since a mistaken broadcast asks for this much.");
  } else if (cause == FailureCause::full) {
    page.say(" because it is full: a request for {} on top of {} in use exceeds the limit of {}.",
             requested, used, limit);
    page.say(
        "  Try: a smaller batch or model, mixed precision, or recomputing activations. A profile "
        "shows which operations hold the memory, and whether it grows from step to step.");
  } else if (cause == FailureCause::device) {
    page.say(
        " because something else holds the device's memory: the pool had room to grow by the "
        "request for {} within its limit of {}, but the device refused.",
        requested, limit);
    page.say(
        "  Try: find the other process or library on the device (nvidia-smi lists processes), and "
        "stop it or give each a memory limit of its own.");
  } else if (cause == FailureCause::fragmented) {
    if (is_stated(failure.largest_free_chunk) && is_stated(failure.free) &&
        failure.free.bytes >= failure.requested.bytes) {
      page.say(
          " because its pool is fragmented: a request for {} found {} free, but no piece larger "
          "than {}.",
          requested, free, largest);
    } else {
      page.say(
          " because its pool is fragmented: the limit of {} leaves enough for a request for {}, "
          "but in no one piece.",
          limit, requested);
    }
    page.say(
        "  Try: a slightly smaller batch, and shapes that stay the same from step to step. On a "
        "GPU, turn memory growth off, or set TF_GPU_ALLOCATOR=cuda_malloc_async.");
  } else {
    if (is_stated(failure.requested)) page.add(" on a request for {}", requested);
    page.say(", and the cause is unknown: {}.", cause.error().message());
  }
  if (!failure.message.empty()) return page.say("  The error says: {}", failure.message);
  page.say("\n    requested             {}\n    in use                {}", requested, used);
  page.say("    free in the pool      {}\n    largest free chunk    {}", free, largest);
  page.say("    limit                 {}\n    highest use so far    {}", limit,
           figure_words(failure.peak));
}

inline void print_requesters(Page& page, const RepeatedFailure& failure) {
  const std::vector<FailedOperation>& operations = failure.operations;
  page.add(
      failure.count == 1 ? "\n  It failed once, at line {}" : "\n  First at line {}, it failed {}",
      failure.first.line, counted(failure.count, "time"));
  if (operations.size() == 1 && operations[0].name.empty()) return page.say();
  page.say(", in");
  for (const auto& [name, count] : first_rows(operations)) {
    page.say(count == 1 ? "    {}" : "    {} ({})", abridged(holder_name(name)),
             counted(count, "time"));
  }
  if (operations.size() <= table_rows) return;
  page.say("    and {}", counted(operations.size() - table_rows, "other operation"));
}

inline void print_failures(Page& page, const Report& report) {
  std::uint64_t left_out = report.failures_left_out;
  for (std::size_t i = 0; i < report.failures.size(); ++i) {
    const RepeatedFailure& failure = report.failures[i];
    if (i >= table_rows) {
      left_out += failure.count;
      continue;
    }
    print_verdict(page, failure.first, failure.cause);
    print_requesters(page, failure);
    // Later failures often follow from the first, so only that one has its pool shown.
    if (i == 0 && !failure.first.dump.chunk.empty()) print_pool(page, failure.first.dump);
  }
  if (left_out != 0) page.say("\nNot shown: {}", counted(left_out, "later failure"));
  if (report.tolerated_failures == 0) return;
  page.say(report.failures.empty()
               ? "\nThe log has {} about memory that the program could do without. That is no "
                 "failure, but more memory might make it faster."
               : "\nThe log also has {} about memory that the program went on without.",
           counted(report.tolerated_failures, "warning"));
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
