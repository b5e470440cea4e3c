#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "support/bytes.hpp"
#include "support/kernels.hpp"
#include "support/probe.hpp"
#include "support/results.hpp"
#include "support/subject.hpp"
#include "tfmem/binary.hpp"

namespace {

using support::code_of, support::ExactBuffer, support::outcome_of, support::Probe, support::Sample;
using tfmem::ErrorCode;

TEST(EncodeTo, FillsAnExactBufferAndUsesALargerOneWithEachKernel) {
  support::for_each_kernel([](std::string_view kernel) {
    for (const Sample* sample : support::all_samples()) {
      ASSERT_EQ(sample->message->encoded_size(), sample->bytes.size());
      for (const std::size_t spare : {0U, 1U, 15U, 200U}) {
        ExactBuffer buffer(sample->bytes.size() + spare);
        const std::size_t size = sample->message->encode_to({buffer.data(), buffer.size()}).value();
        ASSERT_EQ(buffer.view().substr(0, size), sample->bytes) << kernel;
      }
    }
  });
}

TEST(EncodeTo, RefusesEverySmallerBufferAndWritesNothingOutsideIt) {
  const std::string margin(160, '#');
  for (const support::SampleSet& set : support::sample_sets()) {
    // The work is quadratic, so a type's samples share an allowance.
    std::size_t allowance = 4000;
    for (const Sample& sample : set.random) {
      if (sample.bytes.size() > allowance) continue;
      allowance -= sample.bytes.size();
      for (std::size_t size = 0; size < sample.bytes.size(); ++size) {
        std::string block(size + 2 * margin.size(), '#');
        ASSERT_EQ(code_of(sample.message->encode_to({&block[margin.size()], size})),
                  ErrorCode::buffer_too_small);
        ASSERT_TRUE(block.starts_with(margin) && block.ends_with(margin))
            << sample.message->listing();
      }
    }
  }
}

TEST(EncodeTo, ReportsAFullBufferOfAnySizeBeforeAFaultPastItsEnd) {
  const Probe probe{.us = {{1, std::string(70, 'x') + '\xff'}}};
  for (std::size_t size = 0; size < 70; ++size) {
    EXPECT_EQ(code_of(tfmem::encode_to(probe, std::string(size, ' '), {.max_bytes = 72})),
              ErrorCode::buffer_too_small);
  }
}

template <std::uint32_t index>
struct Number {
  std::uint64_t value = 0;
};

template <std::uint32_t... i>
struct Numbers : Number<i>... {
  explicit Numbers(std::uint64_t each = 0) : Number<i>{each}... {}
};

/// Its 19 numbers have the longest tags.
using LongRun = Numbers<0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18>;

constexpr std::string_view nineteen_letters = "xxxxxxxxxxxxxxxxxxx";
constexpr std::uint32_t first_of_run = 1U << 28;

constexpr auto tfmem_schema(tfmem::Type<LongRun>) {
  return []<std::uint32_t... i>(std::integer_sequence<std::uint32_t, i...>) {
    return tfmem::message(
        "LongRun",
        tfmem::field(first_of_run + i, nineteen_letters.substr(0, i + 1), &Number<i>::value)...);
  }(std::make_integer_sequence<std::uint32_t, nineteen_letters.size()>{});
}

TEST(EncodeTo, WritesALongRunOfNumbersHoweverNearTheBuffersEnd) {
  for (const std::uint64_t value : {std::uint64_t{1}, UINT64_MAX >> 1, UINT64_MAX}) {
    std::string expected;
    for (std::uint32_t i = 0; i < nineteen_letters.size(); ++i)
      expected += support::varint_field(first_of_run + i, value);
    support::for_each_kernel([&](std::string_view kernel) {
      for (std::size_t size = 0; size < expected.size() + 130; ++size) {
        std::string guarded(size + 1, '#');
        const auto written = tfmem::encode_to(LongRun{value}, std::span(guarded.data(), size));
        ASSERT_EQ(guarded.back(), '#') << kernel << size;
        ASSERT_EQ(written ? guarded.substr(0, *written) : outcome_of(written),
                  size >= expected.size() ? expected : "the buffer is too small for the message")
            << kernel << size;
      }
    });
  }
}

TEST(EncodeTo, RefusesABufferThatHasNoAddress) {
  EXPECT_EQ(code_of(tfmem::encode_to(LongRun{1}, std::span<char>())), ErrorCode::buffer_too_small);
  EXPECT_EQ(code_of(tfmem::encode_to(tfmem::MemoryStats{.persistent_tensor_alloc_ids = {1}},
                                     std::span<char>())),
            ErrorCode::buffer_too_small);
}

TEST(Append, AddsToAStringOrAVectorOfAnyBytes) {
  for (const std::size_t size : {1U, 509U, 510U, 5000U}) {
    const Probe probe{.raw = std::string(size, 'x')};
    const std::string expected = "ab" + support::payload_field(8, probe.raw);
    std::string text = "ab";
    tfmem::append(probe, text).value();
    EXPECT_EQ(text, expected);
    std::vector<std::byte> bytes = {std::byte{'a'}, std::byte{'b'}};
    tfmem::append(probe, bytes).value();
    EXPECT_EQ(tfmem::Bytes(bytes).view(), expected);
  }
}

TEST(Encode, RefusesAStringThatIsNotUtf8AndLeavesTheContainerAsItWas) {
  for (const std::size_t size : {0U, 20U, 400U, 5000U}) {
    const Probe probe{.child = Probe{.us = {{1, "fine"}, {2, std::string(size, 'x') + "\xc3"}}}};
    EXPECT_EQ(outcome_of(tfmem::encode(probe)), "child.us[1]: invalid UTF-8");
    std::string kept = "kept";
    EXPECT_EQ(code_of(tfmem::append(probe, kept)), ErrorCode::invalid_utf8);
    EXPECT_EQ(kept, "kept");
  }
}

TEST(Encode, RefusesAnUnknownPayloadThatADecoderWouldTakeForADeclaredField) {
  Probe probe;
  probe.unknown_fields.add_bytes(7, std::string_view("not an int32")).value();
  probe.unknown_fields.add_bytes(64 + 3, std::string_view("\xff")).value();
  EXPECT_TRUE(tfmem::decode<Probe>(tfmem::encode(probe).value()) == probe);
  probe.unknown_fields.add_bytes(3, std::string_view("\xff")).value();
  EXPECT_EQ(outcome_of(tfmem::encode(probe)),
            "an unknown field has the number of declared field 3");
}

struct HighNumbers {
  std::string low{};
  std::string high{};
  tfmem::UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(tfmem::Type<HighNumbers>) {
  return tfmem::message("HighNumbers", tfmem::field(62, "low", &HighNumbers::low),
                        tfmem::field(100, "high", &HighNumbers::high));
}

TEST(Encode, RefusesAnUnknownPayloadOnlyUnderItsOwnNumberAndOutsideGroups) {
  for (std::uint32_t number = 1; number < 200; ++number) {
    HighNumbers message;
    message.unknown_fields.add_bytes(number, std::string_view("x")).value();
    EXPECT_EQ(tfmem::encode(message).has_value(), number != 62 && number != 100) << number;
    HighNumbers grouped;
    grouped.unknown_fields.add_group(1, message.unknown_fields).value();
    const std::string bytes = tfmem::encode(grouped).value();
    EXPECT_TRUE(tfmem::encode(tfmem::decode<HighNumbers>(bytes).value()) == bytes) << number;
  }
}

TEST(Encode, RefusesTheSizesThatDecodingWould) {
  for (const std::size_t length : {5U, 508U, 509U, 510U, 5000U}) {
    const Probe probe{.raw = std::string(length, 'x')};
    const std::string bytes = tfmem::encode(probe).value();
    const tfmem::Limits tight{.max_bytes = bytes.size() - 1};
    EXPECT_TRUE(tfmem::encode(probe, {.max_bytes = bytes.size()}) == bytes);
    EXPECT_TRUE(tfmem::decode<Probe>(bytes, {.max_bytes = bytes.size()}) == probe);
    EXPECT_EQ(code_of(tfmem::encode(probe, tight)), ErrorCode::size_limit);
    EXPECT_EQ(code_of(tfmem::encode_to(probe, ExactBuffer(6000), tight)), ErrorCode::size_limit);
    EXPECT_EQ(code_of(tfmem::decode<Probe>(bytes, tight)), ErrorCode::size_limit);
  }
}

TEST(Encode, RefusesTheDepthsThatDecodingWould) {
  using support::group_field, support::nested_fields, support::payload_field;
  const struct {
    std::string innermost;
    int levels;
  } cases[] = {{"", 0},
               {payload_field(3, ""), 1},
               {payload_field(12, support::from_hex("0800 1200")), 1},
               {payload_field(2, support::from_hex("0800 1200")), 2},
               {group_field(20, group_field(21, "")), 2}};
  for (const auto& [innermost, levels] : cases) {
    const std::string deepest = nested_fields(6, static_cast<std::size_t>(100 - levels), innermost);
    const Probe too_deep{.child = tfmem::decode<Probe>(deepest).value()};
    EXPECT_TRUE(tfmem::encode(*too_deep.child) == deepest);
    EXPECT_EQ(code_of(tfmem::encode(too_deep)), ErrorCode::depth_limit);
    const std::string bytes = tfmem::encode(too_deep, {.max_depth = 101}).value();
    EXPECT_EQ(code_of(tfmem::decode<Probe>(bytes)), ErrorCode::depth_limit);
    EXPECT_TRUE(tfmem::decode<Probe>(bytes, {.max_depth = 101}) == too_deep);
  }
}

}  // namespace
