#include "tfmem/analysis/pool.hpp"

#include <gmock/gmock.h>

#include <cstddef>
#include <cstdint>

#include "analysis/shared.hpp"
#include "tfmem/files.hpp"

namespace {

using analysis_test::captured_messages;
using support::outcome_of;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using tfmem::Holder;

TEST(AnalyzePool, GivesTensorFlowsFiguresForEachCapturedDump) {
  for (const auto& [name, path, facts] : captured_messages(true)) {
    SCOPED_TRACE(name);
    const tfmem::MemoryDump dump = tfmem::load_memory_dump(path).value();
    const tfmem::PoolAnalysis pool = tfmem::analyze_pool(dump).value();
    EXPECT_THAT(pool.used,
                FieldsAre(facts["chunks_in_use"].integer(), facts["in_use_size"].integer()));
    EXPECT_EQ(pool.free.bytes, facts["free_size"].integer());
    EXPECT_EQ(pool.largest_free_chunk, facts["largest_free_chunk"].integer());
    EXPECT_EQ(pool.used.bytes - pool.rounding_bytes, facts["in_use_requested_size"].integer());
    if (facts["stats"]["fragmentation_metric"].text == "nan") {
      EXPECT_EQ(outcome_of(pool.fragmentation), "nothing is free");
    } else {
      EXPECT_FLOAT_EQ(static_cast<float>(pool.fragmentation.value()),
                      dump.stats.value().fragmentation_metric);
    }
    for (const auto& [bin, used, free] : pool.bins) {
      const tfmem::BinSummary& expected = dump.bin_summary.at(static_cast<std::size_t>(bin));
      EXPECT_THAT(used, FieldsAre(expected.total_chunks_in_use, expected.total_bytes_in_use));
      // JAX leaves one free chunk out of its bins.
      if (expected.total_chunks_in_bin == 0 && free.bytes == pool.largest_free_chunk) continue;
      EXPECT_EQ(used.bytes + free.bytes, expected.total_bytes_in_bin);
    }
  }
}

TEST(AnalyzePool, IgnoresWhatAFreeChunkKeepsFromItsLastUse) {
  const auto pool = tfmem::analyze_pool(
      {.chunk = {{.size = 256, .requested_size = 200, .op_name = "a", .in_use = true},
                 {.size = 512, .requested_size = 4, .op_name = "b"}}});
  EXPECT_EQ(pool.value().rounding_bytes, 56);
  EXPECT_THAT(pool->holders, ElementsAre(Holder{"a", 256}));
}

TEST(AnalyzePool, SaysWhyThePoolIsUnknown) {
  EXPECT_EQ(outcome_of(tfmem::analyze_pool({})), "the dump lists no chunks");
  EXPECT_THAT(outcome_of(tfmem::analyze_pool({.chunk = {{.size = -1}}})), HasSubstr("negative"));
  EXPECT_THAT(outcome_of(tfmem::analyze_pool({.chunk = {{.size = INT64_MAX}, {.size = 1}}})),
              HasSubstr("64 bits"));
}

}  // namespace
