#include <gmock/gmock.h>

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <utility>

#include "files/event_writer.hpp"
#include "support/data.hpp"
#include "support/results.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/files.hpp"

namespace {

using support::code_of;
using support::outcome_of;
using support::read_capture;
using testing::HasSubstr;
using testing::StartsWith;
using tfmem::FileKind;
using namespace std::string_literals;

tfmem::Result<tfmem::StepStats> load_trace(const std::string& bytes,
                                           const tfmem::LoadOptions& options = {}) {
  std::istringstream stream(bytes);
  return tfmem::load_step_stats(stream, options);
}

tfmem::Result<tfmem::MemoryDump> load_dump(const std::string& bytes,
                                           const tfmem::LoadOptions& options = {}) {
  std::istringstream stream(bytes);
  return tfmem::load_memory_dump(stream, options);
}

/// Such as `StepStats, JSON`, or the error.
std::string type_of(const std::string& bytes) {
  std::istringstream stream(bytes);
  tfmem::InputFile file(stream);
  const auto type = tfmem::identify(file);
  if (!type) return type.error().message();
  return std::string(name_of(type->kind)).append(", ").append(name_of(type->format));
}

/// One length-delimited field.
std::string part(std::uint32_t number, const std::string& payload) {
  tfmem::UnknownFields fields;
  fields.add_bytes(number, payload).value();
  return std::string(fields.bytes());
}

std::string graph_def() {
  const std::string attribute = part(5, part(1, "dtype") + part(2, "\x30\x01"));
  return part(1, part(1, "x") + part(2, "Placeholder") + attribute) +
         part(1, part(1, "y") + part(2, "Relu") + part(3, "x") + attribute) + part(4, "\x08\x1b");
}

const char* const tiny_dump = "memdump_tiny_bfc_cpu_allocator_for_gpu.1798883482672293";

TEST(Load, ReadsEachCapturedMessageAndRefusesItAsTheOtherKind) {
  for (const char* format : {"binary", "json", "text"}) {
    const auto captures = support::captures(format);
    ASSERT_FALSE(captures.empty());
    for (const auto& [name, path, facts] : captures) {
      SCOPED_TRACE(name);
      const std::string kind = facts["message_type"].text.substr("tensorflow."s.size());
      EXPECT_EQ(type_of(support::read_file(path)),
                kind + ", " + (format == "json"s ? "JSON" : format));
      const auto trace = tfmem::load_step_stats(path);
      const auto dump = tfmem::load_memory_dump(path);
      if (kind == "MemoryDump") {
        EXPECT_EQ(std::to_string(dump.value().chunk.size()), facts["chunks"].text);
        EXPECT_EQ(outcome_of(trace),
                  path + ": another kind of file: a MemoryDump, not a RunMetadata or StepStats");
      } else {
        EXPECT_EQ(trace.value().dev_stats.size(), facts["devices"].items.size());
        EXPECT_THAT(outcome_of(dump), HasSubstr("another kind of file: a " + kind));
      }
    }
  }
}

TEST(Load, GivesTheSameTraceFromEachFormat) {
  for (const std::string name : {"run_metadata_lenet_graphs", "run_metadata_tf1_5_lenet"}) {
    const tfmem::StepStats binary = load_trace(read_capture(name + ".binpb")).value();
    EXPECT_TRUE(load_trace(read_capture(name + ".json")) == binary);
    EXPECT_TRUE(load_trace(read_capture(name + ".pbtxt")) == binary);
  }
}

TEST(Load, NamesTheFileAndTheCause) {
  EXPECT_THAT(outcome_of(tfmem::load_step_stats("absent.pb")),
              StartsWith("absent.pb: cannot be opened: "));
  EXPECT_EQ(outcome_of(tfmem::load_memory_dump(".")), ".: a directory, not a file");
  EXPECT_EQ(outcome_of(load_trace("")), "the file is empty");
  EXPECT_THAT(outcome_of(load_trace("\x1f\x8b\x08\x00"s)), HasSubstr("gzip"));
  EXPECT_THAT(outcome_of(load_trace("\xff\xfe{\0"s)), HasSubstr("UTF-16"));
}

TEST(Load, SaysThatACutTraceIsCut) {
  for (const char* name : {"run_metadata_small.binpb", "step_stats_lenet_onednn.binpb",
                           "run_metadata_tf1_5_lenet.json", "run_metadata_tf1_5_lenet.pbtxt"}) {
    const std::string whole = read_capture(name);
    for (std::size_t size = 20; size < whole.size() - 2; size += size < 1500 ? 1 : size / 4) {
      const auto trace = load_trace(whole.substr(0, size));
      ASSERT_EQ(code_of(trace), tfmem::ErrorCode::truncated) << name << size << outcome_of(trace);
    }
  }
}

TEST(Load, DoesNotCallOtherDamageACut) {
  for (const char* text : {R"({"devStats": []} x)", "dev_stats { device: 5 }"}) {
    EXPECT_THAT(outcome_of(load_trace(text)), HasSubstr("expected"));
  }
}

TEST(Load, SaysThatADumpIsCutEvenBetweenFields) {
  const std::string whole = read_capture(tiny_dump);
  const std::size_t stats_size = 13;
  for (std::size_t size = 3; size < whole.size(); ++size) {
    if (size == whole.size() - stats_size) continue;
    EXPECT_THAT(outcome_of(load_dump(whole.substr(0, size))), HasSubstr("cut short")) << size;
  }
  EXPECT_FALSE(load_dump(whole.substr(0, whole.size() - stats_size)).value().stats);
}

TEST(Load, RefusesADumpWithFewerChunksThanItsBinsCount) {
  tfmem::MemoryDump dump = load_dump(read_capture(tiny_dump)).value();
  dump.chunk.pop_back();
  EXPECT_THAT(outcome_of(load_dump(tfmem::to_text(dump))), HasSubstr("that its bins count"));
}

TEST(Load, ReadsAMessageAmongOtherLines) {
  const std::pair<const char*, const char*> surroundings[] = {
      {"Out[7]: ", ""},
      {"In [7]: metadata\nOut[7]:\n", "\nIn [8]: \n"},
      {"Here's mine:\n\n```json\n", "\n```\n\nThanks!"},
      {"2026-11-03 10:00:00.1: I a.cc:3] Loaded {'a': 1}\nINFO:root:", "\nDone in {3} s.\n"},
      {"", "\n```"}};
  for (const auto& [before, after] : surroundings) {
    for (const char* format : {".json", ".pbtxt"}) {
      SCOPED_TRACE(before + std::string(format));
      const std::string dump = read_capture("memdump_tiny"s + format);
      const auto loaded = load_dump(before + dump + after);
      EXPECT_TRUE(loaded == load_dump(dump).value()) << outcome_of(loaded);
      const std::string trace = read_capture("run_metadata_tf1_5_lenet"s + format);
      EXPECT_TRUE(load_trace(before + trace + after) == load_trace(trace).value());
    }
  }
}

TEST(Load, DoesNotTakeAPartOfAMessageForOtherLines) {
  for (const char* text :
       {"  }\n}\ndev_stats {\n}\n", "dev_stats {\n}\n...\ndev_stats {\n}\n",
        "dev_stats {\n}\n...\n  }\n}\n", "{\"devStats\": [\n]}\n{\"devStats\": []}"}) {
    EXPECT_FALSE(load_trace(text)) << text;
  }
  EXPECT_THAT(outcome_of(load_trace("```\n\ndev_stats { device: 5 }")), HasSubstr("at line 3"));
  EXPECT_THAT(outcome_of(load_trace("a-1 | dev_stats {\na-1 | }\n")), HasSubstr("prefix"));
}

TEST(Load, RefusesALargeRegularFileUnread) {
  tfmem::InputFile file(support::capture_path("run_metadata_resnet.binpb"));
  file.on_progress([](std::uint64_t) { ADD_FAILURE(); });
  EXPECT_EQ(code_of(tfmem::load_step_stats(std::move(file), {.limits = {.max_bytes = 1000}})),
            tfmem::ErrorCode::size_limit);
}

TEST(Load, PassesFieldsOfANewerTensorFlow) {
  const std::string newer = part(99, "newer");
  EXPECT_EQ(outcome_of(load_trace(newer + read_capture("run_metadata_small.binpb") + newer)), "ok");
  EXPECT_EQ(outcome_of(load_dump(newer + read_capture(tiny_dump) + newer)), "ok");
  for (const char* text :
       {R"({"newer": {"a": ["}"]}, "b": 1, "devStats": [{"device": "d", "c": null}]})",
        "# A comment.\nnewer { a: '}' } b: 1 dev_stats { device: 'd' c: C }"}) {
    EXPECT_EQ(load_trace(text).value().dev_stats.at(0).device, "d");
  }
}

TEST(Load, GivesAnEmptyTraceForGraphsAlone) {
  for (const std::string& bytes :
       {part(3, graph_def()), part(4, part(2, graph_def())), part(1, "") + part(3, graph_def()),
        "partition_graphs { node { name: 'x' } }"s, R"({"functionGraphs": [{}]})"s}) {
    EXPECT_TRUE(load_trace(bytes).value().dev_stats.empty());
  }
}

TEST(Load, RefusesOtherFilesEvenIfTheirKindIsStated) {
  const std::string meta_graph = part(1, part(5, "2.19.1")) + part(2, graph_def());
  const std::string example = part(1, part(1, part(1, "key") + part(2, part(1, part(1, "abc")))));
  for (const std::string& bytes :
       {graph_def(), meta_graph, "\x08\x01" + part(2, meta_graph), example,
        event_writer::record(example), "\x89PNG\r\n\x1a\n\0\0\0\rIHDR"s, std::string(100, '\0'),
        "\nOnce upon a time\n"s, std::string(50, '\n'), "node { name: 'x' op: 'Const' }"s,
        R"({"traceEvents": [{"stepStats": {}}]})"s, "step_stats: the trace of a step"s}) {
    SCOPED_TRACE(testing::PrintToString(bytes));
    EXPECT_THAT(outcome_of(load_trace(bytes)), StartsWith("another kind of file"));
    EXPECT_THAT(outcome_of(load_dump(bytes)), StartsWith("another kind of file"));
    EXPECT_FALSE(load_trace(bytes, {.kind = FileKind::run_metadata}));
    EXPECT_FALSE(load_dump(bytes, {.kind = FileKind::memory_dump}));
  }
}

TEST(Load, RefusesNoise) {
  std::mt19937 random(2);
  for (int i = 0; i < 500; ++i) {
    std::string noise = "\n";
    while (noise.size() < 300) noise += static_cast<char>(random());
    EXPECT_FALSE(load_trace(noise) || load_dump(noise)) << i;
  }
}

TEST(Load, FollowsAStatedKindAndFormat) {
  EXPECT_EQ(load_dump("chunk { size: 256 }", {.kind = FileKind::memory_dump}).value().chunk.size(),
            1U);
  EXPECT_EQ(load_trace("\n\0"s).value().dev_stats.size(), 0U);
  EXPECT_EQ(load_trace("\n\0"s, {.kind = FileKind::step_stats}).value().dev_stats.size(), 1U);
  EXPECT_EQ(code_of(load_trace("dev_stats {}", {.format = tfmem::FileFormat::json})),
            tfmem::ErrorCode::syntax);
  EXPECT_EQ(outcome_of(load_trace("dev_stats {}", {.kind = FileKind::run_metadata})),
            "another kind of file: a StepStats, not a RunMetadata");
}

TEST(Load, KeepsToTheLimitsInEachFormat) {
  for (const char* name : {tiny_dump, "memdump_tiny.json", "memdump_tiny.pbtxt"}) {
    const std::string bytes = read_capture(name);
    const auto code = [&](tfmem::Limits limits) {
      return code_of(load_dump(bytes, {.limits = limits}));
    };
    EXPECT_EQ(code({.max_bytes = bytes.size()}), std::nullopt);
    EXPECT_EQ(code({.max_bytes = tfmem::unlimited}), std::nullopt);
    EXPECT_EQ(code({.max_bytes = bytes.size() - 1}), tfmem::ErrorCode::size_limit);
    EXPECT_EQ(code({.max_depth = 0}), tfmem::ErrorCode::depth_limit);
    EXPECT_EQ(code({.max_memory = 100}), tfmem::ErrorCode::memory_limit);
  }
}

TEST(LoadProfile, GivesAViewThatSurvivesAMove) {
  for (const support::Capture& capture : support::profiles()) {
    const std::string bytes = support::read_file(capture.path);
    std::istringstream stream(bytes);
    const tfmem::LoadedProfile from_path = tfmem::load_profile(capture.path).value();
    EXPECT_TRUE(from_path.bytes() == bytes);
    const tfmem::LoadedProfile from_stream = tfmem::load_profile(stream).value();
    EXPECT_TRUE(from_stream.view().to_message() == tfmem::decode<tfmem::XSpace>(bytes).value());
  }
}

TEST(LoadProfile, SaysThatAFileIsCutOrOfAnotherKind) {
  const std::string whole =
      support::read_file(support::profile_path("profile_eager_leak.xplane.pb"));
  for (std::size_t size = 20; size < whole.size() / 2; size += size / 8) {
    std::istringstream stream(whole.substr(0, size));
    EXPECT_THAT(outcome_of(tfmem::load_profile(stream)), HasSubstr("cut short")) << size;
  }
  EXPECT_THAT(outcome_of(tfmem::load_profile(support::capture_path(tiny_dump))),
              HasSubstr("a MemoryDump, not a profile"));
}

// Among these sizes are those whose length bytes read as a space, a brace or a quote.
TEST(Identify, TellsBinaryMessagesApartAtAnySize) {
  for (std::size_t size = 1; size < 300; ++size) {
    const std::string name(size, 'n');
    for (const tfmem::DeviceStepStats& device :
         {tfmem::DeviceStepStats{.device = "/" + name + ":0"},
          {.node_stats = {{.node_name = name, .all_start_micros = 1}}}}) {
      const std::string trace = tfmem::encode(tfmem::StepStats{.dev_stats = {device}}).value();
      EXPECT_EQ(type_of(trace), "StepStats, binary") << size;
      EXPECT_EQ(type_of(part(1, trace)), "RunMetadata, binary") << size;
    }
    EXPECT_EQ(type_of(part(1, name) + part(5, "\x08\x01")), "MemoryDump, binary") << size;
  }
}

TEST(Identify, AllowsControlCharactersInNames) {
  const std::string name = "\x1b[2J\n\a";
  EXPECT_EQ(type_of(part(1, part(1, name) + part(2, part(1, name)))), "StepStats, binary");
  EXPECT_EQ(type_of(part(1, name) + part(5, "\x08\x01")), "MemoryDump, binary");
}

TEST(Identify, KnowsProfilesAndReports) {
  for (const support::Capture& profile : support::profiles()) {
    EXPECT_EQ(type_of(support::read_file(profile.path)), "profile, binary") << profile.name;
  }
  for (const std::string& log : {support::read_file(support::profile_path("oom_report_keras.log")),
                                 "Limit: 9\nInUse: 1\nMaxInUse: 2\n"s}) {
    EXPECT_EQ(type_of(log), "out-of-memory report, text");
  }
}

TEST(Identify, NamesTheFilesThatAreMistakenForItsOwn) {
  const std::string sample_type = part(1, "\x08\x01\x10\x02");
  EXPECT_THAT(type_of(sample_type + sample_type + part(6, "bytes")), HasSubstr("pprof"));
  EXPECT_THAT(type_of("{\n \"traceEvents\": [\n"), HasSubstr("Chrome timeline"));
  EXPECT_THAT(type_of(R"([{"name": "a", "ph": "X"}])"), HasSubstr("Chrome timeline"));
  EXPECT_THAT(type_of(R"({"cells": [], "nbformat": 4})"), HasSubstr("notebook"));
  EXPECT_THAT(type_of(R"(Out[7]: '{\n  "devStats": []\n}')"), HasSubstr("quoted string"));
  EXPECT_THAT(type_of("PK\x03\x04"), HasSubstr("zip"));
  EXPECT_THAT(type_of("a\0b\0c\0d\0e\0f\0g\0h\0"s), HasSubstr("UTF-16"));
  std::istringstream packed("\x1f\x8b\x08");
  tfmem::InputFile file(packed, "host.trace.json.gz");
  EXPECT_THAT(outcome_of(tfmem::identify(file)), HasSubstr("a Chrome timeline, which"));
}

TEST(Identify, KnowsLogsAndEventFiles) {
  for (const support::Capture& log : support::captures("log")) {
    EXPECT_EQ(type_of(support::read_file(log.path)), log.name.starts_with("oom_report")
                                                         ? "out-of-memory report, text"
                                                         : "memory log, text");
  }
  EXPECT_EQ(type_of("\0\0\x01 __LOG_MEMORY__ MemoryLogStep { }"s), "memory log, text");
  std::string events = read_capture("events.out.tfevents.lenet");
  EXPECT_EQ(type_of(events), "TensorBoard event file, binary");
  events[0] = '\x7f';
  EXPECT_EQ(type_of(events), "TensorBoard event file, binary");
}

TEST(Load, RefusesDumpsThatAreJoinedInOneFile) {
  const std::string tiny = read_capture(tiny_dump);
  const std::string joined = read_capture("memdump_jax_h100_GPU_0_bfc.1798883343580667") + tiny;
  const std::string saved_again =
      tfmem::encode(tfmem::decode<tfmem::MemoryDump>(joined).value()).value();
  const std::string json = read_capture("memdump_tiny.json");
  const std::string two_objects = json + "\n" + json;
  const std::string after_a_prompt = std::string(5000, '#') + "\n" + two_objects;
  const std::string text = read_capture("memdump_tiny.pbtxt");
  for (const std::string& file :
       {joined, saved_again, tiny + tiny, two_objects, after_a_prompt, text + text}) {
    EXPECT_THAT(outcome_of(load_dump(file)), HasSubstr("several dumps are joined"));
  }
  EXPECT_THAT(outcome_of(load_dump(saved_again)), HasSubstr("a bin appears twice"));
}

TEST(Load, HasNoSizeLimitForAProfileUnlessOneIsSet) {
  // The start of a plane of 3 GiB.
  EXPECT_EQ(type_of("\x0a\x80\x80\x80\x80\x0c" + part(2, "/host:CPU")), "profile, binary");

  // The size is checked first, so a file of zeros shows the limit without being read.
  const std::string path = testing::TempDir() + "zeros_" + std::to_string(std::random_device()());
  std::ofstream(path).close();
  std::filesystem::resize_file(path, std::uintmax_t{3} << 30);
  EXPECT_EQ(code_of(tfmem::load_profile(path, {.limits = {.max_depth = 9}})),
            tfmem::ErrorCode::wrong_type);
  EXPECT_EQ(code_of(tfmem::load_profile(path, {.limits = {.max_bytes = INT32_MAX}})),
            tfmem::ErrorCode::size_limit);
  std::filesystem::remove(path);
}

}  // namespace
