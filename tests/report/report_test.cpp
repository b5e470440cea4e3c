#include "runner.hpp"

namespace report_test {
namespace {

void expect_peaks(const std::string& page, const support::JsonValue& facts) {
  for (const support::JsonValue& allocator : facts["allocation_records"].items) {
    EXPECT_THAT(page,
                HasSubstr(allocator.key + ": peak " + allocator["peak_bytes"].text + " bytes"));
  }
}

TEST(Report, GivesNoPeakForTheJsonOfAnUntracedRun) {
  EXPECT_THAT(report_on("{}\n"), HasSubstr("peak unknown"));
}

TEST(Report, GivesNoPeakOfZeroForAPoolInUse) {
  EXPECT_THAT(report_on(R"({"allocatorName":"a","chunk":[{"size":256,"inUse":true}],"stats":{}})"),
              HasSubstr("a: peak unknown"));
}

TEST(Report, TakesAStatedLogThatBeginsWithAPrintedMessage) {
  const std::string log = "step_stats {\n}\n" + read_capture("log_memory_lenet_bfc.log");
  EXPECT_THAT(run({"--as", "memory_log", "-"}, log).out, HasSubstr("1125 records read"));
}

TEST(Report, SaysHowLongACutFileIs) {
  EXPECT_THAT(failure_of(run({"-"}, read_capture("run_metadata_small.binpb").substr(0, 5000))),
              HasSubstr("cut short: the file has 5000 bytes"));
}

TEST(Report, PrintsTheExactPeaksOfEachCapture) {
  for (const char* format : {"binary", "json", "text", "tfrecord"}) {
    for (const auto& [name, path, facts] : support::captures(format)) {
      SCOPED_TRACE(name);
      const std::string page = report_on(support::read_file(path));
      expect_peaks(page, facts);
      for (const support::JsonValue& trace : facts["run_metadata"].items) expect_peaks(page, trace);
      if (facts["stats"].is_null()) continue;
      EXPECT_THAT(page, HasSubstr(": peak " + facts["stats"]["peak_bytes_in_use"].text + " bytes"));
      EXPECT_THAT(page, HasSubstr(" " + facts["stats"]["num_allocs"].text + "\n"));
    }
  }
}

TEST(Report, CountsTheRecordsOfEachLog) {
  for (const auto& [name, path, facts] : support::captures("log")) {
    std::int64_t records = 0;
    for (const support::JsonValue& type : facts["log_memory_types"].items)
      records += type.integer();
    if (records == 0) {
      EXPECT_THAT(run({path}).out, HasSubstr(" ran out of memory because "));
    } else {
      EXPECT_THAT(report_on(support::read_file(path)),
                  AllOf(HasSubstr("\n" + std::to_string(records) + " records read\n"),
                        HasSubstr("\ncpu: peak unknown: ")));
    }
  }
}

TEST(Report, DrawsMemoryOverTimeAndListsItsHolders) {
  EXPECT_EQ(report_on(R"(dev_stats {
      node_stats { node_name: "weights" memory { allocator_name: "cpu" total_bytes: 1048576
        allocation_records { alloc_micros: 1000 alloc_bytes: 1048576 } } }
      node_stats { node_name: "conv" memory { allocator_name: "cpu" total_bytes: 2097152
        allocation_records { alloc_micros: 2000 alloc_bytes: 2097152 }
        allocation_records { alloc_micros: 3000 alloc_bytes: -2097152 } }
        memory_stats { temp_memory_size: 2097152 } } })"),
            R"(-: StepStats (text)

cpu: peak 3145728 bytes (3.0 MiB) at 1.000 ms
  Still held at the end: 1048576 bytes (1.0 MiB)

  3.0 MiB |                               #################################
          |                               #################################
          |                               #################################
          |                               #################################
          |################################################################
          |################################################################
        0 +----------------------------------------------------------------
           0.000 ms                                                2.000 ms

  Held at the peak
      bytes  MiB  share  operation
    2097152  2.0  66.7%  conv
    1048576  1.0  33.3%  weights

Operations that use most memory, in bytes
    allocated  MiB  output  temporary  persistent  operation
      2097152  2.0       0    2097152           0  conv
      1048576  1.0       0          0           0  weights
)");
}

TEST(Report, MapsAPoolInOrderOfAddress) {
  EXPECT_THAT(report_on("allocator_name: 'a' chunk { address: 9 size: 1002 in_use: true } "
                        "chunk { address: 1 size: 9 in_use: true } chunk { address: 5 size: 13 }"),
              AllOf(HasSubstr("\n    ##-..-####"), HasSubstr("a: peak unknown")));
}

TEST(Report, TakesAnUnknownPeakForAnAnswer) {
  const std::string events = read_capture("events.out.tfevents.mlp.v2");
  const std::size_t first_record = 16 + static_cast<unsigned char>(events[0]);
  for (const std::string& content : std::vector<std::string>{
           "partition_graphs {}", "dev_stats { node_stats { node_name: 'a' } }",
           "dev_stats { node_stats { memory { allocator_name: 'cpu' total_bytes: 8 } } }",
           "__LOG_MEMORY__ MemoryLogStep { }", events.substr(0, first_record)}) {
    EXPECT_THAT(report_on(content), AllOf(HasSubstr("peak unknown: "), Not(HasSubstr("peak 0"))));
  }
}

TEST(Report, WarnsOfACutLastRecordAndReportsTheRest) {
  const std::string events = read_capture("events.out.tfevents.lenet");
  const Outcome cut_events = run({"-"}, events.substr(0, events.size() - 200));
  EXPECT_EQ(cut_events.status, 0);
  EXPECT_THAT(cut_events.out, AllOf(HasSubstr("step001"), HasSubstr("1 damaged record")));
  EXPECT_THAT(cut_events.err, HasSubstr("cut short"));

  const Outcome cut_log = run({"-"}, exact_log() + "__LOG_MEMORY__ M");
  EXPECT_EQ(cut_log.status, 0);
  EXPECT_THAT(cut_log.out, HasSubstr("peak at least 3000 bytes"));
  EXPECT_THAT(cut_log.err, HasSubstr("cut short at line 5"));
}

TEST(Report, GivesNoPeakWhereADamagedRecordBeforeItMayBeAFree) {
  const std::string log = "__LOG_MEMORY__ M\n" + exact_log();
  EXPECT_THAT(unwrapped(report_on(log)),
              HasSubstr("peak unknown: the rest of the log gives 3000 bytes"));
  EXPECT_THAT(run({"-", "--json"}, log).out,
              AllOf(HasSubstr(R"("holders": [])"), Not(HasSubstr("bytes_at_end"))));
}

TEST(Report, SaysAtLeastInTheHeadlineAndNamesTheOperations) {
  EXPECT_THAT(prose_of("faults/compiled_output.log"),
              AllOf(HasSubstr(": peak at least 16781312 bytes"), HasSubstr("without a record")));
  EXPECT_THAT(prose_of("faults/run_metadata_xla.binpb"), HasSubstr(": peak at least 335"));
}

TEST(Report, NamesProcessesOnlyWhereThereAreSeveral) {
  EXPECT_THAT(
      prose_of("faults/run_metadata_two_tasks.binpb"),
      AllOf(HasSubstr("task:0] cpu: peak 5242880 "), HasSubstr("task:1] cpu: peak 12582912 ")));
  EXPECT_THAT(report_on(device(5)), HasSubstr("\ncpu: peak 5 bytes"));
}

TEST(Report, ShowsAnIdleAllocatorAndOneTimeZero) {
  EXPECT_THAT(prose_of("faults/idle_allocator.pbtxt"),
              AllOf(HasSubstr("gpu_host_bfc: peak 0 bytes"), HasSubstr(" at 8.000 ms")));
}

TEST(Report, ShowsTheFirstAndLastStepsOfALongLog) {
  std::string log;
  for (int step = 101; step <= 130; ++step) {
    const std::string id = std::to_string(step);
    log.append("__LOG_MEMORY__ MemoryLogStep { step_id: ").append(id).append(" }\n");
    log.append("__LOG_MEMORY__ MemoryLogRawAllocation { num_bytes: 1000 }\n");
  }
  EXPECT_THAT(report_on(log),
              AllOf(HasSubstr(" 105 "), Not(HasSubstr(" 115 ")), HasSubstr(" 130 ")));
}

TEST(Report, EscapesControlCharactersAndShortensLongNames) {
  const std::string page =
      report_on(R"(dev_stats { node_stats { node_name: "\033[2J\n\302\233\342\200\256\303\251)" +
                std::string(300, 'x') + R"(end" memory { allocator_name: "\r\177" total_bytes: 1
         allocation_records { alloc_bytes: 1 } } } })");
  EXPECT_THAT(page, AllOf(HasSubstr(R"(\x1b[2J\x0a\xc2\x9b)"), HasSubstr("...xxx"),
                          HasSubstr("xend\n"), HasSubstr(R"(\x0d\x7f: peak 1 bytes)")));
  EXPECT_EQ(report::escaped("\xe2\x80\xac\xc3\xa9"), "\\xe2\\x80\\xac\xc3\xa9");
  EXPECT_EQ(report::escaped("\x9b\xc0\x80\xed\xa0\x80\xc3"), R"(\x9b\xc0\x80\xed\xa0\x80\xc3)");
  EXPECT_THAT(failure_of(run({"no\nsuch\x1b"})), HasSubstr(R"(no\x0asuch\x1b: cannot be opened)"));
}

TEST(Report, KeepsARowWithALongNameOnOneLine) {
  EXPECT_THAT(report_on(device(1234, "cpu", "a", "first/" + std::string(80, 'x') + "/last")),
              testing::ContainsRegex("\n +1234 +<0.1 +100.0% +first/x+\\.+x+/last\n"));
}

TEST(Report, PrintsItsVersion) {
  const Outcome outcome = run({"--version"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(outcome.out,
              StartsWith("memory_report (tfmem) " + std::to_string(TFMEM_VERSION_MAJOR) + "."));
}

TEST(Report, CopesWithExtremeNumbers) {
  EXPECT_THAT(report_on(R"(dev_stats { node_stats { memory {
      allocation_records { alloc_micros: -9223372036854775808 alloc_bytes: 9223372036854775807 }
      allocation_records { alloc_micros: 9223372036854775807 alloc_bytes: -9223372036854775807 }
    } } })"),
              HasSubstr("peak 9223372036854775807 bytes"));
  EXPECT_THAT(report_on("allocator_name: 'a' chunk { size: 9223372036854775807 }"),
              HasSubstr("\n    ...."));
}

TEST(Report, PrintsNoControlCharacterForADamagedFileOfAnyKind) {
  std::mt19937 random(1);
  for (const char* name : {"profiles/profile_eager_leak.xplane.pb", "profiles/memdump_keras.binpb",
                           "faults/run_metadata_two_tasks.binpb", "faults/two_ranks.log"}) {
    const std::string original = support::read_file(data_path(name));
    int reports = 0;
    for (int round = 0; round < 60; ++round) {
      std::string content = original;
      content[random() % content.size()] = static_cast<char>(random());
      const Outcome prose = run({"-"}, content);
      EXPECT_EQ(run({"-", "--json"}, content).status, prose.status) << name << ' ' << round;
      reports += prose.status == 0 ? 1 : 0;
      const std::string printed = unwrapped(prose.out + prose.err);
      EXPECT_EQ(report::escaped(printed), printed);
    }
    EXPECT_GT(reports, 0) << name;
  }
}

TEST(Report, FailsWithOneLine) {
  EXPECT_THAT(failure_of(run({"-"})), HasSubstr("standard input: the file is empty"));
  EXPECT_THAT(failure_of(run({"-"}, "ran out of memory")),
              AllOf(HasSubstr("another kind"), HasSubstr("no __LOG_MEMORY__ records")));
  EXPECT_THAT(failure_of(run({"-"}, "grep __LOG_MEMORY__ log")), HasSubstr("not a memory log"));
  EXPECT_THAT(failure_of(run({"-"}, read_capture("run_metadata_small.binpb").substr(0, 5000))),
              HasSubstr("cut short"));
  EXPECT_THAT(failure_of(run({"-"}, read_capture("events.out.tfevents.lenet").substr(0, 20))),
              HasSubstr("cut short"));
}

TEST(Report, TakesAStatedKindInEachSpelling) {
  const std::string path = support::capture_path("step_stats_lenet_onednn.binpb");
  EXPECT_EQ(run({"--as", "step_stats", path}).status, 0);
  EXPECT_EQ(run({"--as=StepStats", "--format", "binary", "--", path}).status, 0);
  EXPECT_THAT(failure_of(run({path, "--as", "memory-dump"})),
              HasSubstr("a StepStats, not a MemoryDump"));
}

TEST(Report, TakesOutOfMemoryReportAsAnUnlistedNameForALog) {
  const std::string log = read_capture("log_memory_lenet_bfc.log");
  for (const char* const name : {"out_of_memory_report", "OutOfMemoryReport"}) {
    EXPECT_THAT(run({"--as", name, "-"}, log).out, HasSubstr("1125 records read"));
  }
  EXPECT_THAT(run({"--help"}).out, Not(HasSubstr("out_of_memory_report")));
  EXPECT_THAT(failure_of(run({"a", "--as", "log"}), 2), Not(HasSubstr("out_of_memory_report")));
}

TEST(Report, ExplainsItsArguments) {
  EXPECT_THAT(run({"--help"}).out, StartsWith("Usage: memory_report"));
  EXPECT_THAT(failure_of(run({}), 2), HasSubstr("--help"));
  EXPECT_THAT(failure_of(run({"a", "b"}), 2), HasSubstr("FILE"));
  EXPECT_THAT(failure_of(run({"--sa", "a"}), 2), HasSubstr("no option --sa"));
  EXPECT_THAT(failure_of(run({"a", "--as"}), 2), HasSubstr("one of run_metadata, step_stats"));
}

TEST(Report, ShowsProgressOnlyForALongReadOnATerminal) {
  const std::string record = "__LOG_MEMORY__ MemoryLogStep { }";
  const std::string long_log = std::string(17 << 20, ' ') + record;
  EXPECT_THAT(run({"-"}, long_log, true).err, StartsWith("\rRead 16 MiB\r "));
  EXPECT_EQ(run({"-"}, long_log, false).err, "");
  EXPECT_EQ(run({"-"}, record, true).err, "");
}

TEST(Report, ChecksADumpsPeakAgainstItsOtherFigures) {
  const auto dump = [](const std::string& name, const std::string& stats) {
    return report_on("allocator_name: '" + name + "' chunk { size: 512 in_use: true } stats { " +
                     stats + " }");
  };
  EXPECT_THAT(dump("a", "peak_bytes_in_use: 512"), HasSubstr("a: peak 512 "));
  EXPECT_THAT(dump("a", "peak_bytes_in_use: 256"), HasSubstr("a: peak unknown"));
  EXPECT_THAT(dump("mklcpu", "peak_bytes_in_use: 512"), HasSubstr("peak at least 512 "));
}

}  // namespace
}  // namespace report_test
