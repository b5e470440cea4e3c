// Reading and writing whole messages, as JSON and text have it in common.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/bytes.hpp"
#include "text/each_format.hpp"
#include "tfmem/binary/decode.hpp"
#include "tfmem/binary/encode.hpp"
#include "tfmem/view.hpp"

namespace each_format {
namespace {

INSTANTIATE_TEST_SUITE_P(, EachFormat, testing::Values("json", "text"),
                         [](const auto& format) { return format.param; });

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

TEST_P(EachFormat, ReadsBytesOfEveryLengthAfterLongerOnes) {
  support::Lists lists;
  for (std::size_t size = 10; size-- != 0;) {
    lists.bytes_list.emplace_back(size, static_cast<char>(0xf0 + size));
  }
  EXPECT_TRUE(read<support::Lists>(write(lists)) == lists);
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
}  // namespace each_format
