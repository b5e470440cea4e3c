#include <gmock/gmock.h>

#include <cstdint>
#include <map>
#include <random>
#include <span>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "files/event_writer.hpp"
#include "support/data.hpp"
#include "support/streams.hpp"
#include "tfmem/files.hpp"

namespace {

using event_writer::event;
using event_writer::header;
using event_writer::record;
using event_writer::tagged;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

/// Each trace's tag, or the error in its place.
std::vector<std::string> read_events(const std::string& bytes, const tfmem::Limits& limits = {}) {
  std::istringstream stream(bytes);
  std::vector<std::string> seen;
  for (const auto& trace : tfmem::EventReader(stream, limits)) {
    seen.push_back(trace ? trace->tag : trace.error().message());
  }
  return seen;
}

/// Each step record as `id@line`, or the error in its place.
std::vector<std::string> read_steps(const std::string& text, const tfmem::Limits& limits = {}) {
  std::istringstream stream(text);
  tfmem::MemoryLogReader reader(stream, limits);
  std::vector<std::string> seen;
  for (const auto& step : reader) {
    seen.push_back(step ? std::to_string(std::get<tfmem::MemoryLogStep>(*step).step_id) + "@" +
                              std::to_string(reader.line())
                        : step.error().message());
  }
  return seen;
}

std::string step_record(int id) {
  return "__LOG_MEMORY__ MemoryLogStep { step_id: " + std::to_string(id) + " }";
}

std::uint32_t bitwise_crc32c(const std::string& bytes) {
  std::uint32_t crc = UINT32_MAX;
  for (const char byte : bytes) {
    crc ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = (crc & 1) != 0 ? crc >> 1 ^ 0x82f63b78 : crc >> 1;
  }
  return ~crc;
}

TEST(Crc32c, GivesTheStandardCheckValue) {
  EXPECT_EQ(tfmem::detail::crc32c("123456789"), 0xe3069283);
}

TEST(Crc32c, MatchesTheBitwiseDefinitionAtEveryLength) {
  std::mt19937 random(1);
  for (std::string bytes; bytes.size() < 200; bytes += static_cast<char>(random())) {
    ASSERT_EQ(tfmem::detail::crc32c(bytes), bitwise_crc32c(bytes)) << bytes.size();
  }
}

TEST(InputFile, PeeksAndSkipsAcrossBlocks) {
  std::istringstream stream(std::string(200'000, 'a') + "tail");
  tfmem::InputFile file(stream);
  EXPECT_GE(file.peek(100'000).size(), 100'000U);
  EXPECT_TRUE(file.skip(200'000));
  EXPECT_EQ(file.peek(SIZE_MAX), "tail");
  EXPECT_FALSE(file.skip(UINT64_MAX));
  EXPECT_EQ(file.position(), 200'004U);
}

TEST(InputFile, DoesNotTripAStreamThatThrowsOnFailure) {
  std::istringstream stream("short");
  stream.exceptions(std::ios::failbit | std::ios::badbit);
  EXPECT_EQ(tfmem::InputFile(stream).peek(100), "short");
}

TEST(EventReader, YieldsEachTraceOfTheCapturedFiles) {
  const auto captures = support::captures("tfrecord");
  ASSERT_FALSE(captures.empty());
  for (const support::Capture& capture : captures) {
    SCOPED_TRACE(capture.name);
    tfmem::EventReader reader(capture.path);
    std::size_t traces = 0;
    for (const auto& trace : reader) {
      const support::JsonValue& facts = capture.facts["run_metadata"].items.at(traces++);
      EXPECT_EQ(trace.value().tag, facts["tag"].text);
      EXPECT_EQ(trace->step, facts["step"].integer());
      EXPECT_GT(trace->wall_time, 1e9);
      EXPECT_EQ(std::to_string(encoded_size(trace->step_stats)), facts["step_stats_bytes"].text);
    }
    EXPECT_EQ(traces, capture.facts["run_metadata"].items.size());
    EXPECT_EQ(std::to_string(reader.events_read()), capture.facts["records"].text);
  }
}

TEST(EventReader, TakesOnlySummariesOfTheTracePluginAndRemembersTheirTags) {
  const auto value = [](const char* tag, const char* plugin) {
    event_writer::SummaryValue made{.tag = tag, .tensor = {{{std::string_view()}}}};
    if (plugin != nullptr) made.metadata.emplace().plugin_data = event_writer::PluginData{plugin};
    return made;
  };
  const event_writer::Summary first{{value("a", "graph_run_metadata"), value("b", "text"),
                                     value("c", "graph_run_metadata_graph"),
                                     value("d", "graph_tagged_run_metadata")}};
  const event_writer::Summary second{{value("a", nullptr), value("b", nullptr)}};
  EXPECT_THAT(read_events(event({.summary = first}) + event({.summary = second})),
              ElementsAre("a", "d", "a"));
}

TEST(EventReader, LeavesNothingOfOneTraceInTheNext) {
  std::istringstream stream(tagged(1, "full", support::read_capture("run_metadata_small.binpb")) +
                            tagged(2, "untraced", ""));
  std::vector<std::size_t> devices;
  for (const auto& trace : tfmem::EventReader(stream)) {
    devices.push_back(trace.value().step_stats.dev_stats.size());
  }
  EXPECT_THAT(devices, ElementsAre(1, 0));
}

TEST(EventReader, DoesNotPileUpCapacityFromTraceToTrace) {
  constexpr std::size_t max_memory = 1 << 20;
  std::string events;
  for (std::size_t place = 0; place < 30; ++place) {
    tfmem::RunMetadata run;
    run.step_stats.emplace().dev_stats.resize(place + 1);
    run.step_stats->dev_stats.back().node_stats.resize(max_memory / 2 /
                                                       sizeof(tfmem::NodeExecStats));
    events += tagged(1, "a", tfmem::encode(run).value());
  }
  std::istringstream stream(events);
  for (const auto& trace : tfmem::EventReader(stream, {.max_memory = max_memory})) {
    std::size_t nodes = 0;
    for (const auto& device : trace.value().step_stats.dev_stats)
      nodes += device.node_stats.capacity();
    EXPECT_LT(nodes * sizeof(tfmem::NodeExecStats), 4 * max_memory);
  }
}

TEST(EventReader, KeepsEarlierTracesWhereverTheLastRecordIsCut) {
  const std::string first = tagged(1, "a", "");
  const std::string last = tagged(2, "b", "");
  for (std::size_t size = 1; size < last.size(); ++size) {
    EXPECT_THAT(read_events(first + last.substr(0, size)),
                ElementsAre("a", "the file is cut short in the record at byte " +
                                     std::to_string(first.size())));
  }
}

TEST(EventReader, NoticesEveryFlippedBitAndGoesOnUnlessItIsInTheLength) {
  const std::string sound = tagged(1, "a", "");
  for (std::size_t bit = 0; bit < 8 * sound.size(); ++bit) {
    std::string damaged = sound;
    damaged[bit / 8] = static_cast<char>(damaged[bit / 8] ^ 1 << bit % 8);
    const auto seen = read_events(sound + damaged.append(tagged(3, "c", "")));
    if (bit / 8 < 12) {
      EXPECT_THAT(seen, ElementsAre("a", HasSubstr("damaged record length")));
    } else {
      EXPECT_THAT(seen, ElementsAre("a", HasSubstr("wrong checksum"), "c"));
    }
  }
}

TEST(EventReader, GoesOnAfterARecordThatDoesNotDecode) {
  EXPECT_THAT(read_events(tagged(1, "a", "\x0a\x05") + record("\x0f") + tagged(2, "b", "")),
              ElementsAre(StartsWith("run_metadata.step_stats: the data is cut short"),
                          HasSubstr("invalid field number"), "b"));
}

TEST(EventReader, DoesNotBelieveAHugeLength) {
  for (const std::uint64_t length : {std::uint64_t{INT32_MAX}, UINT64_MAX - 3, UINT64_MAX}) {
    for (const std::size_t max_bytes : {std::size_t{INT32_MAX}, tfmem::unlimited}) {
      EXPECT_THAT(read_events(header(length) + "body", {.max_bytes = max_bytes}),
                  ElementsAre(HasSubstr("cut short")));
    }
  }
}

TEST(EventReader, SkipsARecordPastTheSizeLimit) {
  EXPECT_THAT(
      read_events(tagged(1, std::string(100, 'a'), "") + tagged(2, "b", ""), {.max_bytes = 50}),
      ElementsAre(HasSubstr("Limits::max_bytes"), "b"));
}

TEST(EventReader, SaysWhenTheFileIsOfAnotherKind) {
  EXPECT_THAT(read_events("Once upon a time"), ElementsAre(HasSubstr("not an event file")));
}

TEST(Readers, GiveOneErrorForAMissingFile) {
  std::vector<std::string> seen;
  for (const auto& trace : tfmem::EventReader("absent")) seen.push_back(trace.error().message());
  for (const auto& step : tfmem::MemoryLogReader("absent")) seen.push_back(step.error().message());
  const auto names_the_file = StartsWith("absent: cannot be opened");
  EXPECT_THAT(seen, ElementsAre(names_the_file, names_the_file));
}

TEST(MemoryLogReader, YieldsEachRecordOfTheCapturedLogs) {
  const auto captures = support::captures("log");
  ASSERT_FALSE(captures.empty());
  for (const support::Capture& capture : captures) {
    std::map<std::string, std::int64_t> counts;
    for (const auto& found : tfmem::MemoryLogReader(capture.path)) {
      const auto name = []<class T>(const T&) { return tfmem_schema(tfmem::Type<T>{}).full_name; };
      ++counts[std::string(std::visit(name, found.value()))];
    }
    std::map<std::string, std::int64_t> expected;
    for (const support::JsonValue& type : capture.facts["log_memory_types"].items) {
      expected["tensorflow." + type.key] = type.integer();
    }
    EXPECT_EQ(counts, expected) << capture.name;
  }
}

TEST(MemoryLogReader, TakesAnyPrefixMarkerAndLineEnding) {
  EXPECT_THAT(read_steps("I0000 00:00:1.5 7 log_memory.cc:34] " + step_record(1) +
                         "\r\n"
                         "Epoch 1/5 {loss}\n"
                         "[worker {0}] \x1b[32m" +
                         step_record(2) +
                         "\x1b[0m\n"
                         "__LOG_MEMORY__ MemoryLogStep { goo.gle/debugstr  step_id: 3 }\n"
                         "__LOG_MEMORY__ tensorflow.MemoryLogStep {step_id: 4 newer { a: 1 }}"),
              ElementsAre("1@1", "2@3", "3@4", "4@5"));
}

TEST(MemoryLogReader, FindsARecordThatBreaksIntoAnother) {
  EXPECT_THAT(read_steps("__LOG_MEMORY__ MemoryLogStep { step_I0000] " + step_record(2)),
              ElementsAre("the record is cut short at line 1", "2@1"));
}

TEST(MemoryLogReader, ReportsADamagedRecordByLineAndGoesOn) {
  EXPECT_THAT(read_steps("\n__LOG_MEMORY__ MemoryLogStep { step_id: x }\n"
                         "__LOG_MEMORY__ MemoryLogNew { }\n" +
                         step_record(4)),
              ElementsAre(EndsWith("at line 2"), "a record of an unknown type at line 3", "4@4"));
}

TEST(MemoryLogReader, NeverTakesACutRecordForAWholeOne) {
  const std::string last =
      R"(__LOG_MEMORY__ MemoryLogTensorOutput { kernel_name: "}" tensor { shape { } } })";
  for (std::size_t size = tfmem::detail::log_marker.size(); size < last.size(); ++size) {
    EXPECT_THAT(read_steps(step_record(1) + "\n" + last.substr(0, size)),
                ElementsAre("1@1", EndsWith("at line 2")));
  }
}

TEST(MemoryLogReader, FindsARecordWhereverABlockEnds) {
  const std::string records = step_record(1) + "\n" + step_record(2);
  for (std::size_t before_end = 0; before_end <= records.size(); ++before_end) {
    EXPECT_THAT(read_steps(std::string((1 << 16) - before_end, ' ') + records),
                ElementsAre("1@1", "2@2"));
  }
}

TEST(MemoryLogReader, LimitsRecordsButNotOtherLines) {
  const std::string endless(300'000, 'x');
  EXPECT_THAT(
      read_steps(endless + step_record(1) + "\n__LOG_MEMORY__ " + endless + "\n" + step_record(3),
                 {.max_bytes = 100}),
      ElementsAre("1@1", EndsWith("(Limits::max_bytes) at line 2"), "3@3"));
}

TEST(MemoryLogReader, PassesTextAfterARecord) {
  for (const char* after : {" {pod=a}", " }", "\r 1/9 {loss}", " # {", R"( {"a": {"b": 1}})"}) {
    EXPECT_THAT(read_steps(step_record(1) + after), ElementsAre("1@1")) << after;
  }
  EXPECT_THAT(read_steps("__LOG_MEMORY__ MemoryLogStep { step_id: 1 {pod=a}"),
              ElementsAre(EndsWith("at line 1")));
}

TEST(MemoryLogReader, ReadsALogInsideJsonOrInColourOrWithReturnsAlone) {
  const std::string named = R"(__LOG_MEMORY__ MemoryLogStep { step_id: 1 handle: \"\u003e\" })";
  EXPECT_THAT(read_steps("\xef\xbb\xbf"
                         R"({"log":")" +
                         named + "\\n\",\"time\":\"1\"}\n" + step_record(2)),
              ElementsAre("1@1", "2@2"));
  EXPECT_THAT(read_steps(R"({"log":")" + std::string(16'000, ' ') + named.substr(0, 20) +
                         "\",\"time\":\"1\"}\n{\"log\":\"" + named.substr(20) + "\\n\"}\n"),
              ElementsAre("1@2"));
  EXPECT_THAT(read_steps("{\"cells\": [{\"source\": [\"__LOG_MEMORY__\"], \"text\": [\n \"" +
                         named.substr(0, 9) + "\",\n \"" + named.substr(9) + "\"\n]}]}"),
              ElementsAre("1@4"));
  EXPECT_THAT(read_steps(R"({"batch": 8} )" + step_record(1)), ElementsAre("1@1"));
  EXPECT_THAT(
      read_steps("\x1b[01;31m\x1b[K__LOG_MEMORY__\x1b[m MemoryLogStep\x1b[m { step_id: 1 }"),
      ElementsAre("1@1"));
  EXPECT_THAT(read_steps(step_record(1) + "\r" + step_record(2) + "\r"), ElementsAre("1@1", "2@2"));
}

TEST(MemoryLogReader, ReadsARecordWhoseQuotesAreEscaped) {
  for (const char* line :
       {R"(level=info msg="__LOG_MEMORY__ MemoryLogStep { step_id: 1 handle: \"a\" }")",
        R"(10:00 {"log":"__LOG_MEMORY__ MemoryLogStep { step_id: 1 handle: \"a\" }\n"})",
        R"(7,"__LOG_MEMORY__ MemoryLogStep { handle: ""a"" step_id: 1 }",x)",
        "__LOG_MEMORY__ MemoryLogStep { step_id: 1 handle: &quot;a&quot; }<br>"}) {
    EXPECT_THAT(read_steps(line), ElementsAre("1@1")) << line;
  }
}

TEST(MemoryLogReader, NamesTheProcessThatALauncherTagged) {
  const auto process = [](const std::string& before, const char* after = "") {
    std::istringstream stream(before + "2026-11-03 10:00:00.1: I a.cc:3] " + step_record(1) +
                              after);
    tfmem::MemoryLogReader reader(stream);
    (*reader.begin()).value();
    return std::string(reader.process());
  };
  EXPECT_EQ(process("[1,0]<stderr>:"), "1,0");
  EXPECT_EQ(process("Tue 10:00:00 [0]<stderr>:"), "0");
  EXPECT_EQ(process(" 7: "), "7");
  EXPECT_EQ(process("1: "), "1");
  EXPECT_EQ(process("node1: "), "node1");
  EXPECT_EQ(process("[rank0]:"), "rank0");
  EXPECT_EQ(process("[pod/a/b] "), "pod/a/b");
  EXPECT_EQ(process("worker-1  | "), "worker-1");
  EXPECT_EQ(process("\x1b[36m(Worker pid=12)\x1b[0m "), "Worker pid=12");
  EXPECT_EQ(process("10:00:00 (Actor(index=1) pid=12, ip=a) "), "Actor(index=1) pid=12, ip=a");
  EXPECT_EQ(process("Nov  3 10:00:00 host python[812]: "), "812");
  EXPECT_EQ(process("", " {time=5, pod=a}"), "a");
  for (const char* other : {"", "[INFO] ", "[10:00:01] ", "[  12.345] ", "[2026-11-03] ",
                            "[1793700000] ", "[Thread-2] ", "loss [3]", "[ 50%] ", "INFO | ",
                            "Out[7]: ", "[t=12] ", "[12ms] ", "I0101 10:00:00.1 "}) {
    EXPECT_EQ(process(other), "") << other;
  }
}

TEST(MemoryLogReader, SaysThatALogIsPacked) {
  EXPECT_THAT(read_steps("\x1f\x8b\x08\n" + step_record(1)), ElementsAre(HasSubstr("gzip")));
}

TEST(MemoryLogReader, YieldsNothingFromOtherText) {
  EXPECT_THAT(read_steps("ran out of memory\n__LOG_"), IsEmpty());
}

/// A pipe whose writer gives one line at a time, with or without a buffer to look into.
class LivePipe : public std::streambuf {
 public:
  LivePipe(std::vector<std::string> lines, bool is_buffered)
      : lines_(std::move(lines)), is_buffered_(is_buffered) {}

  /// How many lines the reader has waited for.
  [[nodiscard]] std::size_t lines_awaited() const { return awaited_; }

 protected:
  int_type underflow() override {
    if (rest_.empty()) {
      if (awaited_ == lines_.size()) return traits_type::eof();
      rest_ = lines_[awaited_++];
    }
    const char next = rest_.front();
    if (is_buffered_) {
      const std::span<char> line = std::exchange(rest_, {});
      setg(line.data(), line.data(), line.data() + line.size());
    }
    return traits_type::to_int_type(next);
  }

  int_type uflow() override {
    if (is_buffered_) return std::streambuf::uflow();
    const int_type next = underflow();
    if (!rest_.empty()) rest_ = rest_.subspan(1);
    return next;
  }

 private:
  std::vector<std::string> lines_;
  bool is_buffered_;
  std::size_t awaited_ = 0;
  std::span<char> rest_;
};

TEST(MemoryLogReader, GivesEachRecordOfALivePipeWithoutWaitingForTheNextLine) {
  for (const bool is_buffered : {true, false}) {
    LivePipe pipe({"starting\n", step_record(1) + "\n", step_record(2) + "\n", "working\n",
                   step_record(3) + "\n", "done"},
                  is_buffered);
    std::istream stream(&pipe);
    std::vector<std::size_t> awaited;
    for (const auto& step : tfmem::MemoryLogReader(stream)) {
      EXPECT_TRUE(step.has_value());
      awaited.push_back(pipe.lines_awaited());
    }
    EXPECT_THAT(awaited, ElementsAre(2, 3, 5)) << is_buffered;
  }
}

TEST(MemoryLogReader, ReadsALongLineFromAStreamThatGivesOneByteAtATime) {
  support::Trickle trickle(std::string(200'000, 'x') + step_record(1) + "\n" + step_record(2));
  std::istream stream(&trickle);
  std::vector<std::int64_t> ids;
  for (const auto& step : tfmem::LogReader(stream)) {
    ids.push_back(std::get<tfmem::MemoryLogStep>(std::get<0>(step.value())).step_id);
  }
  EXPECT_THAT(ids, ElementsAre(1, 2));
}

}  // namespace
