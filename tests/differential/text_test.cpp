// Text format against libprotobuf's.

#include "tfmem/text.hpp"

#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include "differential/printable.hpp"
#include "differential/reference.hpp"
#include "support/data.hpp"

namespace {

using google::protobuf::TextFormat;
using reference::full_name;

template <class T>
bool prints_the_same(const T& message, const std::string& bytes) {
  const auto theirs = reference::parse(full_name<T>, bytes);
  for (const bool single_line : {false, true}) {
    TextFormat::Printer printer;
    printer.SetSingleLineMode(single_line);
    std::string text;
    EXPECT_TRUE(printer.PrintToString(*theirs, &text));
    if (single_line && !text.empty()) text.pop_back();
    EXPECT_EQ(tfmem::to_text(message, {.single_line = single_line}), text);
  }
  return !testing::Test::HasFailure();
}

TEST(LibprotobufText, PrintsTheSameBytesWithUnknownFieldsToo) {
  reference::for_each_printable({.binary_only = true}, [](const auto& message, const auto& bytes) {
    return prints_the_same(message, bytes);
  });
}

TEST(LibprotobufText, BothReadWhatBothWrite) {
  reference::for_each_printable({}, []<class T>(const T& message, const std::string& bytes) {
    const std::string text = tfmem::to_text(message);
    const auto theirs = reference::make(full_name<T>);
    EXPECT_TRUE(TextFormat::ParseFromString(text, theirs.get())) << text;
    EXPECT_EQ(reference::deterministic_bytes(*theirs), bytes) << text;
    EXPECT_TRUE(tfmem::from_text<T>(text) == message) << text;
    return !HasFailure();
  });
}

TEST(LibprotobufText, AgreesOnARealProfile) {
  const std::string bytes = support::read_file(support::profile_path("profile_jax_cpu.xplane.pb"));
  const auto space = tfmem::decode<tfmem::XSpace>(bytes).value();
  EXPECT_TRUE(prints_the_same(space, bytes));
  EXPECT_TRUE(tfmem::from_text<tfmem::XSpace>(tfmem::to_text(space)) == space);
}

TEST(LibprotobufText, MakesTheSameGuessAboutAnUnknownPayload) {
  support::Random random(5);
  for (int round = 0; round < 2000; ++round) {
    tfmem::UnknownFields innermost;
    support::add_unknown_fields(innermost, random);
    std::string payload(innermost.bytes());
    if (random.one_in(2)) payload = random.mutated(payload);
    for (auto levels = random.below(14); levels != 0; --levels) {
      payload =
          random.one_in(2) ? support::group_field(1, payload) : support::payload_field(1, payload);
    }
    support::Scalars message;
    message.unknown_fields.add_bytes(99, payload).value();
    ASSERT_TRUE(prints_the_same(message, tfmem::encode(message).value()));
  }
}

TEST(LibprotobufText, PrintsFloatsOfEveryMagnitudeInTheSameWay) {
  support::Random random(6);
  support::Everything message;
  support::Lists& lists = message.lists.emplace();
  for (int i = 0; i < 4000; ++i) {
    // Every other value is short in decimal, and some of the rest are subnormal.
    const std::uint64_t bits = random.word() >> random.below(2) * random.below(64);
    const double short_value = std::stod(std::to_string(random.below(100'000)) + "e" +
                                         std::to_string(static_cast<int>(random.below(80)) - 48));
    lists.float_list.push_back(i % 2 == 0 ? static_cast<float>(short_value)
                                          : support::from_bits<float>(bits, {}));
    lists.double_list.push_back(i % 2 == 0 ? short_value : support::from_bits<double>(bits, {}));
  }
  EXPECT_TRUE(prints_the_same(message, tfmem::encode(message).value()));
  EXPECT_TRUE(tfmem::from_text<support::Everything>(tfmem::to_text(message)) == message);
}

}  // namespace
