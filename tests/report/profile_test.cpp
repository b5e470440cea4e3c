#include <chrono>
#include <filesystem>

#include "runner.hpp"

namespace report_test {
namespace {

std::string profile(std::string_view name) { return support::read_file(profile_path(name)); }

TEST(ProfileReport, GivesThePeakAndWhatMakesItUp) {
  EXPECT_THAT(prose_of("profiles/profile_keras_default.xplane.pb"),
              AllOf(StartsWith("-: profile mklcpu: peak at least 16416768 bytes (15.7 MiB) at "),
                    HasSubstr("before the profile: 20398080 bytes"),
                    HasSubstr(" 8945664 8.5 54.5% (earlier"), HasSubstr(" 2408448 2.3 14.7% "),
                    HasSubstr("float["), Not(HasSubstr("keeps rising"))));
}

TEST(ProfileReport, SaysThatALevelKeepsRisingAndWhoKeepsTheMemory) {
  const std::string page = prose_of("profiles/profile_eager_leak.xplane.pb");
  EXPECT_THAT(page, AllOf(HasSubstr("keeps rising"), HasSubstr(" 2497024 2897152 400128 ")));
  EXPECT_THAT(page.substr(page.find("Kept from step to step")), HasSubstr(" Fill"));
}

TEST(ProfileReport, SaysHowToMarkStepsWhereALevelRisesWithoutThem) {
  std::string leak = profile("eager_leak");
  EXPECT_THAT(report_on(leak), Not(HasSubstr("StepTraceAnnotation")));
  leak.replace(leak.find("step_num"), 8, "unmarked");
  EXPECT_THAT(unwrapped(report_on(leak)),
              AllOf(HasSubstr("keeps rising, from 524288 bytes (0.5 MiB) to 2897152 bytes"),
                    HasSubstr("StepTraceAnnotation")));
}

TEST(ProfileReport, ListsProgramsAndSaysHowToGetMemoryData) {
  EXPECT_THAT(prose_of("profiles/profile_jax_cpu.xplane.pb"),
              HasSubstr(" 1572864 1048576 524288 jit__lambda(7) "));
  EXPECT_THAT(prose_of("profiles/profile_keras_no_allocator.xplane.pb"),
              AllOf(HasSubstr("peak unknown"), HasSubstr("TF_CPU_ALLOCATOR_USE_BFC")));
}

TEST(ProfileReport, GivesEachOfSeveralJoinedHosts) {
  EXPECT_THAT(run({"-"}, profile("keras_bfc") + profile("keras_bfc_wider")).out,
              AllOf(HasSubstr("\n[vm] bfc_cpu_allocator_for_gpu: peak 23188736 "),
                    HasSubstr("\n[vm #2] bfc_cpu_allocator_for_gpu: peak 48503040 ")));
  const std::string one_unknown = profile("keras_bfc") + profile("keras_no_allocator");
  EXPECT_EQ(run({"-", "--max-peak=1GiB"}, one_unknown).status, 3);
}

TEST(ProfileReport, NamesAFileThatIsCut) {
  EXPECT_THAT(failure_of(run({"-"}, profile("keras_bfc").substr(0, 100'000))),
              AllOf(HasSubstr("standard input"), HasSubstr("cut short")));
}

TEST(FolderReport, ReadsEachHostOfTheRunWithTheLatestName) {
  const Folder logs;
  const std::string run_name = "plugins/profile/2027_01_02_10_00_00/";
  const std::string first = logs.write(run_name + "a.xplane.pb", profile("keras_bfc"));
  const std::string second = logs.write(run_name + "b.xplane.pb", profile("keras_bfc_wider"));
  logs.write(run_name + "._a.xplane.pb", "not a profile");
  logs.write("train/plugins/profile/2026_12_31_23_59_59/a.xplane.pb", profile("eager_leak"));
  EXPECT_THAT(
      run({logs.path()}).out,
      AllOf(StartsWith(first + ": profile\n" + second + ": profile\n"),
            HasSubstr("\n[a] bfc_cpu_allocator_for_gpu: peak 23188736 "),
            HasSubstr("\n[b] bfc_cpu_allocator_for_gpu: peak 48503040 "), Not(HasSubstr("2026"))));
}

TEST(FolderReport, GoesByTheFilesTimesWhereRunsHaveOtherNames) {
  const Folder logs;
  const std::string newer = logs.write("after/h.xplane.pb", profile("keras_bfc"));
  const std::string older = logs.write("before/h.xplane.pb", profile("eager_leak"));
  std::filesystem::last_write_time(older,
                                   std::filesystem::last_write_time(newer) - std::chrono::hours(1));
  EXPECT_THAT(run({logs.path()}).out, StartsWith(newer + ": profile\n\n"));
}

TEST(FolderReport, SaysWhatToDoWithoutAProfile) {
  const Folder logs;
  const std::string events = logs.write("train/events.out.tfevents.1", "");
  EXPECT_THAT(failure_of(run({logs.path()})), AllOf(HasSubstr("no profile"), HasSubstr(events)));
}

TEST(FolderReport, FailsOnOneBadHostAndEscapesItsName) {
  const Folder logs;
  logs.write("a.xplane.pb", profile("keras_bfc"));
  logs.write("b\x7f.xplane.pb", profile("keras_bfc").substr(0, 5000));
  EXPECT_THAT(failure_of(run({logs.path()})), HasSubstr("b\\x7f.xplane.pb: "));
}

TEST(FolderReport, FailsAGateForAHostWithNoMemoryData) {
  const Folder logs;
  const std::string only_bfc = "--allocator=bfc_cpu_allocator_for_gpu";
  logs.write("a.xplane.pb", profile("keras_bfc"));
  // A host with data may well lack the allocator.
  logs.write("b.xplane.pb", profile("keras_default"));
  EXPECT_EQ(run({logs.path(), "--max-peak=1GiB", only_bfc}).status, 0);
  logs.write("b.xplane.pb", profile("keras_no_allocator"));
  EXPECT_EQ(run({logs.path(), "--max-peak=1GiB"}).status, 3);
  EXPECT_EQ(run({logs.path(), "--max-peak=1GiB", only_bfc}).status, 3);
  const std::string joined = profile("keras_bfc") + profile("keras_no_allocator");
  EXPECT_EQ(run({"-", "--max-peak=1GiB", only_bfc}, joined).status, 3);
}

/// The number of files that are read and the gate's status, for a folder with these profiles.
std::string reading_of(const std::vector<std::string>& paths) {
  const Folder logs;
  const std::string content = profile("eager_leak");
  for (const std::string& path : paths) logs.write(path + ".xplane.pb", content);
  const Outcome outcome = run({logs.path(), "--max-peak=1GiB", "--json"});
  return std::to_string(JsonValue::parse(outcome.out)["files"].items.size()) + " read, status " +
         std::to_string(outcome.status);
}

TEST(FolderReport, JoinsHostsWhoseClocksNameTheirFolders) {
  EXPECT_EQ(reading_of({"2026_12_31_23_59_59/a", "2027_01_01_00_00_01/b"}), "2 read, status 0");
  EXPECT_EQ(reading_of({"a/2027_01_02_10_00_00/a", "b/2027_01_02_10_00_01/b"}), "2 read, status 0");
  EXPECT_EQ(reading_of({"2027_01_02_10_00_00/a", "2027_01_02_10_00_01/b", "2027_01_02_10_00_10/a",
                        "2027_01_02_10_00_11/b"}),
            "2 read, status 0");
  EXPECT_EQ(reading_of({"2027_01_01_10_00_00/a", "2027_01_02_10_00_00/b"}), "1 read, status 0");
}

TEST(FolderReport, FailsAGateWhereAFileThatItLeftMayBelongToTheRun) {
  EXPECT_EQ(reading_of({"2027_01_02_10_00_00/a", "2027_01_02_10_05_00/b"}), "1 read, status 3");
  EXPECT_EQ(reading_of({"0/2027_01_02_10_00_00/a", "1/2027_01_02_10_00_00/a"}), "1 read, status 3");
  EXPECT_EQ(reading_of({"first/a", "second/b"}), "1 read, status 3");
}

TEST(ProfileReport, ShowsTheProfilersOwnErrorsAndWarnings) {
  EXPECT_THAT(prose_of("faults/errors.xplane.pb"),
              AllOf(HasSubstr("Error: the profiler says: tracer failed to stop"),
                    HasSubstr("Warning: the profiler says: No XSpace data")));
  const std::string warning = "\x1a\x01w";
  const std::string error = "\x12\x01\x65";
  EXPECT_EQ(run({"-", "--max-peak=1GiB"}, profile("eager_leak") + warning).status, 0);
  EXPECT_EQ(run({"-", "--max-peak=1GiB"}, profile("eager_leak") + error).status, 3);
}

TEST(ProfileReport, CountsWhatCameBetweenTwoStepsAsGrowthOfTheSecond) {
  const JsonValue allocator =
      json_of({data_path("faults/leak_between_steps.xplane.pb")})["allocators"].items.at(0);
  std::int64_t growth = 0;
  for (const JsonValue& step : allocator["steps"].items) growth += step["growth_bytes"].integer();
  EXPECT_EQ(growth, 3'846'656);
  EXPECT_THAT(prose_of("faults/leak_between_steps.xplane.pb"),
              HasSubstr(" 5880832 5856256 676352 "));
}

}  // namespace
}  // namespace report_test
