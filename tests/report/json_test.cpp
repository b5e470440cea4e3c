#include "runner.hpp"

namespace report_test {
namespace {

const JsonValue& named(const JsonValue& list, std::string_view name) {
  static const JsonValue none;
  for (const JsonValue& item : list.items) {
    if (item["name"].text == name) return item;
  }
  return none;
}

void expect_allocator(const JsonValue& found, const JsonValue& facts) {
  const bool counts_everything = found["name"].text != "mklcpu";
  EXPECT_EQ(found["exact"].is_true(), counts_everything);
  EXPECT_EQ(found["reason"].is_null(), counts_everything);
  EXPECT_EQ(found["peak_bytes"].kind, JsonValue::Kind::literal);
  EXPECT_EQ(found["peak_bytes"].text, facts["peak_bytes"].text);
  EXPECT_EQ(found["earlier_bytes"].text, facts["earlier_at_peak"].text);
  EXPECT_EQ(found["lifetime_peak_bytes"].text, facts["highest_peak_bytes_in_use"].text);
  EXPECT_EQ(found["bytes_at_end"].text, facts["level_at_end"].text);
  EXPECT_EQ(found["holders"].items.size(), facts["holders_at_peak"].items.size());
  for (const JsonValue& holder : facts["holders_at_peak"].items) {
    EXPECT_EQ(named(found["holders"], holder.key)["bytes"].text, holder.text);
  }
  EXPECT_EQ(found["steps"].items.size(), facts["level_at_step_end"].items.size());
  for (const JsonValue& step : found["steps"].items) {
    EXPECT_EQ(step["bytes_at_end"].text, facts["level_at_step_end"][step["step"].text].text);
  }
}

TEST(JsonReport, HasTheFiguresOfEachProfile) {
  const auto expected = JsonValue::parse(support::read_file(data_path("profiles/expected.json")));
  for (const char* name : {"eager_leak", "jax_cpu", "keras_bfc", "keras_bfc_wider", "keras_default",
                           "keras_no_allocator"}) {
    SCOPED_TRACE(name);
    const JsonValue& facts = expected[std::string("profile_") + name + ".xplane.pb"];
    const JsonValue found = json_of({profile_path(name)});
    EXPECT_EQ(found["failures"].kind, JsonValue::Kind::array);
    EXPECT_EQ(found["allocators"].items.size(), facts["allocators"].items.size());
    for (const JsonValue& allocator : facts["allocators"].items) {
      expect_allocator(named(found["allocators"], allocator.key), allocator);
    }
    EXPECT_EQ(found["programs"].items.size(), facts["programs"].items.size());
    for (const JsonValue& program : facts["programs"].items) {
      for (const JsonValue& figure : program.items) {
        EXPECT_EQ(named(found["programs"], program.key)[figure.key].text, figure.text);
      }
    }
  }
}

TEST(JsonReport, HasAFailureForEachOperation) {
  const JsonValue failures = json_of({data_path("profiles/oom_report_keras.log")})["failures"];
  ASSERT_EQ(failures.items.size(), 2U);
  EXPECT_EQ(failures.items[1]["operation"].text, "StatefulPartitionedCall/adam/Sub_10");
  for (const JsonValue& failure : failures.items) {
    EXPECT_EQ(failure["allocator"].text, "bfc_cpu_allocator_for_gpu");
    EXPECT_EQ(failure["requested_bytes"].text, "16777216");
    EXPECT_EQ(failure["used_bytes"].text, "110189056");
    EXPECT_EQ(failure["free_bytes"].text, "24028672");
    EXPECT_EQ(failure["largest_free_chunk"].text, "10354688");
    EXPECT_EQ(failure["limit_bytes"].text, "134217728");
    EXPECT_EQ(failure["cause"].text, "fragmented");
  }
}

TEST(JsonReport, MarksALowerBoundAndLeavesOutAnUnknownPeak) {
  const JsonValue bound =
      json_of({data_path("faults/compiled_output.log")})["allocators"].items.at(0);
  EXPECT_EQ(bound["peak_bytes"].text, "16781312");
  EXPECT_EQ(bound["exact"].text, "false");
  EXPECT_NE(bound["reason"].text, "");

  const JsonValue log = json_of({support::capture_path("log_memory_lenet_bfc.log")});
  EXPECT_TRUE(named(log["allocators"], "cpu")["peak_bytes"].is_null());
  EXPECT_THAT(named(log["allocators"], "cpu")["reason"].text, HasSubstr("allocation id"));
}

TEST(JsonReport, HasNoFigureThatIsNotANumberForAFullPool) {
  const Outcome outcome = run(
      {"--json", support::capture_path("memdump_full_bfc_cpu_allocator_for_gpu.1798883369219381")});
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("\"free_bytes\": 0,"), Not(HasSubstr("fragmentation"))));
}

TEST(JsonReport, GivesAnEventFileItsHighestPeakAndAStepForEachTrace) {
  const JsonValue found = json_of({support::capture_path("events.out.tfevents.lenet")});
  const JsonValue& allocator = found["allocators"].items.at(0);
  EXPECT_EQ(std::to_string(allocator["steps"].items.size()),
            found["files"].items[0]["traces"].text);
  std::int64_t highest = 0;
  for (const JsonValue& step : allocator["steps"].items) {
    highest = std::max<std::int64_t>(highest, step["peak_bytes"].integer());
  }
  EXPECT_EQ(allocator["peak_bytes"].integer(), highest);
}

TEST(JsonReport, KeepsEveryDigitAndSurvivesNamesThatAreNotUtf8) {
  EXPECT_THAT(run({"--json", "-"}, device(9007199254740993)).out,
              HasSubstr("\"peak_bytes\": 9007199254740993,"));
  const JsonValue found =
      json_of({"-"}, "Allocator (a\xff) ran out of memory trying to allocate 256B");
  EXPECT_EQ(found["failures"].items.at(0)["allocator"].text, "a\\xff");
  EXPECT_THAT(run({"--json", "-"}, device(1, "\\033[2J")).out, HasSubstr(R"("\u001b[2J")"));
}

}  // namespace
}  // namespace report_test
