#include "runner.hpp"

namespace report_test {
namespace {

int status_under(const std::string& limit, const std::string& content) {
  return run({"-", "--max-peak", limit}, content).status;
}

Outcome compared(const std::string& before, const std::string& now, const std::string& limit) {
  const Folder folder;
  return run({"-", "--baseline", folder.write("before", before), "--max-growth", limit}, now);
}

TEST(MaxPeak, IsExactToTheByteInEachUnit) {
  const std::pair<const char*, std::int64_t> sizes[] = {
      {"4096", 4096},        {"10 B", 10},         {"1.5KiB", 1536},
      {"0.1MiB", 104857},    {"2GiB", 2147483648}, {"2gib", 2147483648},
      {"1.1GB", 1100000000}, {"1TiB", 1LL << 40},  {"9007199254740993", 9007199254740993}};
  for (const auto& [size, bytes] : sizes) {
    EXPECT_EQ(status_under(size, device(bytes)), 0) << size;
    EXPECT_EQ(status_under(size, device(bytes + 1)), 3) << size;
  }
  EXPECT_EQ(status_under("99999999999999999999TiB", device(INT64_MAX)), 0);
}

TEST(MaxPeak, RefusesWhatIsNoSize) {
  for (const char* size : {"", "GiB", "-1", "2G", "1.5", "1.2.3MB", "5%", "1e9", "1,000", "."}) {
    EXPECT_THAT(failure_of(run({"-", "--max-peak", size}), 2), HasSubstr("takes a size")) << size;
  }
}

TEST(MaxPeak, StillReportsAndSaysWhatWasNotMet) {
  const Outcome outcome = run({"-", "--max-peak=100", "--json"}, device(101));
  EXPECT_EQ(outcome.status, 3);
  EXPECT_EQ(JsonValue::parse(outcome.out)["gate_met"].text, "false");
  EXPECT_THAT(outcome.err, HasSubstr("cpu: the peak of 101 bytes (<0.1 MiB) is over --max-peak"));
}

TEST(MaxPeak, NeverPassesOnWhatIsNotKnownExactly) {
  for (const char* name :
       {"faults/compiled_output.log", "faults/run_metadata_xla.binpb",
        "captures/log_memory_lenet_bfc.log", "profiles/profile_jax_cpu.xplane.pb",
        "profiles/profile_keras_no_allocator.xplane.pb", "profiles/oom_report_keras.log"}) {
    EXPECT_EQ(run({data_path(name), "--max-peak=1TiB"}).status, 3) << name;
  }
  const std::string events = read_capture("events.out.tfevents.lenet");
  EXPECT_EQ(status_under("1TiB", events), 0);
  EXPECT_EQ(status_under("1TiB", events.substr(0, events.size() - 200)), 3);
  EXPECT_EQ(status_under("1TiB", exact_log()), 0);
  EXPECT_EQ(status_under("1TiB", exact_log() + "__LOG_MEMORY__ M"), 3);
  EXPECT_EQ(status_under("1TiB", "{}"), 3);
}

TEST(AllocatorOption, NarrowsTheReportAndTheGate) {
  const std::string trace = device(10, "small") + device(1000, "large") + device(20, "other");
  const Outcome outcome =
      run({"-", "--allocator=small", "--allocator=other", "--max-peak=20"}, trace);
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("small: peak 10 "), Not(HasSubstr("large"))));
  EXPECT_EQ(run({"-", "--allocator=large", "--max-peak=20"}, trace).status, 3);
}

TEST(AllocatorOption, NeverPassesOnANameThatMatchesNothing) {
  EXPECT_THAT(failure_of(run({"-", "--allocator=gpu"}, device(1)), 2),
              HasSubstr("no allocator is named gpu; the file has cpu"));
  EXPECT_EQ(run({"-", "--allocator=cpu", "--allocator=gpu", "--max-peak=9"}, device(1)).status, 3);
}

TEST(Baseline, ShowsTheChangeAndTheHoldersThatGrewMost) {
  const std::vector<std::string> words = {profile_path("keras_bfc_wider"), "--baseline",
                                          profile_path("keras_bfc")};
  EXPECT_THAT(unwrapped(run(words).out),
              AllOf(HasSubstr(": +25314304 bytes (+109.2%), from 23188736 to 48503040"),
                    HasSubstr("+15324928 14.6 (earlier")));

  const Folder folder;
  const auto held = [](int bytes, const char* node) { return device(bytes, "cpu", "a", node); };
  const std::string before = folder.write("before", held(100, "big") + held(50, "shrinks"));
  const JsonValue change =
      json_of({"-", "--baseline", before},
              held(105, "big") + held(40, "shrinks") + held(30, "new"))["changes"]
          .items.at(0);
  EXPECT_EQ(change["change_bytes"].text, "25");
  EXPECT_EQ(change["holders"],
            JsonValue::parse(
                R"({"holders":[{"name":"new","bytes":30},{"name":"big","bytes":5}]})")["holders"]);
}

TEST(Baseline, MayBeASavedReport) {
  const Folder folder;
  const std::string narrow = profile_path("keras_bfc");
  const std::string saved = folder.write("saved.json", run({narrow, "--json"}).out);
  const std::string wider = profile_path("keras_bfc_wider");
  EXPECT_EQ(json_of({wider, "--baseline", saved})["changes"],
            json_of({wider, "--baseline", narrow})["changes"]);
  EXPECT_EQ(run({narrow, "--baseline", saved, "--max-growth=0"}).status, 0);
  EXPECT_THAT(failure_of(run({saved})), HasSubstr("only as --baseline"));
  const std::string prose = folder.write("saved.txt", run({narrow}).out);
  EXPECT_THAT(failure_of(run({narrow, "--baseline", prose})), HasSubstr("saved with --json"));
}

TEST(Baseline, DoesNotTrustASavedReportThatWasEdited) {
  const std::string start = R"({"files":[{"traces":1}],"includes_earlier":false,"allocators":[)";
  const auto status = [&](const char* allocator) {
    return compared(start + R"({"name":"cpu",)" + allocator, device(9), "0").status;
  };
  EXPECT_EQ(status(R"("exact":true,"peak_bytes":9,"earlier_bytes":0}]})"), 0);
  EXPECT_EQ(status(R"("exact":true}]})"), 3);
  EXPECT_EQ(status(R"("exact":true,"peak_bytes":-9}]})"), 3);
  EXPECT_EQ(status(R"("peak_bytes":9}]})"), 3);
  EXPECT_EQ(status(R"("exact":true,"peak_bytes":9)"), 1);
}

TEST(MaxGrowth, IsExactToTheByte) {
  const std::pair<const char*, std::int64_t> limits[] = {{"5%", 50}, {"0.7%", 7}, {"250%", 2500},
                                                         {"0", 0},   {"0%", 0},   {"1KiB", 1024}};
  for (const auto& [limit, bytes] : limits) {
    EXPECT_EQ(compared(device(1000), device(1000 + bytes), limit).status, 0) << limit;
    EXPECT_EQ(compared(device(1000), device(1001 + bytes), limit).status, 3) << limit;
  }
  EXPECT_EQ(compared(device(1000), device(1), "0").status, 0);
}

TEST(MaxGrowth, PairsProcessesByNameAndThenInOrder) {
  const std::string before = device(10, "cpu", "a") + device(1000, "cpu", "b");
  EXPECT_EQ(compared(before, device(1000, "cpu", "b") + device(10, "cpu", "c"), "0").status, 0);
  EXPECT_EQ(compared(before, device(10, "cpu", "x") + device(1000, "cpu", "y"), "0").status, 0);
  EXPECT_EQ(compared(before, device(1000, "cpu", "a") + device(10, "cpu", "b"), "0").status, 3);
}

TEST(MaxGrowth, NeverPassesOnAChangeThatIsUnknown) {
  const std::string bfc = "bfc_cpu_allocator_for_gpu";
  const std::string bound = support::read_file(data_path("faults/run_metadata_xla.binpb"));
  EXPECT_THAT(compared(bound, device(1, bfc), "5%").err, HasSubstr("baseline's peak is not exact"));
  EXPECT_EQ(compared(device(1LL << 40, bfc), bound, "5%").status, 3);
  EXPECT_EQ(compared(device(9), device(9) + device(1, "new"), "5%").status, 3);
  EXPECT_EQ(compared(device(9) + device(1, "gone"), device(9), "5%").status, 3);
  EXPECT_EQ(compared("{}", "{}", "5%").status, 3);
  EXPECT_THAT(compared(support::read_file(profile_path("keras_bfc")), device(1, bfc), "5%").err,
              HasSubstr("counts earlier memory"));
}

TEST(MaxGrowth, NeedsAReadableBaselineAndAUnit) {
  EXPECT_THAT(failure_of(run({"-", "--max-growth=5%"}), 2), HasSubstr("needs --baseline"));
  EXPECT_THAT(failure_of(compared(device(1), device(1), "5"), 2), HasSubstr("5% or 64MiB"));
  EXPECT_THAT(failure_of(compared("", device(1), "5%")), HasSubstr("before: the file is empty"));
  EXPECT_THAT(failure_of(run({"-", "--baseline=-"}), 2), HasSubstr("standard input"));
}

TEST(MaxPeak, NeverPassesAJobThatRanOutOfMemory) {
  const std::string exhausted = support::read_file(data_path("faults/exhausted.log"));
  EXPECT_EQ(status_under("1TiB", exhausted), 3);
  EXPECT_EQ(run({"-", "--max-peak=1TiB", "--allocator=GPU_0_bfc"}, exhausted).status, 3);
  EXPECT_EQ(status_under("1TiB", exact_log() + "RESOURCE_EXHAUSTED: quota exceeded\n"), 0);
  EXPECT_THAT(run({data_path("profiles/memdump_keras.binpb"), "--max-peak=1TiB"}).err,
              HasSubstr("a dump is written when a request fails"));
}

TEST(MaxPeak, SeesWhatALogHasAfterAPrintedTrace) {
  const std::string failures = support::read_file(data_path("profiles/oom_report_keras.log"));
  const std::string far = "dev_stats {\n}\n" + std::string(2 << 20, '\n') + failures;
  for (const std::string& log : {read_capture("run_metadata_tf1_5_lenet.pbtxt") + failures,
                                 read_capture("run_metadata_tf1_5_lenet.json") + "\n" + failures,
                                 device(1) + far, device(1) + "} unbalanced\n" + failures}) {
    EXPECT_EQ(status_under("1TiB", log), 3);
    EXPECT_EQ(json_of({"-"}, log)["failures"].items.size(), 2U);
  }
  EXPECT_THAT(run({"-", "--max-peak=1TiB"}, device(1) + exact_log()).err,
              HasSubstr("leave out its 4 memory log records"));
}

}  // namespace
}  // namespace report_test
