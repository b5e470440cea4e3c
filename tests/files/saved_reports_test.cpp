// Reports whose lines were wrapped, numbered, reversed or mixed with thousands of others.

#include <gmock/gmock.h>

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>

#include "files/failure_logs.hpp"
#include "support/results.hpp"

namespace {

using namespace failure_logs;
using support::outcome_of;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

std::string wrapped(const Lines& lines, const std::string& prefix, std::size_t width) {
  std::string text;
  for (const std::string& line : lines) {
    const std::string whole = prefix + line;
    if (whole.empty()) text += "\n";
    for (std::size_t at = 0; at < whole.size(); at += width) text += whole.substr(at, width) + "\n";
  }
  return text;
}

Lines numbered(Lines lines, std::size_t first = 1) {
  for (std::string& line : lines) line.insert(0, std::to_string(first++) + ": ");
  return lines;
}

Lines reversed(Lines lines) {
  std::ranges::reverse(lines);
  return lines;
}

std::string from_ranks(const Lines& lines, int ranks) {
  std::string text;
  for (const std::string& line : lines) {
    for (int rank = 0; rank < ranks; ++rank) text += joined({line}, std::to_string(rank) + ": ");
  }
  return text;
}

/// For each failure, why its cause is unknown; or the cause.
Lines verdicts_of(const std::string& log) {
  Lines verdicts;
  for (const AllocationFailure& failure : failures_in(log)) {
    const auto cause = tfmem::cause_of(failure);
    verdicts.push_back(cause ? std::string(name_of(*cause)) : outcome_of(cause));
  }
  return verdicts;
}

/// The heading and the totals, which settle the cause.
Lines short_report() {
  Lines lines = keras(197, 204);
  lines.insert(lines.begin(), "Allocator (a) ran out of memory trying to allocate 16777216B");
  return lines;
}

const char* const ci_prefix = "build Run tests 2027-01-02T17:10:57.1234567Z ";

TEST(WrappedReport, NeverGivesAFalseFigureOrASecondFailure) {
  const Lines lines = keras(3, 213);
  const AllocationFailure whole = failures_in(joined(lines)).at(0);
  for (std::size_t width = 60; width < 180; ++width) {
    SCOPED_TRACE(width);
    const auto failures = failures_in(wrapped(lines, ci_prefix, width));
    ASSERT_EQ(failures.size(), 1U);
    expect_no_false_figure(failures[0], whole);
  }
}

TEST(WrappedReport, SaysThatItIsWrapped) {
  EXPECT_THAT(verdicts_of(wrapped(keras(), ci_prefix, 80)), ElementsAre(HasSubstr("are wrapped")));
  // Counters that are all cut alike agree with each other.
  const std::string log = joined(keras(3, 3)) + wrapped(keras(200, 207), ci_prefix, 80);
  EXPECT_THAT(summaries_of(log), ElementsAre("16777216 ? ? ? ? 0 ?"));
  EXPECT_THAT(verdicts_of(log), ElementsAre(HasSubstr("are wrapped")));
  const Lines wrapped_first = {keras(3, 3).at(0), "Limit:   134217728", "InUse:   1101890", "56"};
  EXPECT_THAT(summaries_of(joined(wrapped_first, ci_prefix)), ElementsAre("16777216 ? ? ? ? 0 ?"));
}

/// As an editor wraps: at the last space that fits, which is dropped.
std::string wrapped_at_words(const Lines& lines, std::size_t width) {
  std::string text;
  for (std::string line : lines) {
    for (std::size_t start = 0; line.size() - start > width; ++start) {
      const std::size_t space = line.rfind(' ', start + width);
      if (space == std::string::npos || space <= start) break;
      line[start = space] = '\n';
    }
    text += line + "\n";
  }
  return text;
}

/// For each failure or warning: its allocator and request, and which of the two it is.
Lines requests_of(const std::string& log) {
  Lines requests;
  for (const AllocationFailure& failure : failures_in(log)) {
    requests.push_back(failure.dump.allocator_name + " " + shown(failure.requested) +
                       (failure.tolerated ? " warning" : " failure"));
  }
  return requests;
}

std::string allocator_sentence(const std::string& ending) {
  return "2026-02-09 08:14:57.000900: W external/xla/xla/tsl/framework/bfc_allocator.cc:246] "
         "Allocator (GPU_0_bfc) ran out of memory trying to allocate 1.75GiB" +
         ending;
}

TEST(WrappedReport, KeepsAWarningAWarningAndAFailureAFailure) {
  const std::pair<std::string, std::string> endings[] = {
      {" with freed_by_count=0. The caller indicates that this is not a failure.",
       "GPU_0_bfc ~1879048192 warning"},
      {" with freed_by_count=0.", "GPU_0_bfc ~1879048192 failure"},
      {" (rounded to 1879048448)requested by op conv", "GPU_0_bfc 1879048448 failure"},
      {" (rounded to 1879048448).  Current allocation", "GPU_0_bfc 1879048448 failure"},
      {".  Current allocation summary follows.", "GPU_0_bfc ~1879048192 failure"}};
  for (const auto& [ending, expected] : endings) {
    const Lines lines = {"Loading CUDA", allocator_sentence(ending), "2026 is the next line"};
    for (std::size_t width = 30; width < 240; ++width) {
      SCOPED_TRACE(ending + " at " + std::to_string(width));
      const std::string folded = wrapped(lines, "", width);
      EXPECT_THAT(requests_of(folded), ElementsAre(expected));
      EXPECT_THAT(requests_of(replaced(folded, "\n", "\r\n")), ElementsAre(expected));
      EXPECT_THAT(requests_of("> " + replaced(folded, "\n", "\n> ")), ElementsAre(expected));
      EXPECT_THAT(requests_of(wrapped_at_words(lines, width)), ElementsAre(expected));
    }
  }
}

TEST(WrappedReport, PrefersTheRoundedSizeToAnExactOneBeforeIt) {
  EXPECT_THAT(
      requests_of("Allocator (a) ran out of memory trying to allocate 4B\n(rounded to 256)."),
      ElementsAre("a 256 failure"));
}

TEST(WrappedReport, GivesTheOperationsNameWholeOrNotAtAll) {
  const std::string name = "StatefulPartitionedCall/adam/Square_2";
  const Lines lines = {allocator_sentence(" (rounded to 1879048448)requested by op " + name),
                       "If the cause is fragmentation"};
  for (std::size_t width = 30; width <= lines[0].size(); ++width) {
    EXPECT_EQ(failures_in(wrapped(lines, "", width)).at(0).operation, name) << width;
    EXPECT_EQ(failures_in(wrapped_at_words(lines, width)).at(0).operation, name) << width;
  }
  // With no later sentence, a name that fills a wrapped line may be cut.
  const std::size_t width = lines[0].size() / 2 - 2;
  EXPECT_EQ(failures_in(wrapped({lines[0]}, "", width)).at(0).operation, "");
  EXPECT_EQ(failures_in(lines[0] + "\nKilled\n").at(0).operation, name);
}

/// Calls `check` with a log's failures as it is, and as it is when wrapped in each way and width.
void compare_wrapped(const std::string& name, const auto& check) {
  const Lines lines = lines_of(failure_log(name));
  const auto whole = failures_in(joined(lines));
  ASSERT_FALSE(whole.empty());
  for (std::size_t width = 40; width < 220; ++width) {
    for (const std::string& log : {wrapped(lines, "", width), wrapped_at_words(lines, width)}) {
      SCOPED_TRACE(log);
      const auto failures = failures_in(log);
      ASSERT_EQ(failures.size(), whole.size());
      for (std::size_t i = 0; i < whole.size(); ++i) check(failures[i], whole[i]);
    }
  }
}

void expect_same_request(const AllocationFailure& failure, const AllocationFailure& whole) {
  EXPECT_EQ(shown(failure.requested), shown(whole.requested));
  EXPECT_EQ(failure.tolerated, whole.tolerated);
  EXPECT_EQ(failure.memory, whole.memory);
  EXPECT_EQ(failure.request, whole.request);
  EXPECT_EQ(failure.dump.allocator_name, whole.dump.allocator_name);
  EXPECT_THAT(failure.operation, testing::AnyOf("", whole.operation));
}

TEST(WrappedError, GivesTheSameFailuresAsAWholeOne) {
  for (const char* name : {"driver_refusal", "host_memory", "jax_cpu", "later_exception", "no_size",
                           "occupancy", "of_shape", "peak_buffers", "remat", "request_for",
                           "tpu_compile_hbm", "tpu_runtime_fragmented", "tpu_runtime_full",
                           "tpu_vmem", "warning_hides_failure", "warning_then_failure"}) {
    compare_wrapped(name, [](const AllocationFailure& failure, const AllocationFailure& whole) {
      expect_same_request(failure, whole);
      EXPECT_EQ(shown(failure.limit), shown(whole.limit));
      EXPECT_EQ(shown(failure.free), shown(whole.free));
      EXPECT_EQ(failure.stated_cause, whole.stated_cause);
      EXPECT_EQ(failure.buffers, whole.buffers);
    });
  }
}

TEST(WrappedReport, GivesTheSameRequestAndNoFalseFreeBytes) {
  for (const char* name : {"async", "async_jax", "jax_full"}) {
    compare_wrapped(name, [](const AllocationFailure& failure, const AllocationFailure& whole) {
      expect_same_request(failure, whole);
      EXPECT_TRUE(tfmem::detail::range_of(failure.free).holds(whole.free.bytes));
    });
  }
}

TEST(WrappedError, AddsNoSpaceToAName) {
  const auto failures = failures_in(
      "Out of memory allocating 512 bytes\nPeak buffers:\nSize: 512B\n"
      "op_name=\"transp\nose[permutation=(1, 0)]\"\n");
  EXPECT_EQ(failures.at(0).buffers.at(0).operation, "transpose[permutation=(1, 0)]");
}

TEST(UnrelatedLines, AreNotJoined) {
  const std::string tensor = "OOM when allocating tensor with shape[2,4] and type float\n";
  EXPECT_THAT(requests_of("Shape: <unknown>\n" + tensor), ElementsAre(" 32 failure"));
  EXPECT_THAT(
      requests_of(
          "OOM when allocating tensor with shape[3,\nOut of memory allocating 32 bytes [x]"),
      ElementsAre(" ? failure", " 32 failure"));
  EXPECT_THAT(
      requests_of("Allocation (size=8192) would exceed memory (size=4096)\n"
                  "Allocation (size=1024) would exceed memory (size=512) [shape = 'f32[256]"),
      ElementsAre(" 8192 failure", " 1024 failure"));
  EXPECT_THAT(requests_of("0: Out of memory allocating 51\n1: 2 bytes\n"), testing::IsEmpty());
  EXPECT_THAT(requests_of("gpu_async_0 cuMemAllocAsync failed to allocate 4294\n10:00:11 step 5\n"),
              ElementsAre("gpu_async_0 ? failure"));
  EXPECT_THAT(requests_of("failed to allocate memory: RESOURCE_EXHAUSTED\n"),
              ElementsAre(" ? failure"));
}

TEST(WrappedReport, LosesNoLineThatWasReadAhead) {
  const std::string log = wrapped({allocator_sentence(" with freed_by_count=0.")}, "", 100) +
                          "Allocator (\n\nOut of memory allocating 512 bytes\nA";
  const auto failures = failures_in(log);
  EXPECT_THAT(requests_of(log), ElementsAre("GPU_0_bfc ~1879048192 failure", " 512 failure"));
  EXPECT_EQ(failures.at(0).line, 1U);
  EXPECT_EQ(failures.at(1).line, 5U);
}

TEST(WrappedReport, DistrustsACounterThatTheOtherFiguresContradict) {
  for (const char* counter : {"134217728", "110189056", "130756864"}) {
    const std::string cut = replaced(joined(keras()), std::string("  ") + counter + "\n",
                                     "  " + std::string(counter, 6) + "\n");
    EXPECT_THAT(summaries_of(cut), ElementsAre(keras_summary)) << counter;
    EXPECT_EQ(shown(failures_in(cut).at(0).peak), "?") << counter;
  }
  EXPECT_THAT(verdicts_of(joined(keras(3, 3)) + "Limit:   134217\nInUse:   110189056\n"),
              ElementsAre(HasSubstr("contradict")));
}

TEST(WrappedReport, LetsCudasAllocatorGoPastItsLimit) {
  EXPECT_THAT(summaries_of("gpu_async_0 cuMemAllocAsync failed to allocate 512 bytes\n"
                           "Limit:   1024\nInUse:   2048\n"),
              ElementsAre("512 2048 ? ? 1024 0 full"));
}

TEST(ReversedReport, GivesEachFailureOnceAndSaysWhyItHasNoCause) {
  const Lines lines = keras(1, 422);
  Lines messages;
  for (const std::string& line : lines) {
    if (line.starts_with("2027")) {
      messages.push_back(line);
    } else {
      messages.back() += "\n" + line;
    }
  }
  for (const Lines& log : {reversed(lines), reversed(messages), reversed(numbered(lines)),
                           numbered(reversed(lines))}) {
    EXPECT_THAT(summaries_of(joined(log)),
                ElementsAre("16777216 ? ? ? ? 0 ?", "16777216 ? ? ? ? 0 ?"));
    EXPECT_THAT(verdicts_of(joined(log)), Each(HasSubstr("in reverse")));
  }
  Lines by_thread = reversed(keras());
  for (std::string& line : by_thread) {
    if (line.starts_with("2027")) line.replace(0, line.find(']'), "I0000 00:00:1.5  70 a.cc:1");
  }
  EXPECT_THAT(verdicts_of(joined(by_thread)), ElementsAre(HasSubstr("in reverse")));
  EXPECT_THAT(verdicts_of(joined(reversed(keras(40, 150)))), ElementsAre(HasSubstr("in reverse")));
}

TEST(NumberedReport, IsReadAsIfItHadNoNumbers) {
  const std::string run = joined(numbered(keras(1, 213)));
  EXPECT_THAT(summaries_of(run + run), ElementsAre(keras_summary, keras_summary));
  EXPECT_EQ(summaries_of(joined(numbered(keras(40, 213), 77))),
            summaries_of(joined(keras(40, 213))));
  EXPECT_EQ(failures_in(run).at(0).process, "");
  Lines filtered = numbered(keras(1, 213));
  filtered.erase(filtered.begin() + 184, filtered.begin() + 196);
  EXPECT_THAT(summaries_of(joined(filtered)), ElementsAre(keras_summary));
}

TEST(ManyReports, AreToldApartForEachOf4096Ranks) {
  EXPECT_THAT(summaries_of(from_ranks(keras(3, 213), 65)),
              testing::AllOf(SizeIs(65), Each(keras_summary)));
  EXPECT_THAT(verdicts_of(from_ranks(short_report(), 4096)),
              testing::AllOf(SizeIs(4096), Each("fragmented")));
  EXPECT_THAT(failures_in(from_ranks(keras(150, 213), 100)), SizeIs(100));
}

TEST(ManyReports, NameTheLimitOnceTheyPassIt) {
  const Lines verdicts = verdicts_of(from_ranks(short_report(), 8200));
  EXPECT_EQ(verdicts.size(), 8200U);
  EXPECT_EQ(std::ranges::count(verdicts, "fragmented"), 8192);
  EXPECT_THAT(verdicts.at(0), HasSubstr("more than 8192 reports"));
}

TEST(ManyReports, AreOneWhereTheirTagsShareAPid) {
  Lines lines = keras();
  for (std::size_t i = 0; i < lines.size(); ++i) {
    lines[i].insert(0, i < 100 ? "(load pid=7) " : "(Trainer(rank=0) pid=7) ");
  }
  EXPECT_THAT(summaries_of(joined(lines)), ElementsAre(keras_summary));
}

}  // namespace
