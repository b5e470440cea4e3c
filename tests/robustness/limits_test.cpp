// Input that is made to exhaust the stack, memory or time, in every format.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <sstream>
#include <string>
#include <vector>

#include "robustness/heap.hpp"
#include "support/bytes.hpp"
#include "support/data.hpp"
#include "support/results.hpp"
#include "support/subject.hpp"
#include "support/system.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/files/log_reader.hpp"
#include "tfmem/files/memory_log_reader.hpp"
#include "tfmem/json.hpp"
#include "tfmem/messages.hpp"
#include "tfmem/messages/xplane.hpp"
#include "tfmem/text.hpp"
#include "tfmem/view.hpp"

namespace {

using heap::within;
using support::code_of, support::outcome_of, support::payload_field, support::repeat;
using testing::HasSubstr;
using tfmem::ErrorCode, tfmem::Limits;

constexpr std::size_t mebibyte = std::size_t{1} << 20;
constexpr std::size_t million = 1'000'000;

/// Every kind of field that takes memory, in a type that can nest without end.
struct Node {
  std::vector<Node> nodes{};
  std::vector<std::int64_t> numbers{};
  std::vector<std::string> strings{};
  std::map<std::int32_t, Node> map{};
  tfmem::UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(tfmem::Type<Node>) {
  using tfmem::field;
  return tfmem::message("Node", field(1, "nodes", &Node::nodes),
                        field(2, "numbers", &Node::numbers), field(3, "strings", &Node::strings),
                        field(4, "map", &Node::map));
}

/// The same message in each format.
struct Forms {
  std::string binary;
  std::string json;
  std::string text;
};

Forms forms_of(const Node& node) {
  return {tfmem::encode(node).value(), tfmem::to_json(node).value(),
          tfmem::to_text(node, {.single_line = true})};
}

/// The outcome of each call that reads a `T`, given no more memory than `cap`.
template <class T = Node>
std::vector<std::string> outcomes(const Forms& forms, const Limits& limits, std::size_t cap) {
  const tfmem::ParseOptions options{.ignore_unknown_fields = true, .limits = limits};
  T target;
  return {within(cap, [&] { return outcome_of(tfmem::decode<T>(forms.binary, limits)); }),
          within(cap + forms.binary.size(),
                 [&] { return outcome_of(tfmem::merge_from(forms.binary, target, limits)); }),
          within(cap, [&] { return outcome_of(tfmem::from_json<T>(forms.json, options)); }),
          within(cap, [&] { return outcome_of(tfmem::from_text<T>(forms.text, options)); })};
}

auto all_say(const std::string& words) { return testing::Each(HasSubstr(words)); }

TEST(Limits, EndlesslyNestedMessagesMeetTheDepthLimit) {
  const Forms forms{support::nested_fields(1, million / 10), repeat(R"({"nodes":[)", million),
                    repeat("nodes{", million)};
  EXPECT_THAT(outcomes(forms, {}, mebibyte), all_say("limit of 100 levels (Limits::max_depth)"));
  EXPECT_THAT(outcomes(forms, {.max_depth = 7}, mebibyte),
              all_say("limit of 7 levels (Limits::max_depth)"));
}

TEST(Limits, AMillionNestedUnknownGroupsOrBracketsMeetTheDepthLimit) {
  const std::string groups = repeat(support::from_hex("7b"), million);
  EXPECT_THAT(
      outcomes({groups, R"({"x":)" + repeat("[", million), repeat("x{", million)}, {}, mebibyte),
      all_say("Limits::max_depth"));
  EXPECT_THAT(
      outcomes({groups, repeat(R"({"x":)", million), repeat("x:[<", million)}, {}, mebibyte),
      all_say("Limits::max_depth"));
  const auto walked =
      tfmem::for_each<tfmem::MemoryStats, tfmem::StepStats>(groups, [](const auto&) {});
  EXPECT_EQ(code_of(walked), ErrorCode::depth_limit);
}

TEST(Limits, ThreeMillionEmptyNodesMeetTheDefaultMemoryLimit) {
  const std::size_t count = 3 * million;
  const Forms forms{repeat(payload_field(2, ""), count),
                    R"({"nodeStats":[)" + repeat("{},", count) + "{}]}",
                    "node_stats:[" + repeat("{},", count) + "{}]"};
  // A list that grows holds its old and its new block for a moment.
  EXPECT_THAT(outcomes<tfmem::DeviceStepStats>(forms, {}, 900 * mebibyte),
              all_say("(Limits::max_memory)"));
}

TEST(Limits, EachKindOfFieldCountsAgainstTheMemoryLimit) {
  Node map;
  for (int key = 0; key < 5000; ++key) map.map[key];
  for (const Node& node :
       {Node{.nodes = std::vector<Node>(10000)}, Node{.numbers = std::vector<std::int64_t>(50000)},
        Node{.strings = std::vector<std::string>(30000)},
        Node{.strings = {std::string(40000, 'x')}}, map}) {
    const Forms forms = forms_of(node);
    EXPECT_THAT(outcomes(forms, {.max_memory = 20000}, 100000),
                all_say("limit of 20000 bytes (Limits::max_memory)"));
    EXPECT_THAT(outcomes(forms, {.max_memory = 2 * mebibyte}, 8 * mebibyte), testing::Each("ok"));
  }
}

TEST(Limits, UnknownFieldsCountAgainstTheMemoryLimitBeforeTheyAreKept) {
  const std::string small = repeat(support::varint_field(9, 0), million);
  for (const std::string& bytes :
       {small, payload_field(9, small), support::group_field(9, small)}) {
    const auto decoded =
        within(100000, [&] { return tfmem::decode<Node>(bytes, {.max_memory = 20000}); });
    EXPECT_EQ(code_of(decoded), ErrorCode::memory_limit);
  }
}

TEST(Limits, ListsInsideListsCannotEachReserveTheWholeMemoryLimit) {
  std::string bytes;
  for (int level = 0; level < 90; ++level) {
    bytes =
        payload_field(1, bytes) + repeat(payload_field(1, ""), mebibyte * 9 / 10 / sizeof(Node));
  }
  const auto decoded =
      within(mebibyte, [&] { return tfmem::decode<Node>(bytes, {.max_memory = mebibyte}); });
  EXPECT_EQ(code_of(decoded), ErrorCode::memory_limit);
}

TEST(Limits, InputPastTheSizeLimitIsRefusedUnread) {
  const Forms forms = forms_of({.strings = {std::string(mebibyte, 'x')}});
  EXPECT_THAT(outcomes(forms, {.max_bytes = mebibyte}, 1000),
              all_say("limit of 1048576 bytes (Limits::max_bytes)"));
}

TEST(Limits, ALengthOfTwoGibibytesWithNoBodyTakesNoMemory) {
  const std::string length = support::varint(INT32_MAX - 16) + "body";
  for (const char* const tag : {"0a", "12", "1a", "22", "4a"}) {
    EXPECT_EQ(
        code_of(within(1000, [&] { return tfmem::decode<Node>(support::from_hex(tag) + length); })),
        ErrorCode::truncated);
  }
  std::istringstream stream(length);
  EXPECT_EQ(code_of(within(100000, [&] { return tfmem::read_delimited<Node>(stream); })),
            ErrorCode::truncated);
}

TEST(Limits, ManyPiecesOfOneSubmessageTakeLinearWork) {
  // Work that is quadratic in the pieces would not end within the watch's time limit.
  const std::string bytes = repeat(payload_field(1, payload_field(1, "")), 300000);
  const auto run = support::blank_subject("RunMetadata");
  EXPECT_EQ(outcome_of(within(200 * mebibyte, [&] { return run->decode_into(bytes); })), "ok");
}

TEST(Limits, ACallsOwnDefaultFillsOnlyAnUnsetSize) {
  static_assert(Limits{}.max_bytes == INT32_MAX);
  constexpr Limits filled = Limits{.max_depth = 9, .max_memory = 7}.with_default_max_bytes(5);
  static_assert(filled.max_bytes == 5 && filled.max_depth == 9 && filled.max_memory == 7);
  static_assert(filled.with_default_max_bytes(6).max_bytes == 5);
  for (const std::size_t bytes : {std::size_t{0}, std::size_t{INT32_MAX}, tfmem::unlimited}) {
    Limits limits;
    limits.max_bytes = bytes;
    EXPECT_EQ(limits.with_default_max_bytes(5).max_bytes, bytes);
  }
}

TEST(Limits, ALogReaderKeepsItsOwnSizeLimitUnlessThatOneIsSet) {
  const std::string log =
      "__LOG_MEMORY__ MemoryLogStep { handle: \"" + std::string(16 * mebibyte, 'x') + "\" }\n";
  const auto read = [&](const Limits& limits) {
    std::istringstream records(log);
    std::istringstream entries(log);
    return std::vector{outcome_of(*tfmem::MemoryLogReader(records, limits).begin()),
                       outcome_of(*tfmem::LogReader(entries, limits).begin())};
  };
  EXPECT_THAT(read({.max_depth = 9}), all_say("limit of 16777216 bytes (Limits::max_bytes)"));
  EXPECT_THAT(read({.max_bytes = INT32_MAX}), testing::Each("ok"));
}

TEST(Limits, ForEachHasNoSizeLimitUnlessThatOneIsSet) {
  if (sizeof(void*) < 8) GTEST_SKIP() << "2 GiB of input needs a larger address space";
  // The visitor stops at the first device, so only the first page is ever touched.
  const std::size_t size = std::size_t{INT32_MAX} + 1;
  char* const pages = support::reserve_pages(size);
  support::open_pages(pages, size);
  const std::string devices = repeat(payload_field(1, ""), 2);
  devices.copy(pages, devices.size());
  const auto walk = [&](const Limits& limits) {
    return outcome_of(tfmem::for_each<tfmem::DeviceStepStats, tfmem::StepStats>(
        tfmem::Bytes(pages, size), [](const auto&) { return false; }, limits));
  };
  EXPECT_EQ(walk({.max_depth = 9}), "ok");
  EXPECT_THAT(walk({.max_bytes = INT32_MAX}), HasSubstr("Limits::max_bytes"));
  support::release_pages(pages, size);
}

TEST(Limits, AViewOfAnInputPast2GiBTakesAFieldOfThatSize) {
  if (sizeof(void*) < 8) GTEST_SKIP() << "5 GiB of input needs a larger address space";
  // One plane, whose one stat has 5 GiB of bytes that are never touched.
  const std::uint64_t value_size = std::uint64_t{5} << 30;
  std::string start;
  for (const char tag : {'\x32', '\x32', '\x0a'}) {
    start.insert(0, tag + support::varint(start.size() + value_size));
  }
  const auto size = static_cast<std::size_t>(start.size() + value_size);
  char* const pages = support::reserve_pages(size);
  support::open_pages(pages, size);
  start.copy(pages, start.size());
  const auto profile =
      tfmem::view<tfmem::XSpace>(tfmem::Bytes(pages, size), {.max_bytes = tfmem::unlimited});
  const auto plane = *get<"planes">(profile.value()).begin();
  const auto stat = *get<"stats">(plane).begin();
  EXPECT_EQ(get<"bytes_value">(stat).size(), value_size);
  support::release_pages(pages, size);
}

TEST(Limits, NoRealFileComesNearThem) {
  for (const support::Capture& capture : support::captures("binary")) {
    const std::string bytes = support::read_file(capture.path);
    const Limits tight{.max_depth = 10, .max_memory = 8 * bytes.size()};
    const std::string& type = capture.facts["message_type"].text;
    EXPECT_EQ(type == "tensorflow.MemoryDump"
                  ? outcome_of(tfmem::decode<tfmem::MemoryDump>(bytes, tight))
              : type == "tensorflow.StepStats"
                  ? outcome_of(tfmem::decode<tfmem::StepStats>(bytes, tight))
                  : outcome_of(tfmem::decode<tfmem::RunMetadata>(bytes, tight)),
              "ok")
        << capture.name;
  }
}

}  // namespace
