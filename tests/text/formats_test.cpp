// What JSON and text have in common, tested on both.

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <clocale>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "support/bytes.hpp"
#include "support/data.hpp"
#include "support/messages.hpp"
#include "support/results.hpp"
#include "support/samples.hpp"
#include "tfmem/binary/decode.hpp"
#include "tfmem/binary/delimited.hpp"
#include "tfmem/binary/encode.hpp"
#include "tfmem/json.hpp"
#include "tfmem/text.hpp"
#include "tfmem/view.hpp"

namespace {

using support::code_of, support::outcome_of;
using support::Everything, support::JsonValue, support::Probe, support::Scalars;
using tfmem::ErrorCode, tfmem::ParseOptions, tfmem::Result;

/// The parameter is the format's name in the test data.
class EachFormat : public testing::TestWithParam<std::string> {
 protected:
  static bool is_json() { return GetParam() == "json"; }

  template <class T>
  static Result<T> read(std::string_view text, const ParseOptions& options = {}) {
    const support::ExactBuffer exact(text);
    return is_json() ? tfmem::from_json<T>(exact.view(), options)
                     : tfmem::from_text<T>(exact.view(), options);
  }

  template <class T>
  static Result<void> read_into(std::string_view text, T& message) {
    return is_json() ? tfmem::from_json_into(text, message) : tfmem::from_text_into(text, message);
  }

  template <class T>
  static std::string write(const T& message, bool compact = false) {
    if (!is_json()) return tfmem::to_text(message, {.single_line = compact});
    return tfmem::to_json(message, {.indent = compact ? 0 : 1, .proto_field_names = compact})
        .value();
  }

  template <class T>
  static bool is_encoded_as(const T& message, std::string_view bytes) {
    T decoded = tfmem::decode<T>(bytes).value();
    tfmem::discard_unknown_fields(decoded);
    return decoded == message;
  }

  template <class T>
  static void check_vector(const support::Vector& vector) {
    const Result<T> message = read<T>(vector.input);
    if (vector.expect.is_null()) return;
    ASSERT_EQ(message.has_value(), vector.expect["ok"].is_true()) << outcome_of(message);
    if (!message) return;
    EXPECT_TRUE(is_encoded_as(*message, support::from_hex(vector.expect["binary_hex"].text)));
    EXPECT_EQ(tfmem::to_json(*message).value(), vector.expect["json"].text);
    EXPECT_EQ(tfmem::to_text(*message, {.single_line = true}), vector.expect["text"].text);
  }
};

INSTANTIATE_TEST_SUITE_P(, EachFormat, testing::Values("json", "text"),
                         [](const auto& format) { return format.param; });

using VectorTypes = support::TypeList<tfmem::MemoryStats, tfmem::AllocationDescription,
                                      tfmem::MemAllocatorStats, Probe>;

/// Calls `visit(tfmem::Type<T>{})` for the one type whose full name ends in `name`.
template <class Types, class Visit>
void with_type(Types types, const std::string& name, Visit visit) {
  int found = 0;
  support::for_each_type(types, [&]<class T>(tfmem::Type<T> type) {
    if (!support::full_name<T>.ends_with(name)) return;
    ++found;
    visit(type);
  });
  EXPECT_EQ(found, 1) << name;
}

TEST_P(EachFormat, GivesWhatEveryVectorExpects) {
  const std::vector<support::Vector> vectors = support::vectors(GetParam());
  ASSERT_GT(vectors.size(), 100U);
  for (const support::Vector& vector : vectors) {
    SCOPED_TRACE(vector.name);
    with_type(VectorTypes{}, vector.type,
              [&]<class T>(tfmem::Type<T>) { check_vector<T>(vector); });
  }
}

template <class T>
void check_printing(const support::Vector& vector) {
  const T message = tfmem::decode<T>(vector.input).value();
  EXPECT_EQ(tfmem::to_text(message, {.single_line = true}), vector.expect["text"].text);
  if (vector.line["json_order_unspecified"].is_true()) {
    EXPECT_TRUE(JsonValue::parse(tfmem::to_json(message).value()) ==
                JsonValue::parse(vector.expect["json"].text));
  } else {
    EXPECT_EQ(tfmem::to_json(message).value(), vector.expect["json"].text);
  }
}

TEST(BothFormats, PrintEveryBinaryVectorAsExpected) {
  for (const support::Vector& vector : support::vectors("binary")) {
    if (!vector.expect["ok"].is_true()) continue;
    SCOPED_TRACE(vector.name);
    with_type(VectorTypes{}, vector.type,
              [&]<class T>(tfmem::Type<T>) { check_printing<T>(vector); });
  }
}

TEST(BothFormats, PrintEveryDelimitedVectorAsExpected) {
  for (const support::Vector& vector : support::vectors("delimited")) {
    if (!vector.expect["ok"].is_true()) continue;
    ASSERT_EQ(vector.type, "MemoryStats");
    std::string json;
    std::string text;
    for (const auto& record : tfmem::delimited<tfmem::MemoryStats>(vector.input)) {
      const std::string separator = json.empty() ? "" : "\n";
      json += separator + tfmem::to_json(record.value()).value();
      text += separator + tfmem::to_text(record.value(), {.single_line = true});
    }
    EXPECT_EQ(json, vector.expect["json"].text) << vector.name;
    EXPECT_EQ(text, vector.expect["text"].text) << vector.name;
  }
}

/// The binary capture that a JSON or text one was saved from.
std::string twin_of(const support::Capture& saved) {
  const std::string stem = saved.name.substr(0, saved.name.rfind('.'));
  for (const support::Capture& binary : support::captures("binary")) {
    if (binary.name.starts_with(stem)) return support::read_file(binary.path);
  }
  ADD_FAILURE() << "no twin";
  return {};
}

TEST_P(EachFormat, ReadsEachCaptureAsItsBinaryTwin) {
  using FileTypes = support::TypeList<tfmem::RunMetadata, tfmem::StepStats, tfmem::MemoryDump>;
  const std::vector<support::Capture> captures = support::captures(GetParam());
  ASSERT_GE(captures.size(), 4U);
  for (const support::Capture& capture : captures) {
    SCOPED_TRACE(capture.name);
    with_type(FileTypes{}, capture.facts["message_type"].text, [&]<class T>(tfmem::Type<T>) {
      const std::string text = support::read_file(capture.path);
      Result<T> message = read<T>(text);
      if (code_of(message) == ErrorCode::not_modelled) {
        message = read<T>(text, {.ignore_unknown_fields = true});
      }
      EXPECT_TRUE(is_encoded_as(message.value(), twin_of(capture)));
    });
  }
}

TEST_P(EachFormat, ReadsWhatItWrites) {
  support::Random random(1);
  Everything used;
  for (int round = 0; round < 200; ++round) {
    const auto message = support::random_message<Everything>(random);
    const std::string text = write(message, round % 2 == 0);
    ASSERT_EQ(outcome_of(read_into(text, used)), "ok") << text;
    ASSERT_TRUE(used == message) << text;
  }
  for (const Scalars& message : support::boundary_messages<Scalars>()) {
    ASSERT_TRUE(read<Scalars>(write(message)) == message) << write(message);
  }
}

TEST_P(EachFormat, WritesAndReadsIntegersOfEveryLength) {
  std::uint64_t power = 1;
  for (int digits = 1; digits <= 20; ++digits, power *= 10) {
    for (const std::uint64_t value :
         {power - 1, power, power + 1, power + power / 2 + power / 81}) {
      const Everything message{.lists = support::Lists{.uint64_list = {value}}};
      const std::string text = write(message, true);
      EXPECT_NE(text.find(is_json() ? '"' + std::to_string(value) + '"'
                                    : ' ' + std::to_string(value) + ' '),
                std::string::npos);
      EXPECT_TRUE(read<Everything>(text) == message) << text;
    }
  }
}

TEST_P(EachFormat, ReadsBytesOfEveryLengthAfterLongerOnes) {
  support::Lists lists;
  for (std::size_t size = 10; size-- != 0;) {
    lists.bytes_list.emplace_back(size, static_cast<char>(0xf0 + size));
  }
  EXPECT_TRUE(read<support::Lists>(write(lists)) == lists);
}

TEST_P(EachFormat, LeavesAtMostHalfOfAListUnused) {
  support::Lists lists;
  while (lists.bytes_list.size() < 40) {
    lists.bytes_list.emplace_back("x");
    const support::Lists copy = read<support::Lists>(write(lists)).value();
    EXPECT_LE(copy.bytes_list.capacity(), 2 * lists.bytes_list.size());
  }
}

TEST_P(EachFormat, KnowsARepeatedKeyWhateverCameBetween) {
  const std::string keys[] = {"", "a", "aa", "ab", "b", "\xc3\xa9"};
  const auto entry = [](const std::string& key, const std::string& value) {
    return is_json() ? '"' + key + "\":" + value : "{key:'" + key + "' value:" + value + "}";
  };
  for (const std::string& first : keys) {
    for (const std::string& second : keys) {
      for (const std::string& third : keys) {
        const std::string all =
            entry(first, "1") + ',' + entry(second, "2") + ',' + entry(third, "3");
        const auto message = read<Probe>(is_json() ? "{\"si\":{" + all + "}}" : "si[" + all + "]");
        Probe expected;
        expected.si[first] = 1;
        expected.si[second] = 2;
        expected.si[third] = 3;
        if (is_json() && expected.si.size() < 3) {
          EXPECT_EQ(code_of(message), ErrorCode::duplicate) << all;
        } else {
          EXPECT_TRUE(message == expected) << all;
        }
      }
    }
  }
}

TEST_P(EachFormat, TakesNoNameThatDiffersFromAFieldsInOneCharacter) {
  for (const std::string_view name : {"child", "renamed", "children", "last_number"}) {
    for (std::size_t at = 0; at <= name.size(); ++at) {
      const std::string other = std::string(name).replace(at, 1, "Z");
      const std::string text = is_json() ? "{\"" + other + "\":1}" : other + ":1";
      EXPECT_EQ(code_of(read<Everything>(text)), ErrorCode::unknown_name) << text;
    }
  }
}

TEST_P(EachFormat, DamagedInputGivesAPlacedErrorOrAMessageThatReadsBack) {
  const auto check = [](const std::string& text, bool ignore) {
    const auto message = read<Probe>(text, {.ignore_unknown_fields = ignore});
    if (message) return write(read<Probe>(write(*message)).value()) == write(*message);
    const std::string report = message.error().message();
    return message.error().line != 0 && message.error().offset <= text.size() &&
           std::all_of(report.begin(), report.end(), [](char byte) { return byte >= ' '; });
  };
  support::Random random(2);
  for (int round = 0; round < 40; ++round) {
    const std::string text = write(support::random_message<Probe>(random), round % 2 == 0);
    for (int trial = 0; trial < 40; ++trial) {
      const std::string cut = text.substr(0, random.below(text.size() + 1));
      const std::string mutated = random.mutated(text);
      ASSERT_TRUE(check(cut, false)) << cut;
      ASSERT_TRUE(check(mutated, trial % 2 == 0)) << mutated;
    }
  }
}

TEST_P(EachFormat, ReadsAFileAsPeopleSaveIt) {
  const Probe probe{.sub = tfmem::MemoryStats{.temp_memory_size = 1}, .i32 = 2};
  std::string windows;
  std::string utf16;
  for (const char character : write(probe)) {
    windows += character == '\n' ? "\r\n\t" + std::string(19, ' ') : std::string(1, character);
    utf16 += {character, '\0'};
  }
  for (const std::string mark : {"", "\xef\xbb\xbf", "\n goo.gle/debugproto   \n"}) {
    EXPECT_TRUE(read<Probe>(mark + windows) == probe) << mark;
  }
  for (const std::string& wide : {utf16, "\xff\xfe" + utf16, '\0' + utf16}) {
    EXPECT_EQ(read<Probe>(wide).error().cause, "the input is UTF-16; save it as UTF-8");
  }
}

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs.
TEST_P(EachFormat, NumbersDoNotDependOnTheLocale) {
  const Scalars scalars{.one_int32 = 1'234'567, .one_float = 1.0F / 3, .one_double = 1.5e-300};
  const std::string text = write(scalars);
  if (std::setlocale(LC_ALL, "de_DE.UTF-8") == nullptr) GTEST_SKIP() << "no de_DE.UTF-8 locale";
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  EXPECT_EQ(write(scalars), text);
  EXPECT_TRUE(read<Scalars>(text) == scalars);
  std::setlocale(LC_ALL, "C");
}
// NOLINTEND(concurrency-mt-unsafe)

TEST_P(EachFormat, RefusesInputPastTheSizeLimit) {
  const std::string text = write(Probe{.i32 = 1});
  EXPECT_EQ(outcome_of(read<Probe>(text, {.limits = {.max_bytes = text.size()}})), "ok");
  EXPECT_EQ(code_of(read<Probe>(text, {.limits = {.max_bytes = text.size() - 1}})),
            ErrorCode::size_limit);
}

/// The smallest `max_memory` under which `read` succeeds.
template <class Read>
std::size_t memory_needed(Read read) {
  std::size_t too_few = 0;
  std::size_t enough = std::size_t{1} << 20;
  while (too_few < enough) {
    const std::size_t middle = (too_few + enough) / 2;
    const auto code = code_of(read(tfmem::Limits{.max_memory = middle}));
    EXPECT_EQ(code.value_or(ErrorCode::memory_limit), ErrorCode::memory_limit);
    (code ? too_few : enough) = middle + (code ? 1 : 0);
  }
  return enough;
}

TEST_P(EachFormat, NeedsExactlyTheMemoryLimitThatBinaryNeeds) {
  const auto check = [](const auto& message) {
    using T = std::remove_cvref_t<decltype(message)>;
    const std::string bytes = tfmem::encode(message).value();
    const std::string text = write(message);
    EXPECT_EQ(
        memory_needed([&](tfmem::Limits limits) { return read<T>(text, {.limits = limits}); }),
        memory_needed([&](tfmem::Limits limits) { return tfmem::decode<T>(bytes, limits); }))
        << text;
  };
  support::Random random(3);
  for (int round = 0; round < 40; ++round) {
    check(support::random_message<Everything>(random, {.depth = 3}));
    check(support::random_message<Probe>(random, {.depth = 3}));
  }
  for (const std::size_t size : {15U, 16U}) check(Probe{.si = {{std::string(size, 'k'), 1}}});
}

TEST_P(EachFormat, WritesFloatsAsPrintfDoes) {
  const auto expected = []<class Float>(Float value) {
    char text[40];
    std::snprintf(text, sizeof text, "%.*g", std::numeric_limits<Float>::digits10, double{value});
    const bool reads_back =
        std::is_same_v<Float, float>
            ? std::isnormal(value) && double{std::strtof(text, nullptr)} == double{value}
            : std::strtod(text, nullptr) == double{value};
    if (!reads_back) {
      std::snprintf(text, sizeof text, "%.*g", std::numeric_limits<Float>::max_digits10,
                    double{value});
    }
    return std::string(text);
  };
  const auto check = [&](const Scalars& message, auto value) {
    if (!std::isfinite(value) || value == 0) return;
    const std::string text = write(message, true);
    ASSERT_EQ(text.substr(text.find(':') + 1),
              is_json() ? expected(value) + '}' : ' ' + expected(value));
    ASSERT_TRUE(read<Scalars>(text) == message) << text;
  };
  support::Random random(4);
  for (int round = 0; round < 6000; ++round) {
    // Few digits around the change of notation, few digits anywhere, and any bits.
    const int exponent = round % 3 == 0 ? static_cast<int>(random.below(40)) - 22
                                        : static_cast<int>(random.below(640)) - 340;
    const std::string digits = std::to_string(random.word()).substr(0, 1 + random.below(17));
    const double wide =
        round % 3 == 2 ? std::bit_cast<double>(random.word())
                       : std::strtod((digits + 'e' + std::to_string(exponent)).c_str(), nullptr);
    const float narrow = round % 3 == 0
                             ? static_cast<float>(wide)
                             : std::bit_cast<float>(static_cast<std::uint32_t>(random.word()));
    check({.one_double = wide}, wide);
    check({.one_float = narrow}, narrow);
  }
}

TEST_P(EachFormat, ReadsIntoAMessageFromItsOwnStringAndClearsItOnAnError) {
  const Probe inner{.i32 = 1, .raw = std::string(200, 'x'), .dbl = 2};
  Probe probe{.child = Probe{.raw = write(inner)}};
  EXPECT_EQ(outcome_of(read_into(probe.child->raw, probe)), "ok");
  EXPECT_TRUE(probe == inner);
  EXPECT_EQ(code_of(read_into(write(inner) + "}", probe)), ErrorCode::syntax);
  EXPECT_TRUE(probe == Probe{});
}

struct Tree {
  std::int32_t weight = 1;
  std::vector<Tree> branches{};
};

constexpr auto tfmem_schema(tfmem::Type<Tree>) {
  return tfmem::message("test.Tree", tfmem::field(1, "weight", &Tree::weight),
                        tfmem::field(2, "branches", &Tree::branches));
}

TEST_P(EachFormat, AnAbsentFieldIsZeroWhateverItsInitializerSays) {
  const Tree tree = read<Tree>(is_json() ? R"({"branches":[{}]})" : "branches {}").value();
  EXPECT_EQ(tree.weight, 0);
  EXPECT_EQ(tree.branches.at(0).weight, 0);
}

TEST(Formats, WriteAViewAsItsMessage) {
  const tfmem::MemoryStats stats{.temp_memory_size = 64};
  const std::string bytes = tfmem::encode(stats).value();
  const auto view = tfmem::view<tfmem::MemoryStats>(bytes).value();
  EXPECT_EQ(tfmem::to_json(view).value(), tfmem::to_json(stats).value());
  EXPECT_EQ(tfmem::to_text(view), tfmem::to_text(stats));
  EXPECT_EQ(testing::PrintToString(view), "temp_memory_size: 64");
#ifdef __cpp_lib_format
  EXPECT_EQ(std::format("{:#}", view), tfmem::to_text(stats));
#endif
}

}  // namespace
