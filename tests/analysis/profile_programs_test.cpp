// The compiled programs in a profile, and the calls that stand in for JAX's operations.

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <random>
#include <string>
#include <vector>

#include "analysis/plane_writer.hpp"
#include "support/bytes.hpp"

namespace profile_programs {
namespace {

using namespace plane_writer;
using testing::AllOf, testing::ElementsAre, testing::Field, testing::HasSubstr;
using tfmem::Holder, tfmem::ProgramMemory;

constexpr const char* seven_temporary_bytes = "\x1a\x04\x1a\x02\x10\x07";

void add_program(PlaneWriter& writer, const std::string& name, const std::string& bytes) {
  const std::int64_t stat = writer.id_of(writer.plane.stat_metadata, "Hlo Proto");
  const auto id = static_cast<std::int64_t>(writer.plane.event_metadata.size()) + 1;
  writer.plane.event_metadata[id] = {.name = name,
                                     .stats = {{stat, Value(std::in_place_index<5>, bytes)}}};
}

auto has_sizes(std::int64_t arguments, std::int64_t output, std::int64_t temporary) {
  return AllOf(Field(&ProgramMemory::name, "jit_f"),
               Field(&ProgramMemory::argument_bytes, arguments),
               Field(&ProgramMemory::output_bytes, output),
               Field(&ProgramMemory::temporary_bytes, temporary));
}

TEST(ProfiledPrograms, ListsEachDifferentProgramOfOneNameOnce) {
  PlaneWriter writer;
  // One without its buffers, and then temporaries of 7, 9 and 7 bytes.
  for (const char* program :
       {"", seven_temporary_bytes, "\x1a\x04\x1a\x02\x10\x09", seven_temporary_bytes}) {
    add_program(writer, "jit_f", program);
  }
  const tfmem::ProfileAnalysis analysis = analyze_planes({writer.plane}).value();
  EXPECT_THAT(analysis.programs, ElementsAre(has_sizes(0, 0, 9), has_sizes(0, 0, 7)));
  EXPECT_THAT(analysis.unknown_programs.at(0).reason.message(), HasSubstr("without the plan"));
}

TEST(ProfiledPrograms, LeavesTheHostsMemoryOutOfAllButItsOwnFigure) {
  PlaneWriter writer;
  // An argument, an output and a temporary of color 5, and then an output of color 1.
  add_program(
      writer, "jit_f",
      support::from_hex(
          "1a1e 1a06 1064 2801 4005 1a06 1064 3801 4005 1a04 1064 4005 1a06 1020 3801 4001"));
  EXPECT_THAT(analyze_planes({writer.plane}).value().programs,
              ElementsAre(AllOf(has_sizes(0, 32, 0), Field(&ProgramMemory::total_bytes, 32),
                                Field(&ProgramMemory::host_bytes, 300))));
}

TEST(ProfiledPrograms, NamesADamagedProgramAndKeepsTheRest) {
  PlaneWriter writer;
  add_program(writer, "jit_cut", "\x1a\x05");
  add_program(writer, "jit_f", seven_temporary_bytes);
  writer.allocate(1, 10, 1, 10);
  const tfmem::ProfileAnalysis analysis = analyze_planes({writer.plane}).value();
  ASSERT_EQ(analysis.unknown_programs.size(), 1U);
  EXPECT_EQ(analysis.unknown_programs[0].name, "jit_cut");
  EXPECT_THAT(analysis.unknown_programs[0].reason.message(), HasSubstr("damaged"));
  EXPECT_THAT(analysis.programs, ElementsAre(has_sizes(0, 0, 7)));
  EXPECT_EQ(analysis.allocators.value().at(0).use.value().peak.bytes, 10);
}

/// Whether `jit_f(1)` and `jit__lambda(2)` ran, by the events that `writer` has.
std::vector<std::optional<bool>> runs_shown_by(const PlaneWriter& writer) {
  PlaneWriter metadata;
  add_program(metadata, "jit_f(1)", seven_temporary_bytes);
  add_program(metadata, "jit__lambda(2)", seven_temporary_bytes);
  const auto programs = analyze_planes({metadata.plane, writer.plane}).value().programs;
  return {programs.at(0).ran, programs.at(1).ran};
}

TEST(ProfiledPrograms, MarksThoseThatDidNotRunWhereTheEventsShowIt) {
  PlaneWriter host;
  host.event("idle", 0, {});
  EXPECT_THAT(runs_shown_by(host), ElementsAre(std::nullopt, std::nullopt));
  host.event("fusion", 0, {{"program_id", whole(1)}, {"hlo_module", text("jit_f")}});
  host.event("PjitFunction(f)", 0, {});
  EXPECT_THAT(runs_shown_by(host), ElementsAre(true, false));
  host.event("PjitFunction(jit(<lambda>))", 0, {});
  EXPECT_THAT(runs_shown_by(host), ElementsAre(true, std::nullopt));

  // A program from JAX's cache keeps the id that it was compiled with.
  PlaneWriter cached;
  cached.event("fusion", 0, {{"program_id", whole(1)}, {"hlo_module", text("jit__lambda")}});
  EXPECT_THAT(runs_shown_by(cached), ElementsAre(false, std::nullopt));

  PlaneWriter tpu{.plane = {.name = "/device:TPU:0"}};
  tpu.event("jit__lambda(2)", 0, {});
  EXPECT_THAT(runs_shown_by(tpu), ElementsAre(false, true));
}

struct Call {
  std::string function;
  std::int64_t start;
  std::int64_t end;
};

/// The holder of an allocation with no operation, on a thread that makes these calls.
std::string holder_among(const std::vector<Call>& calls, std::int64_t time) {
  PlaneWriter writer;
  writer.allocate(time, 10, 1, 10, {{"tf_op", text("")}});
  for (const auto& [function, start, end] : calls) {
    writer.event("PjitFunction(" + function + ")", start, {}).duration_ps = end - start;
    writer.plane.lines.front().events.push_back(writer.plane.lines.back().events.at(0));
    writer.plane.lines.pop_back();
  }
  return allocator_of(writer).use.value().holders_at_peak.at(0).name;
}

TEST(ProfiledCalls, GiveAnAllocationToTheInnermostInAnyOrderOfEvents) {
  std::vector<Call> calls = {{"a", 1, 9}, {"b", 1, 3}, {"c", 5, 7}, {"d", 6, 6}, {"e", 11, 12}};
  std::mt19937 random(1);
  for (int round = 0; round < 4; ++round) {
    std::string holders;
    for (std::int64_t time = 0; time < 14; ++time) holders += (holder_among(calls, time) + "-")[0];
    EXPECT_EQ(holders, "-bbbacdcaa-ee-");
    std::shuffle(calls.begin(), calls.end(), random);
  }
}

TEST(ProfiledCalls, CountOnlyOnTheirOwnThread) {
  PlaneWriter writer;
  writer.event("PjitFunction(f)", 0, {}).duration_ps = 10;
  writer.allocate(5, 10, 1, 10, {{"tf_op", text("")}});
  EXPECT_THAT(allocator_of(writer).use.value().holders_at_peak, ElementsAre(Holder{"", 10}));
}

}  // namespace
}  // namespace profile_programs
