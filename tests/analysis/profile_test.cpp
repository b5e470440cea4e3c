#include "tfmem/analysis/profile.hpp"

#include <gmock/gmock.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "analysis/plane_writer.hpp"
#include "analysis/shared.hpp"
#include "support/bytes.hpp"
#include "tfmem/binary.hpp"

namespace {

using namespace plane_writer;
using analysis_test::total_of;
using support::outcome_of;
using testing::ElementsAre;
using testing::HasSubstr;
using tfmem::Holder;
using tfmem::Sample;
using tfmem::StepLevel;

void expect_figures(const tfmem::ProfiledAllocator& allocator, const support::JsonValue& facts) {
  SCOPED_TRACE(allocator.name);
  const tfmem::MemoryUse& use = allocator.use.value();
  EXPECT_EQ(use.exact(), allocator.name != "mklcpu") << use.lower_bound_reason;
  EXPECT_EQ(std::to_string(allocator.allocations), facts["allocations"].text);
  EXPECT_EQ(std::to_string(allocator.frees), facts["frees"].text);
  EXPECT_EQ(use.peak.bytes, facts["peak_bytes"].integer());
  EXPECT_EQ(allocator.lifetime_peak_bytes, facts["highest_peak_bytes_in_use"].integer());
  EXPECT_EQ(use.reserved_bytes, facts["reserved_at_peak"].integer());
  EXPECT_EQ(use.earlier_bytes, facts["earlier_at_peak"].integer());
  EXPECT_EQ(use.bytes_at_end, facts["level_at_end"].integer());
  EXPECT_EQ(use.holders_at_peak.size(), facts["holders_at_peak"].items.size());
  std::map<std::string, std::int64_t> in_groups;
  for (const auto& group : allocator.buffers_at_peak) in_groups[group.operation] += group.bytes;
  for (const auto& [name, bytes] : use.holders_at_peak) {
    EXPECT_EQ(std::to_string(bytes), facts["holders_at_peak"][name].text) << name;
    EXPECT_EQ(bytes, in_groups[name]) << name;
  }
  EXPECT_EQ(total_of(use.holders_at_peak) + use.earlier_bytes + use.reserved_bytes, use.peak.bytes);
  EXPECT_EQ(allocator.steps.size(), facts["level_at_step_end"].items.size());
  for (const StepLevel& step : allocator.steps) {
    EXPECT_EQ(step.bytes_at_end,
              facts["level_at_step_end"][std::to_string(step.step_id)].integer());
  }
}

TEST(AnalyzeProfile, GivesTheFiguresOfEachCapturedProfile) {
  ASSERT_FALSE(support::profiles().empty());
  for (const auto& [name, path, facts] : support::profiles()) {
    SCOPED_TRACE(name);
    const tfmem::ProfileAnalysis analysis = analyze_bytes(support::read_file(path)).value();
    const auto allocators = analysis.allocators.value_or({});
    EXPECT_EQ(allocators.size(), facts["allocators"].items.size());
    for (const auto& allocator : allocators)
      expect_figures(allocator, facts["allocators"][allocator.name]);
    EXPECT_EQ(analysis.programs.size(), facts["programs"].items.size());
    for (const tfmem::ProgramMemory& program : analysis.programs) {
      const support::JsonValue& expected = facts["programs"][program.name];
      EXPECT_EQ(program.argument_bytes, expected["argument_bytes"].integer());
      EXPECT_EQ(program.output_bytes, expected["output_bytes"].integer());
      EXPECT_EQ(program.temporary_bytes, expected["temporary_bytes"].integer());
    }
  }
}

TEST(AnalyzeProfile, DescribesThePeakOfAKerasModel) {
  const tfmem::ProfileAnalysis analysis = analyze_file("profile_keras_default");
  const tfmem::ProfiledAllocator& allocator = analysis.allocators.value().at(0);
  EXPECT_EQ(allocator.process, "vm");
  EXPECT_EQ(allocator.capacity_bytes, 25'273'536'512);
  EXPECT_THAT(allocator.fragmentation, testing::Optional(testing::Gt(0)));
  EXPECT_THAT(allocator.buffers_at_peak, testing::Contains(tfmem::BufferGroup{
                                             "StatefulPartitionedCall/adam/Square", "[784,512]",
                                             "float", "output", 1, 1'851'392, 1'605'632}));
  EXPECT_EQ(allocator.use.value().timeline.at(0).time, analysis.start_time);
  EXPECT_FALSE(allocator.growth);
}

TEST(AnalyzeProfile, SaysHowToGetMemoryEvents) {
  EXPECT_THAT(outcome_of(analyze_file("profile_keras_no_allocator").allocators),
              HasSubstr("TF_CPU_ALLOCATOR_USE_BFC"));
  EXPECT_EQ(analyze_file("profile_jax_cpu").programs.at(0).name, "jit__lambda(7)");
}

TEST(AnalyzeProfile, OrdersEventsByThePicosecondSinceTheEpoch) {
  PlaneWriter writer;
  writer.free(-998, 100, 1);
  writer.plane.lines.back().timestamp_ns = 1'800'000'000'000'000'001;
  writer.allocate(1, 110, 1, 10);
  writer.plane.lines.back().timestamp_ns = 1'800'000'000'000'000'000;
  const tfmem::MemoryUse use = allocator_of(writer).use.value();
  EXPECT_THAT(use.timeline,
              ElementsAre(Sample{1'800'000'000'000'000, 110}, Sample{1'800'000'000'000'000, 100}));
  EXPECT_EQ(use.earlier_bytes, 100);
  EXPECT_TRUE(use.holders_at_end.empty());
}

TEST(AnalyzeProfile, JoinsPlanesWhateverTheirIdsAndAlternatives) {
  PlaneWriter first{.first_id = -7, .prefix = std::string(1, '\0')};
  first.allocate(1, 0, 1, 10, {{"bytes_allocated", 10.0}, {"tf_op", text("(null)")}});
  PlaneWriter second{.first_id = std::int64_t{1} << 40};
  second.allocate(
      2, 0, 2, 20,
      {{"bytes_allocated", Value(std::in_place_index<2>, 30U)}, {"fragmentation", whole(1)}});
  const auto allocators = analyze_planes({second.plane, {}, first.plane}).value().allocators;
  ASSERT_EQ(allocators.value().size(), 1U);
  EXPECT_THAT(allocators->at(0).use.value().holders_at_peak,
              ElementsAre(Holder{"op", 20}, Holder{"", 10}));
  EXPECT_EQ(allocators->at(0).fragmentation, 1.0);
  EXPECT_FALSE(allocators->at(0).capacity_bytes);
}

TEST(AnalyzeProfile, GivesEachStepOnceEvenIfItIsIdle) {
  PlaneWriter writer;
  writer.step(1, 10, 15);
  writer.step(1, 12, 20);
  writer.step(2, 30, 40);
  writer.step(0, 0, 5);
  writer.allocate(11, 150, 1, 50);
  writer.free(20, 100, 1);
  writer.allocate(25, 107, 1, 7);
  EXPECT_THAT(allocator_of(writer).steps,
              ElementsAre(StepLevel{1, 100, 150, 100}, StepLevel{2, 107, 107, 107}));
}

TEST(AnalyzeProfile, TakesTheLevelBeforeAFirstFreeForThePeakIfItIsTheHighest) {
  PlaneWriter writer;
  writer.step(1, 0, 9'000'000);
  writer.event("MemoryDeallocation", 1'000'000,
               {{"bytes_allocated", whole(100)},
                {"bytes_reserved", whole(5)},
                {"bytes_available", whole(895)},
                {"fragmentation", 0.5},
                {"allocation_bytes", whole(60)}});
  writer.allocate(2'000'000, 120, 1, 20);
  const tfmem::ProfiledAllocator allocator = allocator_of(writer);
  const tfmem::MemoryUse& use = allocator.use.value();
  EXPECT_TRUE(use.exact());
  EXPECT_EQ(use.peak, (Sample{1, 165}));
  EXPECT_EQ(use.earlier_bytes, 160);
  EXPECT_EQ(use.reserved_bytes, 5);
  EXPECT_TRUE(use.holders_at_peak.empty() && allocator.buffers_at_peak.empty());
  EXPECT_THAT(use.timeline, ElementsAre(Sample{1, 165}, Sample{1, 105}, Sample{2, 120}));
  EXPECT_THAT(allocator.steps, ElementsAre(StepLevel{1, 165, 165, 120}));
  EXPECT_EQ(allocator.capacity_bytes, 1000);
  EXPECT_FALSE(allocator.fragmentation);

  writer.allocate(3'000'000, 170, 2, 50);
  EXPECT_EQ(allocator_of(writer).use.value().peak, (Sample{3, 170}));
}

/// A profile with one step, in which one buffer comes.
std::string host_file(const std::vector<std::string>& names, std::int64_t bytes) {
  PlaneWriter device{.plane = {.name = "/device:TPU:0"}};
  device.step(bytes, 0, 1000);
  PlaneWriter threads{.plane = {.name = "/host:CPU"}};
  if (bytes != 0) threads.allocate(bytes, bytes, 1, bytes);
  return tfmem::encode(tfmem::XSpace{.planes = {device.plane, threads.plane}, .hostnames = names})
      .value();
}

/// Each allocator's process, peak and steps.
std::string hosts_in(const std::string& bytes) {
  std::string hosts;
  for (const auto& allocator : analyze_bytes(bytes).value().allocators.value()) {
    hosts += "[" + allocator.process + "] ";
    hosts += allocator.use ? std::to_string(allocator.use->peak.bytes) : "unknown";
    for (const StepLevel& step : allocator.steps) hosts += " step " + std::to_string(step.step_id);
    hosts += ";";
  }
  return hosts;
}

TEST(AnalyzeProfile, TellsJoinedHostsApart) {
  const std::string joined = host_file({"b"}, 10) + host_file({"a"}, 20);
  EXPECT_EQ(hosts_in(joined), "[b] 10 step 10;[a] 20 step 20;");
  EXPECT_EQ(analyze_bytes(joined).value().process, "");
  const std::string rewritten = tfmem::encode(tfmem::decode<tfmem::XSpace>(joined).value()).value();
  EXPECT_EQ(hosts_in(rewritten), hosts_in(joined));
  EXPECT_EQ(hosts_in(host_file({"a"}, 10) + host_file({"a"}, 20)),
            "[a] 10 step 10;[a #2] 20 step 20;");
  EXPECT_EQ(hosts_in(host_file({}, 10) + host_file({}, 20)), "[] 10 step 10;[#2] 20 step 20;");
  EXPECT_EQ(hosts_in(host_file({}, 10) + host_file({"a", "a:80"}, 20) + host_file({"b"}, 0) +
                     host_file({"c", "c:80"}, 30)),
            "[] 10 step 10;[a] 20 step 20;[b] unknown;[c] 30 step 30;");
}

TEST(AnalyzeProfile, RefusesMoreHostsThanItsSizePaysFor) {
  const std::string idle_host = support::from_hex("0a00 2200");
  const auto with_idle_hosts = [&](std::size_t count) {
    return analyze_bytes(host_file({"a"}, 10) + support::repeat(idle_host, count)).value();
  };
  EXPECT_EQ(with_idle_hosts(1000).allocators.value().size(), 1001U);
  EXPECT_THAT(with_idle_hosts(40'000).allocators.error().cause, HasSubstr("too many hosts"));
}

TEST(AnalyzeProfile, GivesJoinedProfilesTheirOwnFigures) {
  const auto file = [](const std::string& name) {
    return support::read_file(support::profile_path(name + ".xplane.pb"));
  };
  EXPECT_EQ(hosts_in(file("profile_keras_bfc") + file("profile_keras_bfc_wider")),
            "[vm] 23188736;[vm #2] 48503040;");
}

TEST(AnalyzeProfile, KeepsOneHostWholeThoughItRepeatsADeviceOrHasTwoNames) {
  auto profile = tfmem::decode<tfmem::XSpace>(host_file({"a"}, 10)).value();
  profile.planes.push_back(profile.planes[0]);
  EXPECT_EQ(hosts_in(tfmem::encode(profile).value()), "[a] 10 step 10;");
  EXPECT_EQ(hosts_in(host_file({"a", "a:80"}, 10)), "[a] 10 step 10;");
}

TEST(AnalyzeProfile, GivesALowerBoundWhereTheAllocatorSawAHigherPeak) {
  PlaneWriter writer;
  writer.allocate(1, 10, 1, 10, {{"peak_bytes_in_use", whole(50)}});
  EXPECT_TRUE(allocator_of(writer).use.value().exact());
  writer.allocate(2, 20, 2, 10, {{"peak_bytes_in_use", whole(90)}});
  EXPECT_THAT(allocator_of(writer).use.value().lower_bound_reason, HasSubstr("90 bytes"));
}

TEST(AnalyzeProfile, KeepsTheHoldersWithinThePeakWhenFreesAreLost) {
  PlaneWriter writer;
  writer.allocate(1, 10, 1, 10);
  writer.allocate(2, 20, 1, 20);
  EXPECT_THAT(allocator_of(writer).use.value().holders_at_peak, ElementsAre(Holder{"op", 20}));
  writer.allocate(3, 30, 2, 30);
  EXPECT_THAT(allocator_of(writer).use.value().holders_at_peak, ElementsAre(Holder{"", 30}));
}

TEST(AnalyzeProfile, SaysWhyAPeakIsUnknown) {
  PlaneWriter writer;
  writer.event("MemoryAllocation", 0, {{"bytes_allocated", 1e300}});
  EXPECT_THAT(outcome_of(allocator_of(writer).use), HasSubstr("bytes_allocated"));
}

TEST(AnalyzeProfile, RefusesLevelsThatWouldGrowWithTheSquareOfTheFile) {
  PlaneWriter writer;
  for (std::int64_t i = 0; i < 1100; ++i) {
    writer.step(i, 10 * i, 10 * i + 5);
    writer.allocate(0, 1, 1, 1, {{"index_on_host", whole(i)}});
  }
  EXPECT_THAT(outcome_of(analyze_planes({writer.plane}).value().allocators), HasSubstr("too many"));
}

TEST(AnalyzeProfile, GivesALowerBoundForAnAllocatorThatLeavesOutSmallBuffers) {
  const tfmem::MemoryUse use =
      analyze_file("profile_keras_default").allocators.value().at(0).use.value();
  EXPECT_EQ(use.peak.bytes, 16'416'768);
  EXPECT_THAT(use.lower_bound_reason, HasSubstr("under 256 KiB"));
}

TEST(AnalyzeProfile, TellsSubprocessesAndDevicesApart) {
  const auto peaks = [](const std::string& name) {
    return hosts_in(support::read_file(analysis_test::fault_path(name + ".xplane.pb")));
  };
  EXPECT_EQ(peaks("subprocess"), "[h] 1000;[h pid 77] 5000;");
  EXPECT_EQ(peaks("ordinal"), "[h] 1000;[h] 3000;");
  EXPECT_EQ(analyze_faulty_profile("ordinal").allocators.value().at(1).name, "1");

  PlaneWriter threads{.plane = {.name = "/host:CPU"}};
  for (const std::int64_t device : {0, 1}) {
    threads.allocate(device, 10 + device, 1, 10,
                     {{"allocator_name", text("pool")}, {"device_ordinal", whole(device)}});
  }
  PlaneWriter idle_subprocess{.plane = {.name = "/host:CPU [8]"}};
  idle_subprocess.step(1, 0, 5);
  const tfmem::XSpace profile{.planes = {idle_subprocess.plane, threads.plane}};
  EXPECT_EQ(hosts_in(tfmem::encode(profile).value()), "[device 0] 10;[device 1] 11;");
  threads.plane.name = "/host:CPU [9]";
  EXPECT_EQ(hosts_in(tfmem::encode(tfmem::XSpace{.planes = {threads.plane}}).value()),
            "[pid 9 device 0] 10;[pid 9 device 1] 11;");
}

TEST(AnalyzeProfile, GivesLowerBoundsWhereTheProfilerReportsAnError) {
  PlaneWriter writer;
  writer.allocate(1, 10, 1, 10);
  tfmem::XSpace profile{.planes = {writer.plane}, .warnings = {"slow", "slow"}};
  const auto analyze = [&] { return analyze_bytes(tfmem::encode(profile).value()).value(); };
  EXPECT_THAT(analyze().warnings, ElementsAre("slow"));
  EXPECT_TRUE(analyze().allocators.value().at(0).use.value().exact());
  profile.errors = {"lost"};
  EXPECT_THAT(analyze().errors, ElementsAre("lost"));
  EXPECT_FALSE(analyze().allocators.value().at(0).use.value().exact());
}

/// A stat that names one of the plane's own names, which is stored once however often it is used.
Value long_name(PlaneWriter& writer) {
  const std::int64_t id = writer.id_of(writer.plane.stat_metadata, std::string(4000, 'x'));
  return Value(std::in_place_index<6>, static_cast<std::uint64_t>(id));
}

TEST(AnalyzeProfile, DoesNotRepeatALongNameForEachBuffer) {
  PlaneWriter writer;
  const Value name = long_name(writer);
  for (std::int64_t i = 1; i <= 2000; ++i) {
    writer.allocate(i, 10 * i, i, 10, {{"tf_op", name}, {"shape", text(std::to_string(i))}});
  }
  const tfmem::ProfiledAllocator allocator = allocator_of(writer);
  std::int64_t bytes = 0;
  for (const tfmem::BufferGroup& group : allocator.buffers_at_peak) bytes += group.bytes;
  EXPECT_EQ(bytes, 20'000);
  EXPECT_LT(allocator.buffers_at_peak.size(), 400U);
}

TEST(AnalyzeProfile, RefusesALongNameThatThousandsOfAllocatorsWouldRepeat) {
  PlaneWriter writer;
  const Value name = long_name(writer);
  for (std::int64_t i = 0; i < 8000; ++i) {
    writer.allocate(0, 1, 1, 1, {{"tf_op", name}, {"index_on_host", whole(i)}});
  }
  EXPECT_THAT(outcome_of(analyze_planes({writer.plane}).value().allocators), HasSubstr("too many"));
}

}  // namespace
