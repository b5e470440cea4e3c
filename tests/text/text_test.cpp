#include "tfmem/text.hpp"

#include <gtest/gtest.h>

#include <cstdint>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "support/bytes.hpp"
#include "support/everything.hpp"
#include "support/probe.hpp"
#include "support/random.hpp"
#include "support/results.hpp"
#include "support/samples.hpp"
#include "tfmem/messages/run_metadata.hpp"

namespace text_test {
namespace {

using support::code_of, support::outcome_of, support::repeat;
using support::Everything, support::Probe, support::Scalars;
using tfmem::ErrorCode, tfmem::from_text, tfmem::MemoryStats, tfmem::RunMetadata, tfmem::to_text;

constexpr tfmem::ParseOptions lenient{.ignore_unknown_fields = true};
constexpr tfmem::TextWriteOptions one_line{.single_line = true};

/// The input as tfmem writes it again, or the error's message.
template <class T>
std::string rewritten(std::string_view text, const tfmem::ParseOptions& options = {}) {
  const auto message = from_text<T>(support::ExactBuffer(text).view(), options);
  return message ? to_text(*message, one_line) : outcome_of(message);
}

TEST(ToText, WritesManyLinesOrOne) {
  const Probe probe{.im = {{0, {.temp_memory_size = 1}}}, .raw = "'\n\xc3\xa9"};
  EXPECT_EQ(to_text(probe),
            "im {\n  key: 0\n  value {\n    temp_memory_size: 1\n  }\n}\n"
            "raw: \"\\'\\n\\303\\251\"\n");
  EXPECT_EQ(to_text(probe, one_line),
            R"(im { key: 0 value { temp_memory_size: 1 } } raw: "\'\n\303\251")");
  EXPECT_EQ(to_text(Probe{}, one_line), "");
}

TEST(ToText, PrintsUnknownFieldsByNumberAndGuessesAtPayloads) {
  MemoryStats stats;
  tfmem::UnknownFields& fields = stats.unknown_fields;
  fields.add_fixed32(7, 0xab).value();
  fields.add_group(8, tfmem::UnknownFields(fields)).value();
  fields.add_bytes(9, std::string("hi")).value();
  fields.add_bytes(9, std::string("hi!")).value();
  EXPECT_EQ(to_text(stats, one_line),
            R"(7: 0x000000ab 8 { 7: 0x000000ab } 9 { 13: 105 } 9: "hi!")");
  EXPECT_EQ(code_of(from_text<MemoryStats>(to_text(stats))), ErrorCode::unknown_name);
  EXPECT_EQ(rewritten<MemoryStats>(to_text(stats), lenient), "");
}

TEST(ToText, GivesOnOneLineWhatAStreamPrints) {
  std::vector<Everything> messages = support::boundary_messages<Everything>();
  support::Random random(1);
  for (int round = 0; round < 200; ++round)
    messages.push_back(support::random_message<Everything>(random, {.binary_only = true}));
  for (const Everything& message : messages) {
    std::ostringstream stream;
    tfmem::operator<<(stream, message);
    ASSERT_EQ(stream.str(), to_text(message, one_line));
  }
}

TEST(ToText, ServesStreamsFormatAndGoogleTest) {
  const MemoryStats stats{.temp_memory_size = 1, .persistent_memory_size = 20};
  const std::string line = "temp_memory_size: 1 persistent_memory_size: 20";
  std::ostringstream stream;
  stream << std::hex << stats << '!';
  EXPECT_EQ(stream.str(), line + '!');
  EXPECT_EQ(testing::PrintToString(stats), line);
#ifdef __cpp_lib_format
  EXPECT_EQ(std::format("{}|{:#}", stats, stats), line + '|' + to_text(stats));
  const tfmem::Error error{.code = tfmem::ErrorCode::io, .cause = "no disk"};
  EXPECT_EQ(std::format("{:>9}|{}|{}", tfmem::DT_HALF, error, tfmem::Result<void>()),
            "  DT_HALF|no disk|ok");
  EXPECT_EQ(std::format("{:x}|{:x}", tfmem::Result<int>(255), tfmem::Result<int>(error)),
            "ff|error: no disk");
  using Boxed = tfmem::Box<tfmem::MemoryStats>;
  EXPECT_EQ(std::format("{}|{}", Boxed(stats), Boxed()), line + "|(empty)");
#endif
}

struct Label {
  std::string_view text{};
  std::int32_t weight = 1;
};

constexpr auto tfmem_schema(tfmem::Type<Label>) {
  return tfmem::message("test.Label", tfmem::field(1, "text", &Label::text),
                        tfmem::field(2, "weight", &Label::weight));
}

TEST(ToText, WritesAMessageThatBorrows) {
  EXPECT_EQ(to_text(Label{"borrowed"}, one_line), R"(text: "borrowed" weight: 1)");
}

TEST(FromText, TakesEveryFormOfBlockListAndMapEntry) {
  EXPECT_EQ(rewritten<Probe>("kinds: [K1, 2]; kinds: -1, kinds: [] child: <i32: 017> # end\n"
                             "im [{value {temp_memory_size: 1} key: 2}, <key: 1>]"
                             "im {key: 2 value {}}"),
            "im { key: 1 value { } } im { key: 2 value { } } kinds: K1 kinds: K2 kinds: -1 "
            "child { i32: 15 }");
}

TEST(FromText, ReadsFormerNamesAndSkipsReservedOnes) {
  EXPECT_EQ(rewritten<MemoryStats>("host_temp_memory_size: 1 host_persistent_tensor_alloc_ids: 2"),
            "temp_memory_size: 1 persistent_tensor_alloc_ids: 2");
  EXPECT_EQ(code_of(from_text<MemoryStats>("host_temp_memory_size: 1 temp_memory_size: 1")),
            ErrorCode::duplicate);
  EXPECT_EQ(rewritten<Everything>("retired { a: [-inf, 'b'] } retired: 1 last_number: 2"),
            "last_number: 2");
}

TEST(FromText, DropsGraphSectionsOnlyWhenToldTo) {
  const std::string_view text = "partition_graphs { node { name: 'a' } } step_stats {}";
  EXPECT_EQ(code_of(from_text<RunMetadata>(text)), ErrorCode::not_modelled);
  EXPECT_EQ(rewritten<RunMetadata>(text, lenient), "step_stats { }");
}

TEST(FromText, FloatsRoundOnce) {
  EXPECT_EQ(rewritten<Scalars>("one_float: 1.00000005960464477539062500001"),
            "one_float: 1.00000012");
  EXPECT_EQ(rewritten<Scalars>("one_float: 3.4028235677973366e38 one_double: - INFINITY"),
            "one_float: 3.40282347e+38 one_double: -inf");
}

TEST(FromText, RefusesWhatTheSpecificationDoes) {
  for (const char* refused :
       {"i32: 0 i32: 2", R"(raw: "\501")", R"(raw: "\X41")", R"(raw: "\ud800")", "raw: 'a\"",
        "sub {>", "sub {} }", "sub: 1", "kinds: [1,]", "kinds: [1 2]", "i32: 1,,", "i32: --1",
        "kind: 2147483648", "dbl: 1.5.5", "dbl: .", "dbl: infinite", "si { key: 'a' key: 'b' }",
        R"(si { key: "\377" })", "si { other: 1 }"}) {
    EXPECT_FALSE(from_text<Probe>(refused)) << refused;
  }
  EXPECT_FALSE(from_text<Probe>(std::string("# \0\n", 4)));
}

TEST(FromText, AnErrorGivesThePathThePlaceAndWhatWasExpected) {
  EXPECT_EQ(
      rewritten<Everything>("children {}\nchildren {\n  maybe_int32: 1.5\n}"),
      R"(children[1].maybe_int32: expected a 32-bit integer, found "1.5" at line 3, column 16)");
  EXPECT_EQ(rewritten<Probe>("sub { tempMemorySize: 1 }"),
            R"(sub: tensorflow.MemoryStats has no field "tempMemorySize" at line 1, column 7)");
  EXPECT_EQ(rewritten<Probe>("kind: K9"),
            R"(kind: tfmem.test.Kind has no value "K9" at line 1, column 7)");
  EXPECT_EQ(rewritten<Probe>("sub {"),
            "sub: expected }, found the end of the input at line 1, column 6");
  EXPECT_EQ(rewritten<Probe>("\x1b[m"),
            R"(expected a field name, found "\x1b" at line 1, column 1)");
}

TEST(FromText, IgnoresUnknownNamesOnRequestButStillChecksTheirSyntax) {
  EXPECT_EQ(
      rewritten<Probe>("x: -0x1f x: .5f x: A x [{y <>}] [a.b/c.D] { z: 'a' 'b' } i32: 1", lenient),
      "i32: 1");
  for (const char* refused : {"x 1", "x: 1a", "x: [[1]]", "x { y }", "x: 'a", "[a: 1"}) {
    EXPECT_FALSE(from_text<Probe>(refused, lenient)) << refused;
  }
}

TEST(FromText, IgnoresUnknownEnumNamesOnRequest) {
  EXPECT_EQ(rewritten<Probe>("kind: K9 kinds: [K1, K9, K2] i32: 1", lenient),
            "kinds: K1 kinds: K2 i32: 1");
}

TEST(FromText, AMillionBracketsMeetTheDepthLimit) {
  EXPECT_EQ(code_of(from_text<Probe>(repeat("child{", 1'000'000))), ErrorCode::depth_limit);
  EXPECT_EQ(code_of(from_text<Probe>(repeat("x[<", 1'000'000), lenient)), ErrorCode::depth_limit);
}

TEST(FromText, ChargesStringsElementsAndKeysAgainstTheMemoryLimit) {
  const std::string large = repeat("x", 2000);
  for (const std::string& text :
       {"renamed: '" + large + "'", "scalars_by_string { key: '" + large + "' }",
        repeat("children {}", 10), repeat("color_by_bool {}", 100)}) {
    EXPECT_EQ(outcome_of(from_text<Everything>(text)), "ok");
    EXPECT_EQ(code_of(from_text<Everything>(text, {.limits = {.max_memory = 1000}})),
              ErrorCode::memory_limit);
  }
}

TEST(FromText, ReadsTheKeyAndValueOfAMapEntryInAnyOrder) {
  const auto read = [](std::string_view text) { return tfmem::from_text<support::Probe>(text); };
  const support::Probe probe{.si = {{"", 3}, {"a\n", 1}, {"b", 0}},
                             .im = {{1, {.persistent_memory_size = 2}}}};
  EXPECT_TRUE(read(R"(si { value: 1, key: "a\n" } si { key: 'b' value: 9 } si { key: 'b' }
                      si { value: 3 } im { key: 1 value { temp_memory_size: 1 } }
                      im { value { persistent_memory_size: 2 } key: 1 })") == probe);
  EXPECT_EQ(read("im { value { temp_memory_size: x } key: 1 }").error().path,
            "im[0].value.temp_memory_size");
  EXPECT_EQ(read("im { key: 1 key: 1 }").error().code, tfmem::ErrorCode::duplicate);
  EXPECT_EQ(read("im { value {} value {} }").error().code, tfmem::ErrorCode::duplicate);
  EXPECT_EQ(read("im { other: 1 }").error().code, tfmem::ErrorCode::unknown_name);
}

TEST(FromText, ReadsLongRunsOfEveryEscape) {
  support::Random random(1);
  support::Probe probe;
  while (probe.raw.size() < 5000) probe.raw += static_cast<char>(random.word());
  EXPECT_TRUE(tfmem::from_text<support::Probe>(tfmem::to_text(probe)) == probe);
  const std::string padding(300, ' ');
  EXPECT_EQ(tfmem::from_text<support::Probe>(R"(raw: "\101\12x\x41'")" + padding).value().raw,
            "A\nxA'");
  EXPECT_FALSE(tfmem::from_text<support::Probe>(R"(raw: "\101\400")" + padding));
}

TEST(FromText, SkipsAnUnknownNameInBrackets) {
  for (const std::string field :
       {"[type.url/x.Y] { a: 1 }", "[my-host.example/a%20b/x.Y]: < [x.ext]: 2 >", "[ x . ext ]: 1",
        "gone { [type.googleapis.com/x.Y] {} }", "gone: 1 [type.url/x.Y] {}"}) {
    const std::string text = field + " i32: 7";
    const auto skipped = tfmem::from_text<support::Probe>(text, {.ignore_unknown_fields = true});
    EXPECT_TRUE(skipped == support::Probe{.i32 = 7}) << text;
    EXPECT_EQ(support::code_of(tfmem::from_text<support::Probe>(text)),
              tfmem::ErrorCode::unknown_name);
  }
}

}  // namespace
}  // namespace text_test
