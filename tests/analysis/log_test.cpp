#include "tfmem/analysis/log.hpp"

#include <gmock/gmock.h>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "analysis/log_records.hpp"
#include "analysis/shared.hpp"
#include "tfmem/files.hpp"

namespace {

using namespace log_records;
using analysis_test::total_of;
using support::outcome_of;
using testing::ElementsAre;
using testing::HasSubstr;
using tfmem::Holder;
using tfmem::Sample;
using tfmem::StepLevel;

tfmem::MemoryLogRecord raw_release(std::int64_t id, bool deferred) {
  return tfmem::MemoryLogRawDeallocation{
      .operation = "op", .allocation_id = id, .deferred = deferred};
}

tfmem::MemoryLogRecord step(std::int64_t id) { return tfmem::MemoryLogStep{.step_id = id}; }

TEST(LogAnalyzer, CountsTheFreesWithoutIdInEachCapturedLog) {
  for (const auto& [name, path, facts] : support::captures("log")) {
    std::uint64_t without_id = 0;
    for (const tfmem::LoggedAllocator& allocator : follow_file(path)) {
      without_id += allocator.frees_without_id;
      EXPECT_EQ(allocator.use.has_value(), allocator.name != "cpu") << name;
    }
    EXPECT_EQ(std::to_string(without_id), facts["deallocations_without_id"].text) << name;
  }
}

TEST(LogAnalyzer, AnswersForTheBfcAllocatorAndNotForTheDefaultOne) {
  const auto allocators = follow_file(support::capture_path("log_memory_lenet_bfc.log"));
  ASSERT_EQ(allocators.size(), 2U);
  const tfmem::MemoryUse& use = allocators[0].use.value();
  EXPECT_EQ(use.peak.bytes, 37'684'992);
  EXPECT_EQ(total_of(use.holders_at_peak), use.peak.bytes);
  EXPECT_EQ(use.bytes_at_end, 0);
  EXPECT_EQ(allocators[0].unmatched_frees, 2U);
  EXPECT_EQ(use.lower_bound_reason, "the log lacks the allocation for 2 of its frees");
  EXPECT_EQ(outcome_of(allocators[1].use), "470 of its 470 frees have no allocation id");
  EXPECT_TRUE(allocators[1].steps.empty());
}

TEST(LogAnalyzer, ShowsALeakStepByStep) {
  const auto allocator = follow({allocation(1, 100, "weights"), step(1), allocation(2, 50),
                                 allocation(3, 8, "leak"), release(2), step(2), step(3),
                                 allocation(2, 50), release(2), allocation(4, 8, "leak")});
  EXPECT_THAT(allocator.steps,
              ElementsAre(StepLevel{1, 100, 158, 108}, StepLevel{3, 108, 158, 116}));
  EXPECT_EQ(allocator.use.value().peak, (Sample{4, 158}));
  EXPECT_THAT(allocator.use->holders_at_end,
              ElementsAre(Holder{"weights", 100}, Holder{"leak", 16}));
}

TEST(LogAnalyzer, FreesADeferredBufferWhenItsReleaseDoes) {
  const auto timeline = [](std::int64_t second_id) {
    const auto allocator = follow({allocation(1, 100), raw_release(1, true), allocation(2, 7),
                                   raw_release(second_id, false)});
    EXPECT_EQ(allocator.frees, 1U);
    EXPECT_TRUE(allocator.use.value().exact());
    return allocator.use->timeline;
  };
  // An old release still has the buffer at the second record.
  EXPECT_THAT(timeline(1), ElementsAre(Sample{1, 100}, Sample{3, 107}, Sample{4, 7}));
  // A current one logs a free chunk's id, or that of a later buffer.
  for (const std::int64_t id : {-1, 2}) {
    EXPECT_THAT(timeline(id), ElementsAre(Sample{1, 100}, Sample{2, 0}, Sample{3, 7}));
  }
  const auto use = follow_file(analysis_test::fault_path("deferred_frees.log")).at(0).use;
  EXPECT_EQ(use.value().peak.bytes, 1 << 30);
  EXPECT_TRUE(use->exact());
}

TEST(LogAnalyzer, DoubtsADeferredFreeWhoseCallbackIsMissing) {
  const auto use = follow({allocation(1, 100), raw_release(1, true), allocation(2, 7)}).use;
  EXPECT_EQ(use.value().peak.bytes, 100);
  EXPECT_THAT(use->lower_bound_reason, HasSubstr("deferred"));
}

TEST(LogAnalyzer, CountsABufferThatIsLoggedTwiceOnce) {
  EXPECT_EQ(follow({allocation(1, 100), allocation(1, 100)}).use.value().peak.bytes, 100);
}

TEST(LogAnalyzer, SaysWhyAPeakIsUnknown) {
  EXPECT_EQ(outcome_of(tfmem::LogAnalyzer().allocators()), "the log has no allocations");
  EXPECT_THAT(outcome_of(follow({allocation(1, 100), allocation(1, 5)}).use),
              testing::AllOf(HasSubstr("the same allocation id"), HasSubstr("at line 2")));
  EXPECT_THAT(outcome_of(follow({allocation(1, INT64_MIN), release(1)}).use),
              HasSubstr("negative"));
  EXPECT_THAT(outcome_of(follow({allocation(1, INT64_MAX), allocation(2, 1)}).use),
              HasSubstr("64 bits"));
  EXPECT_THAT(outcome_of(follow({release(1)}).use), HasSubstr("no memory being allocated"));
}

TEST(LogAnalyzer, ThinsALongTimelineAndKeepsItsPeak) {
  std::vector<tfmem::MemoryLogRecord> records;
  for (std::int64_t id = 1; id <= 10'000; ++id) {
    records.push_back(allocation(id, id == 777 ? 99 : 1));
    records.push_back(release(id));
  }
  const tfmem::MemoryUse use = follow(records).use.value();
  EXPECT_EQ(use.peak, (Sample{1553, 99}));
  EXPECT_THAT(use.timeline, testing::Contains(use.peak));
  EXPECT_THAT(use.timeline.size(), testing::AllOf(testing::Gt(2048), testing::Le(4096)));
}

tfmem::MemoryLogRecord output(std::int64_t id, std::int64_t bytes, std::uint64_t address = 0) {
  tfmem::MemoryLogTensorOutput record{.kernel_name = "cluster"};
  record.tensor.emplace().allocation_description = {
      .requested_bytes = bytes, .allocation_id = id, .ptr = address};
  return record;
}

TEST(LogAnalyzer, CountsAnOutputThatHasNoAllocation) {
  const tfmem::MemoryUse use =
      follow_file(analysis_test::fault_path("compiled_output.log")).at(0).use.value();
  EXPECT_EQ(use.peak.bytes, 16'781'312);
  EXPECT_THAT(use.unrecorded, ElementsAre(Holder{"cluster_0", 16'777'216}));
  EXPECT_FALSE(use.exact());
}

TEST(LogAnalyzer, CountsSuchAnOutputOnlyWhileItIsSurelyLive) {
  const auto peak = [](const std::vector<tfmem::MemoryLogRecord>& records) {
    return follow(records).use.value().peak.bytes;
  };
  // XLA logs no frees.
  EXPECT_EQ(peak({output(1, 100), output(2, 100), allocation(3, 7)}), 100);
  EXPECT_EQ(peak({output(1, 100), allocation(2, 7), release(2), release(1)}), 107);
  EXPECT_EQ(peak({output(1, 100), allocation(2, 7), release(2), output(1, 100)}), 107);
  // Its id says whether it came before another buffer.
  EXPECT_EQ(peak({allocation(2, 7), release(2), output(1, 100)}), 107);
  EXPECT_EQ(peak({allocation(2, 7), release(2), output(3, 100)}), 100);
}

TEST(LogAnalyzer, CarriesNoUnloggedBufferIntoAnAppendedRun) {
  const auto use = follow({allocation(1, 7), release(1), output(2, 100), allocation(1, 7),
                           release(1), output(2, 100)})
                       .use;
  EXPECT_EQ(use.value().peak.bytes, 100);
}

TEST(LogAnalyzer, NeverExceedsTheTruePeakOfRandomRunsWithUnloggedBuffers) {
  std::mt19937 random(5);
  for (int round = 0; round < 100; ++round) {
    std::vector<tfmem::MemoryLogRecord> records{allocation(1, 1)};
    std::map<std::int64_t, std::int64_t> live;
    std::int64_t level = 1;
    std::int64_t peak = 1;
    const bool all_logged = round % 2 == 0;
    for (std::int64_t id = 2; id < 60; ++id) {
      level += live[id] = 1 + static_cast<std::int64_t>(random() % 100);
      if (level > peak) peak = level;
      if (all_logged || id % 3 != 0) records.push_back(allocation(id, live[id]));
      const auto some =
          std::next(live.begin(), static_cast<std::ptrdiff_t>(random() % live.size()));
      records.push_back(output(some->first, some->second));
      if (random() % 4 == 0) continue;
      if (all_logged || some->first % 6 != 0) records.push_back(release(some->first));
      level -= some->second;
      live.erase(some);
    }
    const tfmem::MemoryUse use = follow(records).use.value();
    ASSERT_EQ(use.exact(), all_logged);
    ASSERT_TRUE(all_logged ? use.peak.bytes == peak : use.peak.bytes <= peak);
    ASSERT_EQ(total_of(use.holders_at_peak), use.peak.bytes);
  }
}

TEST(LogAnalyzer, EndsABufferWhoseFreeIsLostWhenItsAddressIsReused) {
  const auto kept = placed(1, 1, 64);
  const auto lost = placed(2, 9, 128);
  EXPECT_EQ(follow({kept, lost, placed(3, 20, 128)}).use.value().peak.bytes, 21);
  EXPECT_THAT(outcome_of(follow({kept, lost, placed(3, 2, 128)}).use), HasSubstr("missing"));
}

/// The growth of a log whose steps end at these levels.
std::optional<tfmem::Growth> growth_of(const std::vector<std::int64_t>& ends) {
  std::vector<tfmem::MemoryLogRecord> records{allocation(1000, 50, "weights")};
  std::int64_t id = 0;
  for (const std::int64_t end : ends) {
    records.push_back(step(id));
    if (id != 0) records.push_back(release(id));
    records.push_back(allocation(++id, end, "cache"));
  }
  return follow(records).growth;
}

TEST(LogAnalyzer, SaysWhenTheLevelKeepsRising) {
  EXPECT_EQ(growth_of({10, 20, 30, 40}), (tfmem::Growth{3, 30, {{"cache", 30}}}));
  // It shuts down, it is noisy, it leaks now and then, or it starts late.
  EXPECT_EQ(growth_of({10, 20, 30, 40, 1}), growth_of({10, 20, 30, 40}));
  EXPECT_TRUE(growth_of({10, 9, 21, 19, 31, 29, 41, 39}));
  EXPECT_TRUE(growth_of({1, 1, 2, 2, 3, 3, 4, 4}));
  EXPECT_TRUE(growth_of({1, 1, 1, 1, 1, 1, 2, 3, 4, 5}));
}

TEST(LogAnalyzer, TakesNeitherWarmingUpNorNoiseForGrowth) {
  EXPECT_FALSE(growth_of({10, 20, 30}));
  EXPECT_FALSE(growth_of({10, 20, 30, 40, 40, 40, 40, 40}));
  EXPECT_FALSE(growth_of({10, 20, 10, 20, 10, 20, 10, 20}));
}

TEST(LogAnalyzer, FollowsAnUnloggedBufferThroughALongLog) {
  tfmem::LogAnalyzer analyzer;
  std::size_t line = 0;
  for (std::int64_t id = 2; id < 40'000; ++id) {
    if (id % 1000 == 2) analyzer.add(output(1, 100), ++line);
    analyzer.add(allocation(id, id == 33'333 ? 9 : 1), ++line);
    analyzer.add(release(id), ++line);
  }
  EXPECT_EQ(analyzer.allocators().value().at(0).use.value().peak.bytes, 109);
}

TEST(LogAnalyzer, GivesNoPeakAfterADamagedRecordAndALowerBoundBeforeOne) {
  EXPECT_THAT(outcome_of(follow_fault("cut_free.log").value().at(0).use),
              HasSubstr("gives 3000 bytes, but 1 damaged record may"));
  for (const std::size_t line : {2U, 0U}) {
    tfmem::LogAnalyzer analyzer;
    analyzer.add(allocation(1, 100), 1);
    analyzer.add(tfmem::Error{.code = tfmem::ErrorCode::truncated, .line = line});
    const tfmem::MemoryUse use = analyzer.allocators().value().at(0).use.value();
    EXPECT_EQ(use.peak.bytes, 100);
    EXPECT_THAT(use.lower_bound_reason, HasSubstr("1 damaged record"));
  }
}

TEST(LogAnalyzer, GivesALowerBoundWhereIdsAreMissing) {
  const tfmem::MemoryUse use = follow_fault("id_gap.log").value().at(0).use.value();
  EXPECT_EQ(use.peak.bytes, 1000);
  EXPECT_THAT(use.lower_bound_reason, HasSubstr("skips 4998 of its allocation ids"));

  const auto is_exact = [](const std::vector<std::int64_t>& ids) {
    std::vector<tfmem::MemoryLogRecord> records;
    for (const std::int64_t id : ids)
      records.insert(records.end(), {allocation(id, 1), release(id)});
    return follow(records).use.value().exact();
  };
  EXPECT_FALSE(is_exact({1, 3}));
  EXPECT_FALSE(is_exact({1, 3, 1, 2, 3}));
  EXPECT_FALSE(is_exact({3, 4, 5, 1, 2, 5}));
  // Threads log out of order, a log may begin late, and a run may be repeated.
  EXPECT_TRUE(is_exact({1, 3, 2, 4}));
  EXPECT_TRUE(is_exact({700, 701}));
  EXPECT_TRUE(is_exact({1, 2, 3, 1, 2}));
}

TEST(LogAnalyzer, SaysThatALogIsInReverse) {
  const auto run = run_of(20);
  EXPECT_THAT(outcome_of(follow({run.rbegin(), run.rend()}).use), HasSubstr("in reverse"));
}

TEST(LogAnalyzer, ListsALossSoThatTheGainsAddUpToTheRise) {
  std::vector<tfmem::MemoryLogRecord> records{allocation(1, 5, "warm_up")};
  for (std::int64_t id = 2; id < 6; ++id) {
    records.insert(records.end(), {step(id), allocation(id, 100, "cache")});
  }
  records.push_back(release(1));
  EXPECT_EQ(follow(records).growth, (tfmem::Growth{3, 295, {{"cache", 300}, {"warm_up", -5}}}));
}

TEST(LogAnalyzer, GivesNoPeakThatCountsABufferWhichMayBeGone) {
  EXPECT_THAT(outcome_of(follow({allocation(1, 1000), allocation(5000, 2000)}).use),
              HasSubstr("missing lines may have freed"));
  EXPECT_EQ(
      follow({allocation(1, 1000), allocation(5000, 2000), release(1)}).use.value().peak.bytes,
      3000);
  EXPECT_THAT(
      outcome_of(follow({allocation(1, 5), allocation(2, 40), release(1), allocation(1, 5)}).use),
      HasSubstr("several runs"));
}

}  // namespace
