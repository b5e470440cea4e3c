#include <gmock/gmock.h>

#include <cstdint>
#include <map>
#include <span>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include "support/data.hpp"
#include "support/streams.hpp"
#include "tfmem/files.hpp"

namespace {

using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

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
