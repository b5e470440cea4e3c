#include "tfmem/analysis/program.hpp"

#include <gmock/gmock.h>

#include <cstdint>
#include <string>
#include <vector>

#include "support/results.hpp"
#include "support/time_limit.hpp"
#include "tfmem/binary.hpp"

namespace program_test {
namespace {

using testing::ElementsAre, testing::HasSubstr, testing::Optional;
using tfmem::detail::XlaInstruction;

/// Writes a program with one block of temporaries and one trace.
struct ProgramWriter {
  tfmem::detail::XlaModule module{.computations = {{}}};
  tfmem::detail::XlaAssignment plan{.buffer_allocations = {{.size = 100'000}},
                                    .heap_simulator_traces = {{}}};

  /// Its id is the number of those before it, and its instruction is named like `i0`.
  XlaInstruction& buffer(std::int64_t bytes) {
    const auto id = static_cast<std::int64_t>(plan.logical_buffers.size());
    plan.logical_buffers.push_back({id, bytes, {{.instruction_id = id << 32}}});
    plan.buffer_allocations[0].assigned.push_back({id});
    return module.computations.back().instructions.emplace_back(
        XlaInstruction{.name = "i" + std::to_string(id), .id = id << 32});
  }

  void allocate(std::int64_t id) { plan.heap_simulator_traces.back().events.push_back({0, id}); }
  void free(std::int64_t id) { plan.heap_simulator_traces.back().events.push_back({1, id}); }
  void share(std::int64_t id, std::int64_t with) {
    plan.heap_simulator_traces.back().events.push_back({2, id, with});
  }

  [[nodiscard]] std::string outcome() const {
    return support::outcome_of(
        tfmem::analyze_program(tfmem::encode(tfmem::detail::XlaProgram{module, plan}).value()));
  }

  [[nodiscard]] tfmem::ProgramMemory analyze() const {
    return tfmem::analyze_program(tfmem::encode(tfmem::detail::XlaProgram{module, plan}).value())
        .value();
  }

  /// Such as `i1:20 i0:10 `, or why the peak is unknown.
  [[nodiscard]] std::string peak() const {
    const tfmem::ProgramMemory program = analyze();
    std::string text = program.reason.value_or("");
    for (const auto& live : program.buffers)
      text += live.instruction + ":" + std::to_string(live.bytes) + " ";
    return text;
  }
};

ProgramWriter with_buffers(const std::vector<std::int64_t>& sizes) {
  ProgramWriter writer;
  for (const std::int64_t bytes : sizes) writer.buffer(bytes);
  return writer;
}

TEST(AnalyzeProgram, ListsWhatIsLiveAtTheFirstHighestLevel) {
  ProgramWriter writer = with_buffers({10, 20, 10});
  writer.allocate(0);
  writer.allocate(1);
  writer.free(0);
  writer.allocate(2);
  EXPECT_EQ(writer.peak(), "i1:20 i0:10 ");
  EXPECT_EQ(writer.analyze().temporary_peak_bytes, 30);
}

TEST(AnalyzeProgram, CountsSharedMemoryOnceAndUntilItsLastUser) {
  ProgramWriter writer = with_buffers({10, 10, 10, 5});
  writer.allocate(0);
  writer.share(1, 0);
  writer.share(2, 1);
  writer.free(0);
  writer.free(1);
  writer.allocate(3);
  EXPECT_EQ(writer.peak(), "i0:10 i3:5 ");
}

TEST(AnalyzeProgram, ShowsTheBufferThatTakesOverFreedMemoryAtTheOwnersSize) {
  ProgramWriter writer = with_buffers({10, 8, 5});
  writer.allocate(0);
  writer.free(0);
  writer.share(1, 0);
  writer.allocate(2);
  EXPECT_EQ(writer.peak(), "i1:10 i2:5 ");
}

TEST(AnalyzeProgram, AddsThePeaksOfTheTracesThatAreAboutTemporaries) {
  ProgramWriter writer = with_buffers({10, 20, 40});
  writer.plan.buffer_allocations[0].assigned.pop_back();
  writer.plan.buffer_allocations.push_back({.size = 40, .color = 5, .assigned = {{2}}});
  for (std::int64_t id = 0; id < 3; ++id) {
    writer.plan.heap_simulator_traces.emplace_back();
    writer.allocate(id);
    writer.free(id);
  }
  EXPECT_EQ(writer.peak(), "i1:20 i0:10 ");
}

TEST(AnalyzeProgram, KeepsTheSumsWhereThePeakIsUnknown) {
  ProgramWriter writer = with_buffers({10});
  EXPECT_THAT(writer.peak(), HasSubstr("no heap trace"));
  writer.allocate(0);
  writer.allocate(99);
  EXPECT_THAT(writer.peak(), HasSubstr("does not fit its buffers"));
  EXPECT_EQ(writer.analyze().total_bytes, 100'000);
  EXPECT_EQ(writer.analyze().temporary_peak_bytes, std::nullopt);
}

TEST(AnalyzeProgram, GivesNoSumsWhereABlockIsLostOrTooSmall) {
  ProgramWriter writer = with_buffers({10});
  writer.allocate(0);
  writer.plan.buffer_allocations[0].size = 9;
  EXPECT_THAT(writer.outcome(), HasSubstr("do not fit their blocks"));
  writer.plan.buffer_allocations[0].index = 1;
  EXPECT_THAT(writer.outcome(), HasSubstr("a block is missing"));
  writer.plan.buffer_allocations.clear();
  EXPECT_THAT(writer.outcome(), HasSubstr("in no block"));
  writer.plan = {.logical_buffers = {{0}, {1}},
                 .buffer_allocations = {{.maybe_live_out = true, .assigned = {{0}}}}};
  EXPECT_THAT(writer.outcome(), HasSubstr("in no block"));
}

TEST(AnalyzeProgram, ClimbsFromAnInstalledPackageToTheUsersLineButNotRoundARing) {
  ProgramWriter writer;
  writer.module.stack_frame_index = {
      {"train.py", "site-packages/layers.py"}, {{1, 5}, {2, 9}}, {{1}, {2, 1}, {2, 3}}};
  for (std::int32_t frame = 1; frame <= 3; ++frame) {
    writer.buffer(1).metadata = {.stack_frame_id = frame};
    writer.allocate(frame - 1);
  }
  const auto buffers = writer.analyze().buffers;
  EXPECT_EQ(buffers.at(0).called_from, std::nullopt);
  EXPECT_EQ(buffers.at(1).source, "site-packages/layers.py:9");
  EXPECT_EQ(buffers.at(1).called_from, "train.py:5");
  EXPECT_EQ(buffers.at(2).called_from, std::nullopt);
}

TEST(AnalyzeProgram, ComesOutOfARingOfSharing) {
  ProgramWriter writer = with_buffers({10, 10});
  writer.share(0, 1);
  writer.share(1, 0);
  EXPECT_EQ(writer.peak(), "i0:10 ");
}

TEST(AnalyzeProgram, SaysWhichFileOfADumpHasTheMemory) {
  EXPECT_THAT(support::outcome_of(tfmem::analyze_program("")), HasSubstr("after_optimizations"));
}

TEST(AnalyzeProgram, FindsTheShapeInATupleAndTheSourceInEitherPlace) {
  ProgramWriter writer;
  writer.module.stack_frame_index = {{"a.py", "b.py"}, {{2, 7}}, {{1}}};
  XlaInstruction& tuple = writer.buffer(20);
  tuple.shape = {13, {}, {{4}, {16, {2, 5}}}};
  tuple.metadata = {.op_name = "f/while", .stack_frame_id = 1};
  writer.plan.logical_buffers[0].defined_at->shape_index = {1};
  writer.buffer(10).metadata = {"f/add", "c.py", 3};
  writer.plan.logical_buffers[1].defined_at = {.instruction_name = "i1"};
  writer.buffer(5).metadata = {.op_name = "f/mul", .stack_frame_id = 2};
  for (std::int64_t id = 0; id < 3; ++id) writer.allocate(id);
  EXPECT_THAT(writer.analyze().buffers,
              ElementsAre(tfmem::ProgramBuffer{20, "bf16[2,5]", "f/while", "i0", "b.py:7"},
                          tfmem::ProgramBuffer{10, "", "f/add", "i1", "c.py:3"},
                          tfmem::ProgramBuffer{5, "", "f/mul", "i2"}));
}

TEST(AnalyzeProgram, PutsWhatTheCompilerAddedDownToTheWorkThatItServes) {
  ProgramWriter writer;
  writer.buffer(40);  // in the loop's body
  writer.module.computations.push_back({.id = 1});
  writer.buffer(30);  // the loop's input
  XlaInstruction& loop = writer.buffer(0);
  loop.metadata = {"f/while", "a.py", 1};
  loop.operand_ids = {std::int64_t{1} << 32};
  loop.called_computation_ids = {0};
  writer.buffer(0).metadata = {.op_name = "f/relu"};
  writer.buffer(20).operand_ids = {std::int64_t{3} << 32};
  for (const std::int64_t id : {0, 1, 4}) writer.allocate(id);
  const auto added_for = [](const char* work) {
    return testing::Field(&tfmem::ProgramBuffer::added_for, Optional(std::string(work)));
  };
  EXPECT_THAT(writer.analyze().buffers,
              ElementsAre(added_for("a.py:1"), added_for("a.py:1"), added_for("f/relu")));
}

TEST(AnalyzeProgram, TakesLinearTimeForAlwaysNewPeaksLongChainsAndWideTuples) {
  constexpr std::int64_t count = 10'000;
  ProgramWriter writer;
  writer.buffer(1).shape = {13, {}, std::vector<tfmem::detail::XlaShape>(count, {11, {4}})};
  writer.allocate(0);
  for (std::int64_t id = 1; id < 2 * count; ++id) {
    writer.buffer(1);
    writer.plan.logical_buffers.back().defined_at = {.shape_index = {id / 2}};
    id < count ? writer.allocate(id) : writer.share(id, id - 1);
  }
  const support::TimeLimit limit(20);
  EXPECT_EQ(writer.analyze().temporary_peak_bytes, count);
}

TEST(AnalyzeProgram, DoesNotRepeatALongNameWithoutBound) {
  ProgramWriter writer;
  writer.buffer(1).metadata = {.op_name = std::string(4000, 'x')};
  for (std::int64_t id = 0; id < 1000; ++id) {
    if (id != 0) writer.plan.logical_buffers.push_back({id, 1});
    writer.allocate(id);
  }
  EXPECT_THAT(writer.peak(), HasSubstr("too long"));
}

}  // namespace
}  // namespace program_test
