// Telling apart the processes that wrote one memory log.

#include <gmock/gmock.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "analysis/log_records.hpp"
#include "analysis/shared.hpp"

namespace {

using namespace log_records;
using support::outcome_of;
using testing::HasSubstr;

TEST(LogAnalyzer, TakesTagsThatFreeEachOthersBuffersForOneProcess) {
  for (const std::size_t tags : {2U, 3U, 10'000U}) {
    tfmem::LogAnalyzer analyzer;
    std::size_t line = 0;
    for (std::int64_t id = 1; id < 6000; id += 3) {
      for (const auto& record : {allocation(id, 100), allocation(id + 1, 20), allocation(id + 2, 3),
                                 release(id), release(id + 2), release(id + 1)}) {
        ++line;
        analyzer.add(record, line, std::to_string(line % tags));
      }
    }
    const auto allocators = analyzer.allocators().value();
    ASSERT_EQ(allocators.size(), 1U) << tags;
    EXPECT_EQ(allocators[0].process, "");
    EXPECT_EQ(allocators[0].use.value().peak.bytes, 123);
    EXPECT_TRUE(allocators[0].use.value().exact());
  }
}

TEST(LogAnalyzer, KeepsProcessesApartThoughTheirIdsNeverClash) {
  tfmem::LogAnalyzer analyzer;
  analyzer.add(allocation(1, 100), 1, "a");
  analyzer.add(allocation(2, 20), 2, "b");
  analyzer.add(release(1), 3, "a");
  const auto allocators = analyzer.allocators().value();
  ASSERT_EQ(allocators.size(), 2U);
  EXPECT_EQ(allocators[0].use.value().peak.bytes, 100);
  EXPECT_EQ(allocators[1].use.value().peak.bytes, 20);
}

TEST(LogAnalyzer, FollowsEachProcessAlone) {
  tfmem::LogAnalyzer analyzer;
  tfmem::MemoryLogReader reader(analysis_test::fault_path("two_ranks.log"));
  for (const auto& record : reader) {
    analyzer.add(record.value(), reader.line(), reader.process());
  }
  const auto allocators = analyzer.allocators().value();
  ASSERT_EQ(allocators.size(), 2U);
  EXPECT_NE(allocators[0].process, allocators[1].process);
  for (const auto& allocator : allocators) EXPECT_EQ(allocator.use.value().peak.bytes, 1500);
}

TEST(LogAnalyzer, AsksForALogOfSeveralProcessesToBeSplit) {
  EXPECT_THAT(outcome_of(follow_file(analysis_test::fault_path("two_ranks.log")).at(0).use),
              HasSubstr("split"));
  const auto first = placed(1, 9, 64);
  const auto second = placed(2, 9, 128);
  EXPECT_THAT(outcome_of(follow({first, first, release(1), release(1)}).use), HasSubstr("split"));
  EXPECT_THAT(outcome_of(follow({first, second, first, second}).use), HasSubstr("split"));
  EXPECT_THAT(outcome_of(follow({placed(7, 9, 64), first}).use), HasSubstr("split"));
}

TEST(LogAnalyzer, TakesTagsThatShareAPidForOneProcess) {
  const auto allocators = follow_fault("same_pid.log").value();
  ASSERT_EQ(allocators.size(), 1U);
  EXPECT_EQ(allocators[0].use.value().peak.bytes, std::int64_t{2} << 30);

  tfmem::LogAnalyzer analyzer;
  analyzer.add(allocation(1, 5), 1, "train pid=7, ip=a");
  analyzer.add(allocation(1, 5), 2, "train pid=7, ip=b");
  EXPECT_EQ(analyzer.allocators().value().size(), 2U);
}

TEST(LogAnalyzer, PassesOverALineCounterThoughTheRunIsRepeated) {
  for (const std::int64_t count : {10, 5000}) {
    for (const bool counts_anew : {false, true}) {
      tfmem::LogAnalyzer analyzer;
      std::size_t line = 0;
      for (const auto& run : {run_of(5), run_of(count)}) {
        std::size_t tag = counts_anew ? 0 : line;
        for (const auto& record : run) analyzer.add(record, ++line, std::to_string(++tag));
      }
      const auto allocators = analyzer.allocators().value();
      ASSERT_EQ(allocators.size(), 1U) << count;
      EXPECT_EQ(allocators[0].use.value().peak.bytes, 1000);
    }
  }
}

TEST(LogAnalyzer, FollowsUpTo4096ProcessesAndSaysSoPastThat) {
  const auto follow_ranks = [](int ranks) {
    tfmem::LogAnalyzer analyzer;
    std::size_t line = 0;
    for (const auto& record : run_of(1)) {
      for (int rank = 0; rank < ranks; ++rank) analyzer.add(record, ++line, std::to_string(rank));
    }
    return analyzer.allocators();
  };
  EXPECT_EQ(follow_ranks(4096).value().size(), 4096U);
  EXPECT_THAT(outcome_of(follow_ranks(4097)), HasSubstr("more than 4096 processes"));
}

TEST(LogAnalyzer, PassesOverALineCounterThoughNothingIsFreed) {
  tfmem::LogAnalyzer analyzer;
  for (std::size_t line = 1; line <= 100; ++line) {
    analyzer.add(allocation(static_cast<std::int64_t>(line), 10), line, std::to_string(line));
  }
  EXPECT_EQ(analyzer.allocators().value().at(0).use.value().peak.bytes, 1000);
}

}  // namespace
