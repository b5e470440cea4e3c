#include <gmock/gmock.h>

#include <cstddef>
#include <cstdint>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "files/failure_logs.hpp"
#include "support/data.hpp"
#include "support/random.hpp"
#include "support/results.hpp"
#include "tfmem/analysis/failure.hpp"
#include "tfmem/analysis/pool.hpp"
#include "tfmem/files.hpp"

namespace {

using support::outcome_of;
using support::profile_path;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using namespace failure_logs;

std::string alternating(const Lines& first, const Lines& second) {
  std::string text;
  for (std::size_t i = 0; i < first.size(); ++i) text += joined({first[i], second.at(i)});
  return text;
}

/// All 21 bins, of which the first has these counts.
std::string bins(int chunks, int in_use) {
  std::string text;
  for (int bin = 0; bin < 21; ++bin) {
    text += "Bin (" + std::to_string(256 << bin) +
            "): \tTotal Chunks: " + std::to_string(bin == 0 ? chunks : 0) +
            ", Chunks in use: " + std::to_string(bin == 0 ? in_use : 0) + ". 0B allocated.\n";
  }
  return text;
}

const char* const counters =
    "Stats: \nLimit: 4096\nInUse: 512\nMaxInUse: 768\nNumAllocs: 3\nMaxAllocSize: 256\n";

TEST(LogReader, GivesTheDumpThatTheAllocatorWroteItself) {
  const auto failures = failures_in(joined(keras(1, 500)));
  ASSERT_EQ(failures.size(), 2U);
  EXPECT_EQ(failures[0].operation, "StatefulPartitionedCall/adam/Square_2");
  EXPECT_EQ(failures[1].operation, "StatefulPartitionedCall/adam/Sub_10");
  EXPECT_EQ(failures[1].line, 215U);
  tfmem::MemoryDump dump = tfmem::load_memory_dump(profile_path("memdump_keras.binpb")).value();
  for (tfmem::MemChunk& chunk : dump.chunk) chunk.requested_size = 0;
  EXPECT_TRUE(failures[1].dump == dump);
  EXPECT_FALSE(tfmem::analyze_pool(failures[1].dump).value().rounding_known);
}

TEST(LogReader, ReadsAReportHoweverItsLinesWereSaved) {
  const std::string clean = joined(keras());
  const Lines escaped = {replaced(replaced(clean, "\t", "\\t"), "\n", "\\n")};
  const auto json_lines = [](const char* before, const char* after) {
    return replaced(joined(keras(), before, after), "\t", "\\t");
  };
  for (const std::string& log :
       {clean, joined(keras(), "", "\r\n"), joined(keras(), "", "\r"), joined(keras(), "", " "),
        joined(keras(), "> "), joined(keras(), "2026-11-03T10:00:00.1Z stderr F "),
        joined(keras(), "[1,3]<stderr>:"), joined(keras(), "\x1b[1;31m", "\x1b[0m\n"),
        joined(keras(), "", " {pod=a}\n"), joined(keras(), "", "\nStep 1: Rate Limit: 5\n"),
        joined(keras(), "\r 1/9 [=>..] - ETA: 3s"), replaced(clean, "  ", " "),
        replaced(clean, "  ", "\xc2\xa0"), json_lines(R"({"log":")", "\\n\",\"time\":\"1\"}\n"),
        json_lines(R"({"level": 3, "message": ")", "\"}\n"),
        "{\n \"cells\": [{\n  \"text\": [\n" + json_lines("   \"", "\\n\",\n") + "\"\"]}]}\n",
        joined(escaped, R"({"cells":[{"outputs":[{"text":[")", "\"]}]}]}")}) {
    EXPECT_THAT(summaries_of(log), ElementsAre(keras_summary)) << log.substr(0, 300);
  }
}

TEST(LogReader, DoesNotTakeACounterOnEachLineForAProcess) {
  Lines lines = keras();
  for (std::size_t i = 0; i < lines.size(); ++i) lines[i].insert(0, std::to_string(i + 50) + ": ");
  EXPECT_THAT(summaries_of(joined(lines)), ElementsAre(keras_summary));
}

TEST(LogReader, DoesNotTakeARankForTheNumberOfItsLine) {
  Lines first = keras();
  Lines second = first;
  for (std::string& line : first) line.insert(0, "1: ");
  for (std::string& line : second) line.insert(0, "2: ");
  EXPECT_THAT(summaries_of(alternating(first, second)), ElementsAre(keras_summary, keras_summary));
}

TEST(LogReader, EndsANameWhereTheStringAroundItGoesOn) {
  for (const char* after : {"\",x\n", "\\nIf the cause\n"}) {
    EXPECT_EQ(failures_in(joined(keras(3, 3), "msg=\"", after)).at(0).operation,
              "StatefulPartitionedCall/adam/Square_2");
  }
}

TEST(LogReader, TellsEachCause) {
  const std::string log = joined(keras());
  const auto summary = [&](const char* old, const char* fresh) {
    return summaries_of(replaced(log, old, fresh)).at(0);
  };
  EXPECT_THAT(summary("to 16777216)", "to 134217984)"), EndsWith("148 too_large"));
  EXPECT_THAT(summary("to 16777216)", "to 24028928)"), EndsWith("148 full"));
  EXPECT_THAT(summary("to 16777216)", "to 24028672)"), EndsWith("148 fragmented"));
  EXPECT_THAT(summary("  134217728\n", "  150994944\n"), EndsWith("148 device"));
}

TEST(LogReader, ReadsEachReleasesWording) {
  const std::string start = "Allocator (GPU_0_bfc) ran out of memory trying to allocate ";
  const auto report = [&](const char* request, const char* chunks) {
    return start + request + "\n" + bins(3, 2) + chunks + counters;
  };
  EXPECT_THAT(summaries_of(report("512B.  Current allocation summary follows.",
                                  "Chunk at 0x100 of size 256\nFree at 0x200 of size 256\n"
                                  "Chunk at 0x900 of size 256\n")),
              ElementsAre("512 512 256 256 4096 3 device"));
  EXPECT_THAT(summaries_of(report("3.7KiB (rounded to 3840).  Current allocation summary follows.",
                                  "InUse at 0x100 next 1 of size 256\n"
                                  "Free  at 0x200 next 2 of size 256\n"
                                  "InUse at 0x300 next 18446744073709551615 of size 256\n")),
              ElementsAre("3840 512 256 256 4096 3 full"));

  const auto named = failures_in(report(
      "8.0KiB (rounded to 8192) from the lower end requested by op If",
      "InUse at 100 of size 256 tag lower by op a/b action_count 7 step 9 next 1\n"
      "Free  at 200 of size 256 by op UNUSED next 2\nInUse at 300 of size 256 by op a/b next 3\n"));
  EXPECT_EQ(named.at(0).operation, "If");
  EXPECT_EQ(named[0].dump.chunk.at(0).step_id, 9U);
  EXPECT_THAT(tfmem::analyze_pool(named[0].dump).value().holders,
              ElementsAre(tfmem::Holder{"a/b", 512}));

  EXPECT_THAT(
      summaries_of(bins(1, 0) +
                   "Chunk at 0x100 of size 256\nChunk at 0x300 of size 256\n"
                   "Free at 0x200 of size 256\n" +
                   counters + "Ran out of memory trying to allocate 1.50GiB.  See logs for memory"),
      ElementsAre("~1610612736 512 256 256 4096 3 too_large"));
}

TEST(LogReader, MarksTheFiguresThatXlaPrintsInShort) {
  const std::string log =
      "Allocator (GPU_0_bfc) ran out of memory trying to allocate 2.00GiB (rounded to 2147483648)"
      "requested by op \n"
      "Allocator memory summary: rounded request 2.00GiB, total free in pool 3.00GiB, largest free "
      "chunk usable by lower end 1.00GiB, unallocated bytes 0B, pool size 8.00GiB, pool limit "
      "8.00GiB\nStats: \nLimit:   8.00GiB\nInUse:   5.00GiB\nMaxInUse:   5.00GiB\nNumAllocs:   7\n"
      "MaxAllocSize:   1.00GiB\nLargestFreeBlock:   1.00GiB\n"
      "RESOURCE_EXHAUSTED: Out of memory while trying to allocate 2147483648 bytes.\n";
  EXPECT_THAT(
      summaries_of(log),
      ElementsAre("2147483648 ~5368709120 ~3221225472 ~1073741824 ~8589934592 0 fragmented"));
  EXPECT_FALSE(failures_in(log).at(0).dump.stats);
}

TEST(LogReader, GivesWhatAPartOfAReportHas) {
  EXPECT_THAT(summaries_of(joined(keras(3, 3))), ElementsAre("16777216 ? ? ? ? 0 ?"));
  EXPECT_THAT(summaries_of(joined(keras(200, 207))), ElementsAre("? 110189056 ? ? 134217728 0 ?"));
  EXPECT_THAT(summaries_of(joined(keras(3, 3)) + joined(keras(199, 207))),
              ElementsAre("16777216 110189056 ? ? 134217728 0 ?"));
  EXPECT_THAT(summaries_of(joined(keras(3, 45)) + "...\n" + joined(keras(150, 209))),
              ElementsAre("16777216 110189056 24028672 >=10354688 134217728 0 fragmented"));
  EXPECT_THAT(summaries_of(joined(keras(3, 33))), ElementsAre("16777216 >=65011712 ? ? ? 0 ?"));
  EXPECT_THAT(summaries_of(joined(keras(197, 213))),
              ElementsAre("16777216 110189056 24028672 ? 134217728 0 fragmented"));
}

TEST(LogReader, NeverGivesAFalseFigureWhateverLinesAreMissing) {
  const Lines lines = keras();
  const AllocationFailure whole = failures_in(joined(lines)).at(0);
  support::Random random(1);
  for (int round = 0; round < 200; ++round) {
    Lines left = lines;
    for (std::size_t cuts = 1 + random.below(3); cuts != 0 && !left.empty(); --cuts) {
      const std::size_t first = random.below(left.size());
      const std::size_t count = random.one_in(3) ? 1 : random.below(left.size() - first + 1);
      const auto begin = left.begin() + static_cast<std::ptrdiff_t>(first);
      left.erase(begin, begin + static_cast<std::ptrdiff_t>(count));
    }
    const auto failures = failures_in(joined(left));
    ASSERT_LE(failures.size(), 1U) << round;
    for (const AllocationFailure& part : failures) expect_no_false_figure(part, whole);
  }
}

TEST(LogReader, NeverTakesACutNumberForAWholeOne) {
  const AllocationFailure whole = failures_in(joined(keras())).at(0);
  const std::string log = joined(keras(3, 3)) + joined(keras(29, 31)) + joined(keras(197, 207));
  for (std::size_t size = 0; size < log.size(); ++size) {
    SCOPED_TRACE(size);
    for (const AllocationFailure& part : failures_in(log.substr(0, size))) {
      expect_no_false_figure(part, whole);
    }
  }
}

TEST(LogReader, BelievesAnUnendedLastLineOnlyIfItCannotBeCut) {
  EXPECT_THAT(summaries_of(bins(1, 1) + "Chunk at 0x100 of size 25"), IsEmpty());
  EXPECT_THAT(summaries_of(bins(1, 1) + "InUse at 100 of size 256 next 1"),
              ElementsAre("? 256 0 0 ? 1 ?"));
  EXPECT_THAT(summaries_of("Limit:   4096\nInUse:   512"), ElementsAre("? 512 ? ? 4096 0 ?"));
}

TEST(LogReader, TellsInterleavedReportsApartByProcessOrThread) {
  const auto tagged = [](const char* tag) {
    Lines lines = keras();
    for (std::string& line : lines) line.insert(0, tag);
    return lines;
  };
  const std::string ranks = alternating(tagged("[rank0]: "), tagged("[rank1]: "));
  EXPECT_THAT(summaries_of(ranks), ElementsAre(keras_summary, keras_summary));
  EXPECT_EQ(failures_in(ranks).at(1).process, "rank1");

  const auto by_thread = [](const std::string& thread) {
    Lines messages;
    for (const std::string& line : keras()) {
      if (line.starts_with("2027")) {
        messages.push_back("I0000 00:00:1.5  " + thread + " a.cc:1" + line.substr(line.find(']')));
      } else {
        messages.back() += "\n" + line;
      }
    }
    return messages;
  };
  EXPECT_THAT(summaries_of(alternating(by_thread("70"), by_thread("71"))),
              ElementsAre(keras_summary, keras_summary));
}

TEST(LogReader, GivesOnlyTheRequestsOfReportsThatCannotBeToldApart) {
  const std::string log = alternating(keras(), keras(215, 421));
  EXPECT_THAT(summaries_of(log + joined(keras())),
              ElementsAre("16777216 ? ? ? ? 0 mixed", "16777216 ? ? ? ? 0 mixed", keras_summary));
  EXPECT_THAT(outcome_of(tfmem::cause_of(failures_in(log).at(0))), HasSubstr("own log"));
}

TEST(LogReader, DoesNotGiveOneAllocatorsPoolToAnother) {
  const std::string other = replaced(joined(keras(3, 3)), "bfc_cpu", "other");
  EXPECT_THAT(summaries_of(joined(keras(3, 3)) + other + joined(keras(4, 209))),
              ElementsAre("16777216 ? ? ? ? 0 mixed", "16777216 ? ? ? ? 0 mixed"));
}

TEST(LogReader, KeepsACutReportApartFromTheNext) {
  EXPECT_THAT(summaries_of(joined(keras(3, 33)) + joined(keras())),
              ElementsAre("16777216 >=65011712 ? ? ? 0 ?", keras_summary));
  EXPECT_THAT(summaries_of(joined(keras()) + counters),
              ElementsAre(keras_summary, "? 512 ? ? 4096 0 ?"));
}

TEST(LogReader, TellsAWarningFromAFailure) {
  const std::string start =
      "Allocator (GPU_0_bfc) ran out of memory trying to allocate 16.00MiB with freed_by_count=0.";
  const auto failures =
      failures_in(joined(keras(3, 99)) + start + " The caller indicates that this is not a " +
                  "failure\n" + joined(keras(100, 209)) + start + "\n");
  ASSERT_EQ(failures.size(), 2U);
  EXPECT_TRUE(failures[0].tolerated);
  EXPECT_FALSE(failures[1].tolerated);
  EXPECT_EQ(failures[1].dump.chunk.size(), 148U);
}

TEST(LogReader, TakesTheProgramsExceptionWhereThereIsNoReport) {
  EXPECT_THAT(summaries_of(joined(keras(210, 213))), ElementsAre("16777216 ? ? ? ? 0 ?"));
  EXPECT_THAT(summaries_of("Out of memory while trying to allocate 512 bytes.\n"),
              ElementsAre("512 ? ? ? ? 0 ?"));
  EXPECT_THAT(summaries_of(joined(keras(210, 213)) + joined(keras())), ElementsAre(keras_summary));
}

TEST(LogReader, FindsNothingInOtherProgramsWords) {
  EXPECT_THAT(summaries_of("Stats:\nLimit: 5\nRan out of memory trying to allocate a list\n"
                           "Free at last\nBin (3)\nAllocator (x) is ready\n"),
              IsEmpty());
}

TEST(LogReader, RefusesAProfileThatItIsGivenByMistake) {
  Lines outcomes;
  for (const auto& entry : tfmem::LogReader(profile_path("profile_jax_cpu.xplane.pb"))) {
    outcomes.push_back(outcome_of(entry));
  }
  EXPECT_THAT(outcomes, ElementsAre(HasSubstr("a profile, not a log")));
}

TEST(LogReader, GivesRecordsAndFailuresInOnePass) {
  std::istringstream stream(joined(keras(), "", "\n__LOG_MEMORY__ MemoryLogStep { step_id: 1 }\n"));
  std::size_t counts[2] = {};
  for (const auto& entry : tfmem::LogReader(stream)) ++counts[entry.value().index()];
  EXPECT_THAT(counts, ElementsAre(keras().size(), 1));
}

TEST(LogReader, KeepsTheFiguresOfAListThatIsTooLongToHold) {
  constexpr std::size_t chunks = (24 << 20) / sizeof(tfmem::MemChunk) + 1;
  const std::string pool = std::to_string(2 * chunks);
  std::string log;
  for (std::size_t i = 0; i < chunks; ++i)
    log += i % 2 == 0 ? "Free at 1 of size 2\n" : "Free at 3 of size 2\n";
  log += "Total bytes in pool: " + pool + " memory_limit_: 9000000 available";
  EXPECT_THAT(summaries_of(log), ElementsAre("? 0 " + pool + " 2 9000000 0 ?"));
}

}  // namespace
