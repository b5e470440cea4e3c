#include "tfmem/analysis.hpp"

#include <gmock/gmock.h>

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

#include "support/data.hpp"
#include "support/results.hpp"
#include "tfmem/files.hpp"

namespace {

using support::outcome_of;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using tfmem::Holder;
using tfmem::Sample;
using tfmem::StepLevel;

std::int64_t total_of(const std::vector<Holder>& holders) {
  std::int64_t total = 0;
  for (const Holder& holder : holders) total += holder.bytes;
  return total;
}

/// The captured files that hold one message: either the dumps or the traces.
std::vector<support::Capture> captured_messages(bool dumps) {
  std::vector<support::Capture> found;
  for (const char* format : {"binary", "json", "text"}) {
    for (const support::Capture& capture : support::captures(format)) {
      if (capture.facts["chunks"].is_null() != dumps) found.push_back(capture);
    }
  }
  EXPECT_FALSE(found.empty());
  return found;
}

// Traces

tfmem::NodeExecStats node(const std::string& name, const std::vector<Sample>& records,
                          const std::string& allocator = "cpu") {
  tfmem::AllocatorMemoryUsed memory{.allocator_name = allocator};
  for (const auto& [micros, bytes] : records) memory.allocation_records.push_back({micros, bytes});
  return {.node_name = name, .memory = {memory}};
}

tfmem::TraceAnalysis analyze(const std::vector<tfmem::NodeExecStats>& nodes) {
  return tfmem::analyze_trace({.dev_stats = {{.node_stats = nodes}}});
}

tfmem::Result<tfmem::MemoryUse> use_of(const std::vector<tfmem::NodeExecStats>& nodes) {
  return analyze(nodes).allocators.value().at(0).use;
}

void expect_facts(const tfmem::StepStats& trace, const support::JsonValue& facts) {
  const auto [allocators, operations, start_time] = tfmem::analyze_trace(trace);
  EXPECT_EQ(allocators.value().size(), facts["allocation_records"].items.size());
  tfmem::OperationMemory rest;
  for (const tfmem::TracedAllocator& allocator : *allocators) {
    const auto& [name, records, highest_reported, use] = std::tie(
        allocator.name, allocator.records, allocator.highest_reported_bytes, allocator.use);
    const support::JsonValue& expected = facts["allocation_records"][name];
    EXPECT_EQ(std::to_string(records), expected["records"].text);
    EXPECT_EQ(highest_reported.value_or(0), expected["max_allocator_bytes_in_use"].integer());
    EXPECT_EQ(use.value().peak.bytes, expected["peak_bytes"].integer());
    EXPECT_EQ(total_of(use->holders_at_peak), use->peak.bytes);
    EXPECT_EQ(use->bytes_at_end, expected["net_bytes"].integer());
    EXPECT_EQ(total_of(use->holders_at_end), use->bytes_at_end);
    rest.allocated_bytes += expected["sum_total_bytes"].integer();
  }
  for (const auto& allocator : facts["allocation_descriptions"]["by_allocator"].items) {
    rest.output_bytes += allocator["requested_bytes"].integer();
  }
  rest.temporary_bytes = facts["memory_stats"]["temp_memory_size"].integer();
  rest.persistent_bytes = facts["memory_stats"]["persistent_memory_size"].integer();
  for (const tfmem::OperationMemory& operation : operations) {
    rest.allocated_bytes -= operation.allocated_bytes;
    rest.output_bytes -= operation.output_bytes;
    rest.temporary_bytes -= operation.temporary_bytes;
    rest.persistent_bytes -= operation.persistent_bytes;
  }
  EXPECT_THAT(rest, FieldsAre("", 0, 0, 0, 0, 0));
}

TEST(AnalyzeTrace, GivesTensorFlowsFiguresForEachCapturedTrace) {
  for (const auto& [name, path, facts] : captured_messages(false)) {
    SCOPED_TRACE(name);
    expect_facts(tfmem::load_step_stats(path).value(), facts);
  }
  for (const auto& [name, path, facts] : support::captures("tfrecord")) {
    SCOPED_TRACE(name);
    std::size_t index = 0;
    for (const auto& trace : tfmem::EventReader(path)) {
      expect_facts(trace.value().step_stats, facts["run_metadata"].items.at(index++));
    }
  }
}

TEST(AnalyzeTrace, MatchesAPlainReplayOfRandomTraces) {
  std::mt19937 random(3);
  const auto below = [&](unsigned bound) { return static_cast<std::int64_t>(random() % bound); };
  for (int round = 0; round < 200; ++round) {
    std::vector<tfmem::NodeExecStats> nodes;
    std::multimap<std::int64_t, Holder> changes;
    for (int i = 0; i < 20; ++i) {
      const std::string name = std::to_string(below(8));
      std::vector<Sample> records{{below(10), 1 + below(5)}};
      if (below(4) != 0) records.push_back({records[0].time + below(5), -records[0].bytes});
      for (const auto& [time, bytes] : records) changes.insert({time, {name, bytes}});
      nodes.push_back(node(name, records));
    }
    std::map<std::string, std::int64_t> held;
    std::map<std::string, std::int64_t> held_at_peak;
    std::vector<Sample> timeline;
    Sample peak;
    for (const auto& [time, change] : changes) {
      held[change.name] += change.bytes;
      if (held[change.name] == 0) held.erase(change.name);
      timeline.push_back({time, (timeline.empty() ? 0 : timeline.back().bytes) + change.bytes});
      if (timeline.back().bytes <= peak.bytes) continue;
      peak = timeline.back();
      held_at_peak = held;
    }
    const tfmem::MemoryUse use = use_of(nodes).value();
    ASSERT_EQ(use.peak, peak);
    ASSERT_EQ(use.timeline, timeline);
    ASSERT_EQ(use.holders_at_peak.size(), held_at_peak.size());
    for (const auto& [name, bytes] : use.holders_at_peak) ASSERT_EQ(bytes, held_at_peak[name]);
  }
}

TEST(AnalyzeTrace, JoinsDevicesByAllocatorAndIgnoresStreams) {
  tfmem::NodeExecStats convolution = node("conv", {{1, 100}}, "GPU_0_bfc");
  convolution.memory_stats = {.temp_memory_size = 1, .device_temp_memory_size = 2};
  const auto [allocators, operations, start_time] = tfmem::analyze_trace(
      {.dev_stats = {
           {.device = "/device:GPU:0/stream:all", .node_stats = {{.node_name = "conv"}}},
           {.device = "/device:GPU:0", .node_stats = {convolution, node("a", {{1, 5}}, "host")}},
           {.device = "/device:CPU:0", .node_stats = {node("b", {{2, 7}}, "host")}}}});
  ASSERT_EQ(allocators.value().size(), 2U);
  EXPECT_EQ(allocators->at(0).use.value().peak, (Sample{1, 100}));
  EXPECT_THAT(allocators->at(1).use.value().holders_at_peak,
              ElementsAre(Holder{"b", 7}, Holder{"a", 5}));
  EXPECT_THAT(operations, ElementsAre(FieldsAre("conv", 1, 0, 0, 3, 0)));
}

TEST(AnalyzeTrace, SaysWhyAPeakIsUnknown) {
  EXPECT_THAT(outcome_of(tfmem::analyze_trace({}).allocators), HasSubstr("no step stats"));
  EXPECT_THAT(outcome_of(analyze({{.node_name = "a"}}).allocators),
              HasSubstr("no allocation records"));
  EXPECT_THAT(outcome_of(use_of({node("a", {})})), HasSubstr("no allocation records"));
  EXPECT_THAT(outcome_of(use_of({node("a", {{1, -5}})})), HasSubstr("no memory being allocated"));
  EXPECT_EQ(use_of({node("a", {})}).error().code, tfmem::ErrorCode::no_answer);
}

TEST(AnalyzeTrace, DoesNotOverflow) {
  EXPECT_EQ(use_of({node("a", {{INT64_MIN, INT64_MAX}, {INT64_MAX, INT64_MIN}})}).value().peak,
            (Sample{INT64_MIN, INT64_MAX}));
  EXPECT_THAT(outcome_of(use_of({node("a", {{1, INT64_MAX}}), node("b", {{2, 1}})})),
              HasSubstr("64 bits"));
  const tfmem::NodeExecStats odd{
      .memory_stats = {{.temp_memory_size = INT64_MAX, .persistent_memory_size = INT64_MIN}}};
  EXPECT_THAT(analyze({odd, odd}).operations,
              ElementsAre(FieldsAre("", 2, 0, 0, INT64_MAX, INT64_MIN)));
}

// Dumps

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

// Logs

tfmem::MemoryLogRecord allocation(std::int64_t id, std::int64_t bytes,
                                  const std::string& by = "op") {
  return tfmem::MemoryLogRawAllocation{.operation = by, .num_bytes = bytes, .allocation_id = id};
}

tfmem::MemoryLogRecord release(std::int64_t id) {
  return tfmem::MemoryLogTensorDeallocation{.allocation_id = id};
}

tfmem::MemoryLogRecord raw_release(std::int64_t id, bool deferred) {
  return tfmem::MemoryLogRawDeallocation{
      .operation = "op", .allocation_id = id, .deferred = deferred};
}

tfmem::MemoryLogRecord step(std::int64_t id) { return tfmem::MemoryLogStep{.step_id = id}; }

tfmem::LoggedAllocator follow(const std::vector<tfmem::MemoryLogRecord>& records) {
  tfmem::LogAnalyzer analyzer;
  for (std::size_t i = 0; i < records.size(); ++i) analyzer.add(records[i], i + 1);
  return analyzer.allocators().value().at(0);
}

std::vector<tfmem::LoggedAllocator> follow_file(const std::string& path) {
  tfmem::MemoryLogReader reader(path);
  tfmem::LogAnalyzer analyzer;
  for (const auto& record : reader) analyzer.add(record.value(), reader.line());
  return analyzer.allocators().value_or({});
}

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

TEST(LogAnalyzer, FreesADeferredBufferOnceAtItsSecondRecord) {
  // The second record has the buffer's own id, a free chunk's, or that of a later buffer.
  for (const std::int64_t second_id : {1, -1, 2}) {
    const auto allocator = follow({allocation(1, 100), raw_release(1, true), allocation(2, 7),
                                   raw_release(second_id, false)});
    EXPECT_THAT(allocator.use.value().timeline,
                ElementsAre(Sample{1, 100}, Sample{3, 107}, Sample{4, 7}));
    EXPECT_EQ(allocator.frees, 1U);
  }
}

TEST(LogAnalyzer, CountsABufferThatIsLoggedTwiceOnce) {
  EXPECT_EQ(follow({allocation(1, 100), allocation(1, 100)}).use.value().peak.bytes, 100);
}

TEST(LogAnalyzer, SaysWhyAPeakIsUnknown) {
  EXPECT_EQ(outcome_of(tfmem::LogAnalyzer().allocators()), "the log has no allocations");
  EXPECT_EQ(outcome_of(follow({allocation(1, 100), allocation(1, 5)}).use),
            "two live buffers have the same allocation id at line 2");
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

}  // namespace
