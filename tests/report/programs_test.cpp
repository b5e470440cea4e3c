#include "runner.hpp"

namespace report_test {
namespace {

std::string program_path(const std::string& name) {
  return data_path("programs/" + name + ".xplane.pb");
}

void expect_program(const JsonValue& found, const JsonValue& facts) {
  for (const JsonValue& figure : facts.items) {
    if (figure.key.ends_with("_bytes")) {
      EXPECT_EQ(found[figure.key].text, figure.text) << figure.key;
    }
  }
  EXPECT_EQ(found["temporary_peak_bytes"].is_null(), facts["temporary_peak_bytes"].is_null());
  const std::vector<JsonValue>& buffers = found["buffers"].items;
  EXPECT_EQ(std::to_string(buffers.size()),
            facts["buffer_count"].is_null() ? "0" : facts["buffer_count"].text);
  for (std::size_t i = 0; i < facts["largest_buffers"].items.size(); ++i) {
    for (const char* key : {"bytes", "shape", "operation", "instruction", "source"}) {
      EXPECT_EQ(buffers.at(i)[key].text, facts["largest_buffers"].items[i][key].text) << i << key;
    }
  }
}

TEST(ProgramReport, HasTheFiguresAndLargestBuffersOfEachProgram) {
  const auto expected = JsonValue::parse(support::read_file(data_path("programs/expected.json")));
  ASSERT_FALSE(expected.items.empty());
  for (const JsonValue& file : expected.items) {
    SCOPED_TRACE(file.key);
    const JsonValue programs = json_of({data_path("programs/" + file.key)})["programs"];
    ASSERT_EQ(programs.items.size(), file.items.size());
    for (const JsonValue& program : programs.items)
      expect_program(program, file[program["name"].text]);
  }
}

TEST(ProgramReport, LeadsWithTheLineThatMakesThePeak) {
  EXPECT_THAT(
      prose_of("programs/scan_remat.xplane.pb"),
      AllOf(
          StartsWith("-: profile Program jit_train_step(0): total 26165620 bytes"),
          HasSubstr("or operation 12615680 12.0 54.8% f32[4,4,256,256] +4 make_programs.py:18 ")));
  // The largest buffers of a loop are copies that name no line.
  EXPECT_THAT(prose_of("programs/scan.xplane.pb"),
              HasSubstr(" 97.7% f32[8,4,4,256,256] +30 make_programs.py:25 "));
}

TEST(ProgramReport, GroupsByOperationForTensorFlowAndShowsARequestBesideALargerChunk) {
  EXPECT_THAT(
      prose_of("programs/keras_jit.xplane.pb"),
      AllOf(
          HasSubstr("or operation 15745024 15.0 39.4% f32[32,62,62,16] +1 net_1/c1_1/convolution "),
          Not(HasSubstr("ops.py")), HasSubstr(" 67109888 64.0 99.9% 39946428 ")));
}

TEST(ProgramReport, ShowsDonationAndConstants) {
  EXPECT_THAT(prose_of("programs/update_donated.xplane.pb"),
              AllOf(HasSubstr("total 67108864 "), HasSubstr("donated 67108864 ")));
  EXPECT_THAT(prose_of("programs/constant.xplane.pb"), HasSubstr("constants 262144 "));
}

TEST(ProgramReport, NamesTheCalledFunctionAndSaysWhyBuffersAreUnknown) {
  EXPECT_THAT(prose_of("programs/unnamed_holders.xplane.pb"),
              AllOf(HasSubstr(" 4194304 4.0 80.0% score 1048576 1.0 20.0% embed"),
                    HasSubstr("no heap trace")));
}

TEST(ProgramReport, MarksProgramsThatDidNotRun) {
  const JsonValue programs = json_of({profile_path("jax_cpu")})["programs"];
  ASSERT_EQ(programs.items.size(), 4U);
  for (const JsonValue& program : programs.items) {
    EXPECT_EQ(program["ran"].text, program["name"].text == "jit__lambda(7)" ? "true" : "false");
  }
  EXPECT_THAT(prose_of("profiles/profile_jax_cpu.xplane.pb"), HasSubstr("(did not run)"));
}

TEST(ProgramReport, GivesADamagedProgramNoFiguresAndFailsItsGate) {
  std::string profile = support::read_file(program_path("keras_jit"));
  profile.replace(profile.find("transpose_copy_fusion.1.clone") - 8, 64, 64, '\xff');
  const JsonValue found = json_of({"-"}, profile);
  EXPECT_EQ(found["allocators"].items.at(0)["peak_bytes"].text, "67165952");
  const JsonValue& program = found["programs"].items.at(0);
  EXPECT_TRUE(program["total_bytes"].is_null());
  EXPECT_THAT(program["reason"].text, HasSubstr("damaged"));
  EXPECT_EQ(run({"-", "--program", program["name"].text, "--max-peak=1TiB"}, profile).status, 3);
}

TEST(ProgramReport, NamesTheFileToUseInPlaceOfATextDumpOrAFolder) {
  for (const char* text :
       {"HloModule jit_f, is_scheduled=true\n", "BufferAssignment:\nallocation 0: size 4\n"}) {
    EXPECT_THAT(failure_of(run({"-"}, text)), HasSubstr("--xla_dump_hlo_as_proto"));
  }
  const Folder dump;
  const std::string program = dump.write("module_1.jit_f.cpu_after_optimizations.hlo.pb", "");
  EXPECT_THAT(failure_of(run({dump.path()})), HasSubstr(program));
}

TEST(ProgramOption, HoldsTheTotalToTheByteWithOrWithoutTheId) {
  for (const char* name : {"jit_train_step", "jit_train_step(0)", "train_step"}) {
    EXPECT_EQ(run({program_path("scan"), "--program", name, "--max-peak=144654936"}).status, 0);
    EXPECT_EQ(run({program_path("scan"), "--program", name, "--max-peak=144654935"}).status, 3);
  }
  EXPECT_THAT(run({program_path("scan"), "--max-peak=1TiB"}).err,
              HasSubstr("name it with --program"));
}

TEST(ProgramOption, NarrowsTheReportAndNeverPassesOnANameThatMatchesNothing) {
  const std::string path = program_path("unnamed_holders");
  EXPECT_THAT(
      run({path, "--program=jit_embed"}).out,
      AllOf(HasSubstr("jit_embed(2)"), Not(HasSubstr("score")), Not(HasSubstr("GPU_0_bfc"))));
  EXPECT_THAT(failure_of(run({path, "--program=jit_emb"}), 2),
              HasSubstr("the file has jit_embed(2), jit_score(3)"));
  EXPECT_EQ(run({path, "--program=jit_embed(3)", "--max-peak=1TiB"}).status, 3);
  EXPECT_THAT(failure_of(run({path, "--program=jit_embed", "--allocator=a"}), 2),
              HasSubstr("not both"));
}

Outcome program_growth(const std::string& before, const std::string& now) {
  return run({now, "--baseline", before, "--program=jit_train_step", "--max-growth=0"});
}

TEST(ProgramBaseline, ShowsWhatCheckpointingSavedAndWhere) {
  const Outcome outcome = program_growth(program_path("scan"), program_path("scan_remat"));
  EXPECT_EQ(outcome.status, 0);
  EXPECT_THAT(unwrapped(outcome.out),
              AllOf(HasSubstr("-118489316 bytes (-81.9%), from 144654936 to 26165620"),
                    HasSubstr("or part -135233536 -129.0 make_programs.py:25 ")));
  EXPECT_THAT(program_growth(program_path("scan_remat"), program_path("scan")).err,
              HasSubstr("the total grew by 118489316 bytes"));
}

TEST(ProgramBaseline, MayBeASavedReportWhosePartsAddUp) {
  const Folder folder;
  const std::string saved = folder.write("saved.json", run({program_path("scan"), "--json"}).out);
  const JsonValue changes =
      json_of({program_path("scan_remat"), "--baseline", saved})["program_changes"];
  EXPECT_EQ(changes, json_of({program_path("scan_remat"), "--baseline",
                              program_path("scan")})["program_changes"]);
  std::int64_t sum = 0;
  for (const JsonValue& part : changes.items.at(0)["holders"].items) sum += part["bytes"].integer();
  EXPECT_EQ(sum, -118'489'316);
}

tfmem::ProgramMemory step_program(std::int64_t arguments, std::int64_t temporaries) {
  return {.name = "jit_step(1)",
          .argument_bytes = arguments,
          .temporary_bytes = temporaries,
          .total_bytes = arguments + temporaries};
}

/// Each program's change, or `?`.
std::string changes_between(const std::vector<tfmem::ProgramMemory>& before,
                            const std::vector<tfmem::ProgramMemory>& now) {
  tfmem::Report report{.programs = now, .is_about_programs = true};
  tfmem::compare(report, {.programs = before});
  std::string text;
  for (const tfmem::PeakChange& change : report.program_changes) {
    text += change.change_bytes ? std::to_string(*change.change_bytes) + " " : "? ";
  }
  return text;
}

TEST(ProgramBaseline, PairsProgramsOfOneNameOnlyWhereThereIsNoChoice) {
  const auto large = step_program(100, 900);
  const auto small = step_program(10, 90);
  EXPECT_EQ(changes_between({large, small}, {large, step_program(14, 500)}), "0 414 ");
  EXPECT_EQ(changes_between({large, small}, {step_program(100, 1), step_program(10, 500)}),
            "-899 410 ");
  EXPECT_EQ(changes_between({large, small}, {step_program(14, 500)}), "? ");
  EXPECT_EQ(changes_between({large, step_program(100, 1)}, {step_program(100, 1)}), "0 ");
  EXPECT_EQ(changes_between({small}, {small, small}), "0 ");
}

TEST(ProgramBaseline, SeesNoChangeInLinesThatOnlyMovedNorInTensorFlowsCounters) {
  tfmem::Report before{.programs = {step_program(0, 8)}};
  before.programs[0].name = "a_inference_step_1092__XlaMustCompile_true_.536(72)";
  before.programs[0].buffers = {{8, "f32[2]", "step/add", "add.1", "/a/train.py:3"}};
  tfmem::Report now = before;
  now.programs[0].name = "a_inference_step_977__XlaMustCompile_true_.410(3)";
  now.programs[0].buffers[0].source = "/b/train.py:4";
  tfmem::compare(now, before);
  ASSERT_EQ(now.program_changes.size(), 1U);
  EXPECT_EQ(now.program_changes[0].change_bytes, 0);
  EXPECT_THAT(now.program_changes[0].holders, testing::IsEmpty());
}

TEST(ProgramBaseline, TakesATotalOfZeroForKnown) {
  const Folder folder;
  const std::string path = data_path("programs/empty.hlo.pb");
  const std::string saved = folder.write("saved.json", run({path, "--json"}).out);
  EXPECT_EQ(run({path, "--baseline", saved, "--program=jit_noth", "--max-growth=0"}).status, 0);
}

TEST(ProgramBaseline, PairsWithoutTheIdAndNeverPassesWithoutATotal) {
  EXPECT_EQ(
      program_growth(data_path("programs/train_step.hlo.pb"), program_path("scan_remat")).status,
      0);
  EXPECT_EQ(program_growth(program_path("update"), program_path("scan")).status, 3);
  const Folder folder;
  const std::string old = folder.write(
      "old.json",
      R"json({"allocators": [], "programs": [{"name": "jit_train_step(0)", "temporary_bytes": 999999999}]})json");
  EXPECT_THAT(program_growth(old, program_path("scan")).err, HasSubstr("has no total"));
}

}  // namespace
}  // namespace report_test
