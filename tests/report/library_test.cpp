// The calls of <tfmem/report.hpp>, as a plugin makes them.

#include <sstream>

#include "runner.hpp"

namespace report_test {
namespace {

tfmem::Report report_of_text(const std::string& content) {
  std::istringstream stream(content);
  return tfmem::analyze_file(stream, "the stream").value();
}

TEST(AnalyzeFile, GivesWhatTheProgramPrints) {
  for (const char* name : {"profiles/profile_eager_leak.xplane.pb", "profiles/memdump_keras.binpb",
                           "profiles/oom_report_keras.log", "captures/events.out.tfevents.lenet"}) {
    const tfmem::Report report = tfmem::analyze_file(data_path(name)).value();
    std::ostringstream prose;
    prose << report;
    EXPECT_EQ(prose.str(), run({data_path(name)}).out) << name;
    EXPECT_EQ(tfmem::to_json(report).value(), run({data_path(name), "--json"}).out) << name;
  }
}

TEST(AnalyzeFile, HoldsTheResultsOfTheAnalysis) {
  const tfmem::Report report = report_of_text(device(100));
  ASSERT_EQ(report.allocators.size(), 1U);
  EXPECT_THAT(report.allocators[0].use.value().holders_at_peak,
              testing::ElementsAre(tfmem::Holder{"n", 100}));
}

TEST(AnalyzeFile, NamesTheFileInAnError) {
  EXPECT_EQ(tfmem::analyze_file("no/such/file").error().file, "no/such/file");
  std::istringstream empty;
  EXPECT_EQ(tfmem::analyze_file(empty, "the stream").error().file, "the stream");
}

TEST(ApplyGate, NeverPassesWithNothingToCheck) {
  tfmem::Report empty;
  EXPECT_FALSE(tfmem::apply_gate(empty, {.max_peak = 1}));
  tfmem::Report not_compared = report_of_text(device(100));
  EXPECT_FALSE(
      tfmem::apply_gate(not_compared, {.max_growth = tfmem::Allowance::parse("5%").value()}));
}

TEST(ApplyGate, JudgesAnewEachTime) {
  tfmem::Report report = report_of_text(device(100));
  EXPECT_FALSE(tfmem::apply_gate(report, {.max_peak = 1}));
  EXPECT_TRUE(tfmem::apply_gate(report, {.max_peak = 100}));
}

TEST(Narrow, FailsEveryGateAfterANameThatMatchesNothing) {
  tfmem::Report report = report_of_text(device(100));
  EXPECT_FALSE(tfmem::narrow(report, std::vector<std::string>{"cpu", "gpu"}));
  EXPECT_FALSE(tfmem::apply_gate(report, {.max_peak = 100}));
}

TEST(Narrow, MayComeBeforeOrAfterCompare) {
  const std::vector<std::string> names = {"cpu"};
  const tfmem::Report baseline = report_of_text(device(100) + device(1, "other"));
  tfmem::Report before = report_of_text(device(100) + device(9, "other"));
  tfmem::Report after = before;
  ASSERT_TRUE(tfmem::narrow(before, names));
  tfmem::compare(before, baseline);
  tfmem::compare(after, baseline);
  ASSERT_TRUE(tfmem::narrow(after, names));
  EXPECT_EQ(before.changes.size(), 1U);
  EXPECT_EQ(tfmem::to_json(before).value(), tfmem::to_json(after).value());
}

TEST(AnalyzeFile, AppliesTheLimitsToALogsRecords) {
  std::istringstream log(exact_log());
  EXPECT_TRUE(tfmem::analyze_file(log, "log"));
  log = std::istringstream(exact_log());
  EXPECT_FALSE(tfmem::analyze_file(log, "log", {.load = {.limits = {.max_bytes = 10}}}));
}

TEST(ApplyGate, ChecksTheGrowthThatCompareFound) {
  const tfmem::Gate gate{.max_growth = tfmem::Allowance::parse("5%").value()};
  for (const std::int64_t bytes : {105, 106}) {
    tfmem::Report report = report_of_text(device(bytes));
    tfmem::compare(report, report_of_text(device(100)));
    EXPECT_EQ(report.changes.at(0).change_bytes, bytes - 100);
    EXPECT_EQ(tfmem::apply_gate(report, gate), bytes == 105);
  }
}

}  // namespace
}  // namespace report_test
