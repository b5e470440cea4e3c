#include <gmock/gmock.h>

#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

#include "files/event_writer.hpp"
#include "support/data.hpp"
#include "tfmem/files.hpp"

namespace {

using event_writer::event;
using event_writer::header;
using event_writer::record;
using event_writer::tagged;
using testing::ElementsAre;
using testing::HasSubstr;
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

}  // namespace
