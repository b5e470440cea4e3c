#pragma once

// Why the program ran out of memory, and what to try.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/detail/memory/report/page.hpp"
#include "tfmem/detail/memory/report/print_advice.hpp"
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

inline std::string failure_headline(const AllocationFailure& failure) {
  const std::string& allocator = failure.dump.allocator_name;
  // An error has no table of figures, which would say that `mklcpu` means the host.
  const bool is_host_error = failure.memory == MemoryKind::host && !failure.message.empty();
  if (!allocator.empty() && !is_host_error) return abridged(allocator, 40) + " ran out of memory";
  constexpr const char* by_memory[] = {
      "An allocator ran out of memory",   "The device ran out of memory",
      "The host ran out of memory",       "The TPU ran out of memory (HBM)",
      "The TPU ran out of memory (VMEM)", "The TPU ran out of memory (SMEM)"};
  return by_memory[static_cast<int>(failure.memory)];
}

/// Ends the sentence that says who ran out of memory.
inline void print_cause(Page& page, const AllocationFailure& failure, FailureCause cause) {
  const std::string requested = figure_words(failure.requested);
  const std::string free = figure_words(failure.free);
  const std::string limit = figure_words(limit_of(failure));
  const bool has_limit = is_known(limit_of(failure));
  const char* const limit_name = is_known(failure.limit) ? "the limit" : "the device's total";
  const char* const owner = failure.memory == MemoryKind::host ? "host" : "device";
  if (cause == FailureCause::too_large && failure.request >= RequestKind::all_temporaries) {
    page.say(" because a compiled program is too large: {} {}, and the limit is {}.",
             failure.request == RequestKind::program ? "it needs" : "its temporaries need",
             requested, limit);
  } else if (cause == FailureCause::too_large) {
    page.say(" because one request is too large: {} alone exceeds {} of {}.", requested, limit_name,
             limit);
  } else if (cause == FailureCause::full && has_limit) {
    page.say(" because it is full: a request for {} on top of {} in use exceeds {} of {}.",
             requested, figure_words(failure.used), limit_name, limit);
  } else if (cause == FailureCause::full) {
    page.say(" because it is full: a request for {} found only {} free.", requested, free);
  } else if (cause == FailureCause::device && has_limit) {
    page.say(
        " because something else holds the {}'s memory: the pool had room to grow by the "
        "request for {} within its limit of {}, but the {} refused.",
        owner, requested, limit, owner);
  } else if (cause == FailureCause::device) {
    page.say(
        " because something else holds the {}'s memory: on a request for {}, the pool had got "
        "none at all. A first request that exceeds the limit by itself would look the same.",
        owner, requested);
  } else if (is_stated(failure.largest_free_chunk) && is_stated(failure.free) &&
             failure.free.bytes >= failure.requested.bytes) {
    page.say(
        " because its pool is fragmented: a request for {} found {} free, but no piece larger "
        "than {}.",
        requested, free, figure_words(failure.largest_free_chunk));
  } else {
    page.say(
        " because its pool is fragmented: the limit of {} leaves enough for a request for {}, "
        "but in no one piece.",
        limit, requested);
  }
}

/// What an allocator's report tells of its state.
inline void print_figures(Page& page, const AllocationFailure& failure) {
  page.say();
  if (failure.memory != MemoryKind::unknown) {
    page.say("    memory                the {}'s", name_of(failure.memory));
  }
  page.say("    requested             {}", figure_words(failure.requested));
  page.say("    in use                {}", figure_words(failure.used));
  page.say("    free in the pool      {}", figure_words(failure.free));
  page.say("    largest free chunk    {}", figure_words(failure.largest_free_chunk));
  page.say("    limit                 {}", figure_words(failure.limit));
  if (is_known(failure.device_total)) {
    page.say("    the whole device      {}", figure_words(failure.device_total));
  }
  page.say("    highest use so far    {}", figure_words(failure.peak));
  if (failure.empty_hundredths && failure.dump.chunk.empty()) {
    page.say("    wholly empty          {} of the pool's 100 parts", *failure.empty_hundredths);
  }
  const auto is_out_of_reach = [&](const MemChunk& chunk) {
    return !chunk.in_use && chunk.size > range_of(failure.largest_free_chunk).most;
  };
  if (std::ranges::any_of(failure.dump.chunk, is_out_of_reach)) {
    page.say(
        "  The pool is used from both ends, and its larger free chunks belong to the other end.");
  }
}

inline void print_verdict(Page& page, const RepeatedFailure& repeated) {
  const AllocationFailure& failure = repeated.first;
  page.add("\n{}", failure_headline(failure));
  if (repeated.cause) {
    print_cause(page, failure, *repeated.cause);
  } else {
    if (is_stated(failure.requested))
      page.add(" on a request for {}", figure_words(failure.requested));
    page.say(", and the cause is unknown: {}.", repeated.cause.error().message());
  }
  print_advice(page, repeated);
  if (!failure.message.empty()) page.say("  The error says: {}", failure.message);
}

/// Such as `f32[8,128] of 4096 bytes (<0.1 MiB), from a/b, at c.py:3`.
inline std::string buffer_words(const ProgramBuffer& buffer) {
  const std::string& maker = buffer.operation.empty() ? buffer.instruction : buffer.operation;
  std::string words = amount(buffer.bytes, buffer.approximate ? "about " : "");
  if (!buffer.shape.empty()) words = abridged(buffer.shape) + " of " + words;
  if (!maker.empty()) words += ", from " + abridged(maker);
  if (buffer.source) words += ", at " + abridged(*buffer.source);
  return words;
}

inline std::int64_t padding_of(const ProgramBuffer& buffer) {
  return std::max<std::int64_t>(buffer.bytes - buffer.unpadded_bytes.value_or(buffer.bytes), 0);
}

inline void print_failure_buffers(Page& page, const AllocationFailure& failure) {
  const std::vector<ProgramBuffer>& buffers = failure.buffers;
  if (buffers.empty()) return;
  page.say("\n  The {} is {}.",
           failure.request == RequestKind::tensor ? "tensor" : "largest buffer",
           buffer_words(buffers.front()));
  const auto padded = std::ranges::find_if(
      buffers, [](const ProgramBuffer& buffer) { return padding_of(buffer) > buffer.bytes / 2; });
  if (padded != buffers.end()) {
    page.say(
        "  Most of {} is padding: {}. A TPU pads one dimension to a multiple of 128, and another "
        "to a multiple of 8, so reshape it to avoid small dimensions.",
        abridged(padded->shape), amount(padding_of(*padded), "about "));
  }
  if (buffers.size() == 1) return;
  page.title("  Buffers", buffers.size());
  const bool has_padding = buffers.front().unpadded_bytes.has_value();
  Table table("MiB", has_padding ? "padding" : "", "shape", "source", "operation");
  for (const ProgramBuffer& buffer : first_rows(buffers)) {
    table.add(mebibytes(buffer.bytes), has_padding ? percent(padding_of(buffer), buffer.bytes) : "",
              abridged(buffer.shape, 28),
              buffer.source ? abridged(without_folders(*buffer.source), 24) : "",
              holder_name(buffer.operation.empty() ? buffer.instruction : buffer.operation));
  }
  table.print(page);
}

inline void print_memory_warning(Page& page, const RepeatedWarning& repeated) {
  const AllocationFailure& warning = repeated.largest;
  const std::string size = figure_words(warning.requested);
  page.add("\nWarning at line {}: ", warning.line);
  if (warning.request == RequestKind::pool_growth) {
    page.say(
        "the {} refused {} of up to {}, so something else holds its memory, unless it has less "
        "than that in all.",
        name_of(warning.memory), counted(repeated.count, "request"), size);
    return print_refusal_advice(page, warning.memory);
  }
  if (warning.request == RequestKind::arguments) {
    page.say("a compiled program's arguments and outputs alone need {}, and the limit is {}.", size,
             figure_words(warning.limit));
  } else if (warning.limit.bytes > 0) {
    page.say("a compiled program needs {}, and the compiler's budget for it is {}.", size,
             figure_words(warning.limit));
  } else {
    page.say("a compiled program needs {}, and the compiler has no budget left for it.", size);
  }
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
    print_verdict(page, failure);
    print_failure_buffers(page, failure.first);
    if (failure.first.message.empty()) print_figures(page, failure.first);
    print_requesters(page, failure);
    // Later failures often follow from the first, so only that one has its pool shown.
    if (i == 0 && !failure.first.dump.chunk.empty()) print_pool(page, failure.first.dump);
  }
  if (left_out != 0) page.say("\nNot shown: {}", counted(left_out, "later failure"));
  for (const RepeatedWarning& warning : report.memory_warnings) print_memory_warning(page, warning);
  if (report.tolerated_failures != 0) {
    page.say(report.failures.empty()
                 ? "\nThe log has {} about memory that the program could do without. That is no "
                   "failure, but more memory might make it faster."
                 : "\nThe log also has {} about memory that the program went on without.",
             counted(report.tolerated_failures, "warning"));
  } else if (report.failures.empty() && !report.memory_warnings.empty()) {
    page.say("\nThe log has no failure yet, though one may follow.");
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
