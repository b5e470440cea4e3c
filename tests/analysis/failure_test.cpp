#include "tfmem/analysis/failure.hpp"

#include <gmock/gmock.h>

#include <cstddef>
#include <cstdint>
#include <string>

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using tfmem::AllocationFailure;
using tfmem::FailedOperation;
using tfmem::FailureAnalyzer;
using tfmem::Figure;
using tfmem::Precision;

constexpr std::int64_t mebibyte = 1 << 20;

Figure exactly(std::int64_t mebibytes) { return {mebibytes * mebibyte, Precision::exact}; }
Figure about(std::int64_t mebibytes) { return {mebibytes * mebibyte, Precision::approximate}; }
Figure at_least(std::int64_t mebibytes) { return {mebibytes * mebibyte, Precision::lower_bound}; }

/// The cause under a limit of 100 MiB, or why there is none.
std::string verdict(Figure requested, Figure used, Figure pool, Figure limit = exactly(100)) {
  const auto cause =
      tfmem::cause_of({.requested = requested, .used = used, .pool = pool, .limit = limit});
  return cause ? std::string(name_of(*cause)) : cause.error().message();
}

TEST(CauseOf, IsTheFirstThatHolds) {
  EXPECT_EQ(verdict(exactly(101), exactly(50), exactly(50)), "too_large");
  EXPECT_EQ(verdict(exactly(100), exactly(1), exactly(50)), "full");
  EXPECT_EQ(verdict(exactly(50), exactly(50), exactly(50)), "device");
  EXPECT_EQ(verdict(exactly(50), exactly(50), exactly(51)), "fragmented");
}

TEST(CauseOf, NeedsOnlyTheFiguresThatDecide) {
  EXPECT_EQ(verdict(about(101), {}, {}), "too_large");
  EXPECT_EQ(verdict(exactly(50), at_least(51), {}), "full");
  EXPECT_EQ(verdict(exactly(50), {}, exactly(40)), "device");
  EXPECT_EQ(verdict(exactly(50), exactly(10), at_least(51)), "fragmented");
}

TEST(CauseOf, SaysWhatIsMissing) {
  EXPECT_THAT(verdict({}, exactly(1), exactly(1)), HasSubstr("first line"));
  EXPECT_THAT(verdict(exactly(1), exactly(1), exactly(1), {}), HasSubstr("counters"));
  EXPECT_THAT(verdict(exactly(50), at_least(10), exactly(60)), HasSubstr("bytes in use"));
  EXPECT_THAT(verdict(exactly(50), exactly(10), at_least(20)), HasSubstr("list of chunks"));
  EXPECT_THAT(verdict(about(50), exactly(50), exactly(90)), HasSubstr("too close"));
}

TEST(FailureAnalyzer, GivesARepeatedFailureOnceWithItsOperations) {
  FailureAnalyzer analyzer;
  for (const char* name : {"a", "b", "a"}) analyzer.add({.operation = name, .requested = about(1)});
  analyzer.add({.operation = "a", .requested = about(2)});
  analyzer.add({.requested = about(1), .tolerated = true});
  ASSERT_EQ(analyzer.failures().size(), 2U);
  EXPECT_EQ(analyzer.failures()[0].count, 3U);
  EXPECT_THAT(analyzer.failures()[0].operations,
              ElementsAre(FailedOperation{"a", 2}, FailedOperation{"b", 1}));
  EXPECT_EQ(analyzer.tolerated(), 1U);
}

TEST(FailureAnalyzer, KeepsTheLargestWarningOfEachKind) {
  using tfmem::RequestKind;
  FailureAnalyzer analyzer;
  for (const int size : {2, 3, 1}) {
    analyzer.add(
        {.requested = about(size), .tolerated = true, .request = RequestKind::pool_growth});
  }
  analyzer.add({.requested = about(9), .tolerated = true, .request = RequestKind::program});
  ASSERT_EQ(analyzer.warnings().size(), 2U);
  EXPECT_EQ(analyzer.warnings()[0].count, 3U);
  EXPECT_EQ(analyzer.warnings()[0].largest.requested, about(3));
  EXPECT_EQ(analyzer.tolerated(), 0U);
}

TEST(FailureAnalyzer, HoldsBoundedMemory) {
  FailureAnalyzer analyzer;
  for (std::size_t i = 0; i < FailureAnalyzer::max_listed + 5; ++i) {
    AllocationFailure failure{.requested = exactly(static_cast<std::int64_t>(i))};
    failure.dump.chunk.resize(i == 0 ? FailureAnalyzer::max_chunks : 1);
    analyzer.add(failure);
  }
  EXPECT_EQ(analyzer.failures().size(), FailureAnalyzer::max_listed);
  EXPECT_EQ(analyzer.left_out(), 5U);
  EXPECT_EQ(analyzer.failures()[0].first.dump.chunk.size(), FailureAnalyzer::max_chunks);
  EXPECT_EQ(analyzer.failures()[1].first.dump.chunk.capacity(), 0U);
}

TEST(FailureAnalyzer, ListsFailuresByLineAndKeepsDifferentErrorsApart) {
  FailureAnalyzer analyzer;
  analyzer.add({.line = 9, .message = "no VMEM"});
  analyzer.add({.line = 2, .message = "no HBM"});
  ASSERT_EQ(analyzer.failures().size(), 2U);
  EXPECT_EQ(analyzer.failures()[0].first.message, "no HBM");
}

}  // namespace
