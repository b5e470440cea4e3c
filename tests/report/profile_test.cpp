#include <chrono>
#include <filesystem>

#include "runner.hpp"

namespace report_test {
namespace {

std::string profile(std::string_view name) { return support::read_file(profile_path(name)); }

TEST(ProfileReport, GivesThePeakAndWhatMakesItUp) {
  EXPECT_THAT(prose_of("profiles/profile_keras_default.xplane.pb"),
              AllOf(StartsWith("-: profile mklcpu: peak 16416768 bytes (15.7 MiB) at "),
                    HasSubstr("before the profile: 20398080 bytes"),
                    HasSubstr(" 8945664 8.5 54.5% (earlier"), HasSubstr(" 2408448 2.3 14.7% "),
                    HasSubstr("float["), Not(HasSubstr("keeps rising"))));
}

TEST(ProfileReport, SaysThatALevelKeepsRisingAndWhoKeepsTheMemory) {
  const std::string page = prose_of("profiles/profile_eager_leak.xplane.pb");
  EXPECT_THAT(page, AllOf(HasSubstr("keeps rising"), HasSubstr(" 2497024 2897152 400128 ")));
  EXPECT_THAT(page.substr(page.find("Kept from step to step")), HasSubstr(" Fill"));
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
  logs.write("a.xplane.pb", profile("keras_default"));
  logs.write("b.xplane.pb", profile("keras_no_allocator"));
  EXPECT_EQ(run({logs.path(), "--max-peak=1GiB"}).status, 3);
  EXPECT_EQ(run({logs.path(), "--max-peak=1GiB", "--allocator=mklcpu"}).status, 0);
}

}  // namespace
}  // namespace report_test
