#pragma once

// Why the program ran out of memory, and what to try.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "findings.hpp"
#include "page.hpp"
#include "print_pool.hpp"
#include "words.hpp"

namespace report {

/// One of a failure's figures, as well as it is known.
[[gnu::noinline]] inline Word figure_word(const Failure& failure, std::string_view key,
                                          const Figure& bytes) {
  for (const Holder& bound : failure.lower_bounds) {
    if (bound.name == key) return amount(bound.bytes, "at least ");
  }
  for (const Holder& rounded : failure.approximate) {
    if (rounded.name == key) return amount(rounded.bytes, "about ");
  }
  return bytes ? amount(*bytes) : "unknown";
}

inline void print_verdict(Page& page, const Failure& failure) {
  const Word requested = figure_word(failure, "requested_bytes", failure.requested_bytes);
  const Word used = figure_word(failure, "used_bytes", failure.used_bytes);
  const Word free = figure_word(failure, "free_bytes", failure.free_bytes);
  const Word largest = figure_word(failure, "largest_free_chunk", failure.largest_free_chunk);
  const Word limit = figure_word(failure, "limit_bytes", failure.limit_bytes);
  const std::string_view cause = failure.cause ? std::string_view(*failure.cause) : "";
  page.add("\n{} ran out of memory",
           {failure.allocator.empty() ? "An allocator" : name(failure.allocator, 40)});
  if (cause == "too_large") {
    page.say(" because one request is too large: {} alone exceeds the limit of {}.",
             {requested, limit});
    page.say(
        "  Try: make that tensor smaller, with a smaller batch or input, or by working on it in "
        "parts. Check its shape too, since a mistaken broadcast asks for this much.");
  } else if (cause == "full") {
    page.say(" because it is full: a request for {} on top of {} in use exceeds the limit of {}.",
             {requested, used, limit});
    page.say(
        "  Try: a smaller batch or model, mixed precision, or recomputing activations. A profile "
        "shows which operations hold the memory, and whether it grows from step to step.");
  } else if (cause == "device") {
    page.say(
        " because something else holds the device's memory: the pool had room to grow by the "
        "request for {} within its limit of {}, but the device refused.",
        {requested, limit});
    page.say(
        "  Try: find the other process or library on the device (nvidia-smi lists processes), and "
        "stop it or give each a memory limit of its own.");
  } else if (cause == "fragmented") {
    if (failure.largest_free_chunk && failure.free_bytes >= failure.requested_bytes) {
      page.say(
          " because its pool is fragmented: a request for {} found {} free, but no piece larger "
          "than {}.",
          {requested, free, largest});
    } else {
      page.say(
          " because its pool is fragmented: the limit of {} leaves enough for a request for {}, "
          "but in no one piece.",
          {limit, requested});
    }
    page.say(
        "  Try: a slightly smaller batch, and shapes that stay the same from step to step. On a "
        "GPU, turn memory growth off, or set TF_GPU_ALLOCATOR=cuda_malloc_async.");
  } else {
    if (failure.requested_bytes) page.add(" on a request for {}", {requested});
    page.say(", and the cause is unknown: {}.", {*failure.reason});
  }
  if (failure.message) return page.say("  The error says: {}", {*failure.message});
  page.say("\n    requested             {}\n    in use                {}", {requested, used});
  page.say("    free in the pool      {}\n    largest free chunk    {}", {free, largest});
  page.say("    limit                 {}\n    highest use so far    {}",
           {limit, figure_word(failure, "peak_bytes", failure.peak_bytes)});
}

/// `same` are the operations that met one failure.
inline void print_requesters(Page& page, std::span<const Failure> same) {
  std::int64_t times = 0;
  for (const Failure& failure : same) times += failure.count;
  page.add(times == 1 ? "\n  It failed once, at line {}" : "\n  First at line {}, it failed {}",
           {same[0].line, count(times, "time")});
  if (same.size() == 1 && !same[0].operation) return page.say();
  page.say(", in");
  for (std::size_t i = 0; i < same.size() && i < table_rows; ++i) {
    page.say(same[i].count == 1 ? "    {}" : "    {} ({})",
             {same[i].operation ? name(*same[i].operation) : "(no operation named)",
              count(same[i].count, "time")});
  }
  if (same.size() <= table_rows) return;
  page.say("    and {}",
           {count(static_cast<std::int64_t>(same.size() - table_rows), "other operation")});
}

/// Later failures often follow from the first, so only that one has its pool shown.
inline void print_failures(Page& page, const Findings& findings) {
  std::size_t shown = 0;
  std::int64_t left_out = findings.failures_left_out;
  for (std::span<const Failure> rest = findings.failures; !rest.empty(); ++shown) {
    std::size_t size = 1;
    while (size < rest.size() && rest[size].repeat) ++size;
    if (shown < table_rows) {
      print_verdict(page, rest[0]);
      print_requesters(page, rest.first(size));
      if (shown == 0 && !rest[0].pool->reason) print_pool(page, *rest[0].pool);
    } else {
      for (const Failure& failure : rest.first(size)) left_out += failure.count;
    }
    rest = rest.subspan(size);
  }
  if (left_out != 0) page.say("\nNot shown: {}", {count(left_out, "later failure")});
  if (findings.tolerated_failures == 0) return;
  page.say(findings.failures.empty()
               ? "\nThe log has {} about memory that the program could do without. That is no "
                 "failure, but more memory might make it faster."
               : "\nThe log also has {} about memory that the program went on without.",
           {count(findings.tolerated_failures, "warning")});
}

}  // namespace report
