#include "tfmem/analysis/trace.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <tuple>
#include <vector>

#include "analysis/shared.hpp"
#include "tfmem/files.hpp"

namespace {

using analysis_test::captured_messages;
using analysis_test::total_of;
using support::outcome_of;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;
using tfmem::Holder;
using tfmem::Sample;

using analysis_test::fault_path;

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
    EXPECT_EQ(use->lower_bound_reason, "");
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
  const tfmem::NodeExecStats old{.memory = {{.allocator_name = "cpu", .total_bytes = 8}}};
  EXPECT_THAT(outcome_of(use_of({old})), HasSubstr("no allocation records"));
  EXPECT_THAT(outcome_of(use_of({node("a", {{1, -5}})})), HasSubstr("no memory being allocated"));
  EXPECT_EQ(use_of({old}).error().code, tfmem::ErrorCode::no_answer);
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

tfmem::TraceAnalysis analyze_fault(const std::string& name) {
  return tfmem::analyze_trace(tfmem::load_step_stats(fault_path(name)).value());
}

tfmem::MemoryUse use_in_fault(const std::string& name) {
  return analyze_fault(name).allocators.value().at(0).use.value();
}

/// A run from `start` to `start + 5`, whose label is `name = call`.
tfmem::NodeExecStats run(std::int64_t start, const std::string& name, const std::string& call,
                         const std::vector<Sample>& records = {}) {
  tfmem::NodeExecStats stats = node(name, records);
  if (records.empty()) stats.memory.clear();
  stats.all_start_micros = start;
  stats.op_end_rel_micros = 4;
  stats.all_end_rel_micros = 5;
  stats.timeline_label = name + " = " + call;
  return stats;
}

tfmem::NodeExecStats giving(tfmem::NodeExecStats stats, std::uint64_t address, std::int64_t bytes) {
  stats.output.emplace_back().tensor_description.emplace().allocation_description = {
      .requested_bytes = bytes,
      .allocator_name = "cpu",
      .has_single_reference = true,
      .ptr = address};
  return stats;
}

tfmem::NodeExecStats reading(tfmem::NodeExecStats stats, std::int64_t bytes) {
  stats.memory.at(0).allocator_bytes_in_use = bytes;
  return stats;
}

TEST(AnalyzeTrace, GivesEachTaskItsOwnAllocators) {
  const auto allocators = analyze_fault("run_metadata_two_tasks.binpb").allocators.value();
  ASSERT_EQ(allocators.size(), 2U);
  EXPECT_EQ(allocators[0].process, "/job:worker/replica:0/task:0");
  EXPECT_EQ(allocators[0].use.value().peak.bytes, 5'242'880);
  EXPECT_EQ(allocators[1].process, "/job:worker/replica:0/task:1");
  EXPECT_EQ(allocators[1].use.value().peak.bytes, 12'582'912);
  EXPECT_TRUE(allocators[0].use->exact() && allocators[1].use->exact());
}

TEST(AnalyzeTrace, CountsTheResultOfCompiledCode) {
  const tfmem::MemoryUse use = use_in_fault("run_metadata_xla.binpb");
  EXPECT_EQ(use.peak.bytes, 33'554'432 + 32'768);
  EXPECT_EQ(total_of(use.holders_at_peak), use.peak.bytes);
  EXPECT_THAT(use.unrecorded, ElementsAre(Holder{"PartitionedCall", 33'554'432}));
  EXPECT_THAT(use.lower_bound_reason, HasSubstr("PartitionedCall"));
}

TEST(AnalyzeTrace, HoldsAnUnrecordedBufferUntilItsLastConsumer) {
  // Two results of 4 MiB meet in a product of 4 MiB. The allocator read 768 bytes more.
  const tfmem::MemoryUse use = use_in_fault("run_metadata_xla_chain.binpb");
  EXPECT_EQ(use.peak.bytes, 3 * (4 << 20));
  EXPECT_EQ(use.unrecorded.size(), 3U);
}

TEST(AnalyzeTrace, CountsABatchFromAnInputPipeline) {
  const tfmem::MemoryUse use = use_in_fault("run_metadata_dataset.binpb");
  EXPECT_THAT(use.holders_at_peak,
              ElementsAre(Holder{"IteratorGetNext", 2 << 20}, Holder{"MatMul", 2 << 20}));
  EXPECT_FALSE(use.exact());
}

TEST(AnalyzeTrace, CountsATensorFromAnotherTask) {
  const tfmem::MemoryUse use = use_in_fault("run_metadata_received.binpb");
  EXPECT_EQ(use.peak.bytes, (2 << 20) + 4);
  EXPECT_THAT(use.unrecorded, ElementsAre(Holder{"RecvTensor", 1 << 20}));
}

TEST(AnalyzeTrace, TellsANewBufferAtAnOldAddressFromOneThatIsPassedOn) {
  const auto first = giving(run(0, "a", "PartitionedCall()"), 64, 100);
  const auto passed_on = use_of({first, giving(run(10, "b", "Relu(a)"), 64, 100)}).value();
  EXPECT_THAT(passed_on.unrecorded, ElementsAre(Holder{"a", 100}));
  const auto reused = use_of({first, run(10, "b", "Fill()", {{11, 30}, {12, -30}}),
                              giving(run(20, "c", "PartitionedCall()"), 64, 100)});
  EXPECT_EQ(reused.value().peak.bytes, 100);
  EXPECT_EQ(reused->unrecorded.size(), 2U);
  const auto chained = use_of({first, giving(run(10, "b", "PartitionedCall(a)"), 640, 100)});
  EXPECT_EQ(chained.value().peak.bytes, 200);
}

/// Its output shares the buffer of an input.
tfmem::NodeExecStats passing(tfmem::NodeExecStats stats, std::uint64_t address,
                             std::int64_t bytes) {
  stats = giving(stats, address, bytes);
  stats.output.back().tensor_description->allocation_description->has_single_reference = false;
  return stats;
}

/// Checks every order in which a trace might list `nodes`.
void expect_peak_in_any_order(std::vector<tfmem::NodeExecStats> nodes, std::int64_t peak,
                              bool exact) {
  const auto by_name = [](const auto& a, const auto& b) { return a.node_name < b.node_name; };
  do {
    const tfmem::MemoryUse use = use_of(nodes).value();
    EXPECT_EQ(use.peak.bytes, peak) << nodes[0].node_name << nodes[1].node_name;
    EXPECT_EQ(use.exact(), exact) << nodes[0].node_name << nodes[1].node_name;
  } while (std::next_permutation(nodes.begin(), nodes.end(), by_name));
}

TEST(AnalyzeTrace, PutsAProducerBeforeItsConsumersOfTheSameMicrosecond) {
  const auto recorded = giving(run(0, "a", "Fill()", {{1, 100}}), 64, 100);
  expect_peak_in_any_order({recorded, passing(run(0, "b", "Identity(a)"), 64, 100),
                            passing(run(0, "c", "Reshape(x, b:0, ^a)"), 64, 100)},
                           100, true);
  // No label names what another device has sent.
  expect_peak_in_any_order({recorded, passing(run(0, "b", "_Recv(edge_1_a @cpu)"), 64, 100)}, 100,
                           true);
  expect_peak_in_any_order(
      {giving(run(0, "a", "Const()"), 64, 100), passing(run(0, "b", "Identity(a)"), 64, 100),
       run(10, "c", "Sum(b)", {{11, 4}})},
      4, true);
}

TEST(AnalyzeTrace, LetsGoOfAnUnrecordedInputWithinAMicrosecond) {
  expect_peak_in_any_order({giving(run(0, "a", "PartitionedCall()"), 64, 100),
                            giving(run(0, "b", "PartitionedCall(a)"), 640, 20),
                            giving(run(0, "c", "PartitionedCall(b)"), 6400, 30)},
                           120, false);
}

TEST(AnalyzeTrace, LetsGoOfAnUnrecordedInputBeforeALaterRunAllocates) {
  const auto first = giving(run(0, "a", "PartitionedCall()"), 64, 100);
  // Its last consumer finishes at 14, and that one's own allocation still meets it.
  const auto recorded = giving(run(10, "b", "Sum(a)", {{14, 4}}), 640, 4);
  const auto unrecorded = giving(run(10, "b", "PartitionedCall(a)"), 640, 4);
  for (const tfmem::NodeExecStats& consumer : {recorded, unrecorded}) {
    EXPECT_THAT(use_of({first, consumer, run(14, "c", "Fill(b)", {{14, 80}})})->holders_at_peak,
                ElementsAre(Holder{"a", 100}, Holder{"b", 4}));
    expect_peak_in_any_order({first, consumer, run(14, "c", "Fill(b)", {{14, 500}})}, 504, false);
    expect_peak_in_any_order({first, consumer, run(10, "c", "Fill()", {{13, 80}})}, 184, false);
  }
}

TEST(AnalyzeTrace, CountsTheFreesOfAMicrosecondBeforeAnUnrecordedOutput) {
  expect_peak_in_any_order({giving(run(0, "a", "PartitionedCall()"), 64, 100),
                            run(1, "b", "Sum()", {{2, 80}, {4, -80}})},
                           100, false);
}

TEST(AnalyzeTrace, KeepsTheOrderOfALoopWithinAMicrosecond) {
  const auto use = use_of({giving(run(0, "fill", "Fill()", {{1, 100}}), 64, 100),
                           passing(run(10, "merge", "Merge(fill, next)"), 64, 100),
                           giving(run(10, "add", "Add(merge)", {{14, 100}}), 640, 100),
                           passing(run(10, "next", "NextIteration(add)"), 640, 100)});
  EXPECT_EQ(use.value().peak.bytes, 200);
  EXPECT_TRUE(use->exact());
}

TEST(AnalyzeTrace, LeavesOutMemoryFromBeforeTheStep) {
  for (const char* call : {"Const()", "ReadVariableOp(v)", "_Arg()", "TensorListGetItem(l)"}) {
    const auto use =
        use_of({giving(run(0, "a", call), 64, 100), run(10, "b", "Sum(a)", {{11, 4}})});
    EXPECT_EQ(use.value().peak.bytes, 4) << call;
    EXPECT_TRUE(use->exact()) << call;
  }
}

TEST(AnalyzeTrace, LetsEachRecordedByteExplainOneOutput) {
  const auto with_outputs = [](std::int64_t first, std::int64_t second) {
    const auto split = run(0, "a", "Split()", {{1, 30}, {2, 20}});
    return use_of({giving(giving(split, 64, first), 128, second)}).value();
  };
  EXPECT_TRUE(with_outputs(30, 20).exact());
  for (const tfmem::MemoryUse& use : {with_outputs(50, 30), with_outputs(30, 50)}) {
    EXPECT_EQ(use.peak.bytes, 80);
    EXPECT_THAT(use.unrecorded, ElementsAre(Holder{"a", 30}));
  }
}

TEST(AnalyzeTrace, DoubtsCompiledCodeThatHasNoOutput) {
  const auto use = use_of({run(0, "a", "Fill()", {{1, 8}}), run(10, "cluster", "_XlaRun(a)")});
  EXPECT_THAT(use.value().unrecorded, ElementsAre(Holder{"cluster", 0}));
}

TEST(AnalyzeTrace, RaisesThePeakToWhatTheAllocatorsReadingsProve) {
  const auto first = reading(run(0, "a", "Fill()", {{1, 10}}), 1010);
  const auto second = run(10, "b", "Fill()", {{11, 20}});
  const tfmem::MemoryUse use = use_of({first, reading(second, 1530)}).value();
  EXPECT_THAT(use.holders_at_peak, ElementsAre(Holder{"", 500}, Holder{"b", 20}, Holder{"a", 10}));
  EXPECT_THAT(use.lower_bound_reason, HasSubstr("readings"));
  EXPECT_TRUE(use_of({first, reading(second, 1030)}).value().exact());
  // Another thread has its buffer, and has not stamped the record yet.
  const auto racing = run(12, "c", "Fill()", {{16, 500}});
  EXPECT_TRUE(use_of({first, reading(second, 1530), racing}).value().exact());
}

TEST(AnalyzeTrace, TakesTheRoundingOfOneDnnsAllocatorForNoEvidence) {
  const auto is_exact = [](std::int64_t second_reading) {
    std::vector nodes{reading(run(0, "a", "Fill()", {{1, 100}}), 1 << 20),
                      reading(run(10, "b", "Fill()", {{11, 1 << 20}}), second_reading)};
    for (tfmem::NodeExecStats& stats : nodes) stats.memory.at(0).allocator_name = "mklcpu";
    return use_of(nodes).value().exact();
  };
  EXPECT_TRUE(is_exact((3 << 20) - 256));
  EXPECT_FALSE(is_exact(4 << 20));
}

TEST(AnalyzeTrace, ShortensAHugeNameBetweenTwoCharacters) {
  const std::string start(4095, 'a');
  EXPECT_THAT(use_of({node(start + "\xc3\xa9", {{1, 8}})}).value().holders_at_peak,
              ElementsAre(Holder{start, 8}));
}

TEST(AnalyzeTrace, CountsAPersistentBufferOnceInALoop) {
  const tfmem::TraceAnalysis analysis = analyze_fault("run_metadata_loop.binpb");
  EXPECT_THAT(analysis.operations,
              testing::Contains(FieldsAre("while/Const_1", 20, 0, 20 * 262'144, 0, 262'144)));
  EXPECT_TRUE(analysis.allocators.value().at(0).use.value().exact());
}

TEST(AnalyzeTrace, GivesAnIdleAllocatorZeroAndAllOneStartTime) {
  const auto [allocators, operations, start_time] = analyze_fault("idle_allocator.pbtxt");
  ASSERT_EQ(allocators.value().size(), 3U);
  EXPECT_EQ(allocators->at(1).use.value().peak.time - start_time, 8000);
  EXPECT_EQ(allocators->at(2).use.value().peak, (Sample{start_time, 0}));
  EXPECT_TRUE(allocators->at(2).use->exact());
  EXPECT_THAT(operations.at(0), FieldsAre("matmul", 1, 1024, 0, 256, 0));
}

TEST(AnalyzeTrace, RefusesALongNameThatThousandsOfAllocatorsWouldRepeat) {
  tfmem::StepStats trace;
  tfmem::NodeExecStats& node = trace.dev_stats.emplace_back().node_stats.emplace_back();
  for (int i = 0; i < 3000; ++i) node.memory.push_back({.allocator_name = std::to_string(i)});
  EXPECT_EQ(tfmem::analyze_trace(trace).allocators.value().size(), 3000U);
  node.node_name.assign(4000, 'x');
  EXPECT_EQ(tfmem::analyze_trace(trace).allocators.error().code, tfmem::ErrorCode::memory_limit);
}

}  // namespace
