#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/agreement.hpp"
#include "support/bytes.hpp"
#include "support/data.hpp"
#include "support/random.hpp"
#include "support/results.hpp"
#include "support/subject.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/messages/allocation_description.hpp"

namespace {

using support::from_hex, support::inconsistency, support::outcome_of, support::payload_field;
using support::Sample, support::SampleSet;
using tfmem::AllocationDescription, tfmem::ErrorCode;

static_assert(!tfmem::ByteRange<const char*>);
static_assert(!tfmem::ByteRange<decltype("literal")>);
static_assert(!tfmem::ByteRange<std::vector<int>>);

TEST(Decode, TakesEveryKindOfBytes) {
  const auto requested = [](const auto& bytes) {
    return tfmem::decode<AllocationDescription>(bytes).value().requested_bytes;
  };
  const unsigned char array[] = {8, 5};
  EXPECT_EQ(requested(array), 5);
  EXPECT_EQ(requested(std::as_bytes(std::span(array))), 5);
  EXPECT_EQ(requested(tfmem::Bytes(array, 2)), 5);
  EXPECT_EQ(requested(std::string_view("\10\5")), 5);
  EXPECT_EQ(requested(std::vector<std::uint8_t>{8, 5}), 5);
  EXPECT_EQ(requested(std::array<signed char, 2>{8, 5}), 5);
  EXPECT_EQ(requested(std::string_view()), 0);
}

TEST(Decode, GivesWhatEveryBinaryVectorExpects) {
  const std::vector<support::Vector> vectors = support::vectors("binary");
  ASSERT_EQ(vectors.size(), 169U);
  for (const support::Vector& vector : vectors) {
    SCOPED_TRACE(vector.name);
    const auto message = support::blank_subject(vector.type);
    EXPECT_EQ(inconsistency(*message, vector.input), "");
    EXPECT_EQ(message->decode_into(vector.input).has_value(), vector.expect["ok"].is_true());
    EXPECT_EQ(support::to_hex(message->encode().value()), vector.expect["binary_hex"].text);
  }
}

TEST(Decode, GivesBackEverySampleHoweverItsFieldsAreArranged) {
  for (const Sample* sample : support::all_samples()) {
    for (const std::string& bytes : {sample->bytes, sample->scrambled}) {
      const auto decoded = sample->message->decode(support::ExactBuffer(bytes).view());
      ASSERT_EQ(decoded.value()->listing(), sample->message->listing()) << support::to_hex(bytes);
    }
  }
}

TEST(Decode, LeavesNothingOfAUsedMessageWithAnyKernel) {
  support::Random random(1);
  for (const SampleSet& set : support::sample_sets()) {
    for (const Sample& used : set.random) {
      const Sample& next = set.random[random.below(set.random.size())];
      ASSERT_EQ(inconsistency(*used.message, next.bytes), "");
      ASSERT_EQ(inconsistency(*used.message, next.scrambled), "");
      ASSERT_EQ(inconsistency(*used.message, set.boundary[random.below(set.boundary.size())].bytes),
                "");
    }
  }
}

TEST(Decode, KeepsItsContractsOnMutatedInput) {
  support::Random random(2);
  for (const SampleSet& set : support::sample_sets()) {
    for (const Sample& sample : set.random) {
      ASSERT_EQ(inconsistency(*sample.message, random.mutated(sample.bytes)), "");
      ASSERT_EQ(inconsistency(*sample.message, random.mutated(sample.scrambled)), "");
    }
  }
}

TEST(MergeFrom, GivesWhatDecodingBothInputsInARowGives) {
  for (const SampleSet& set : support::sample_sets()) {
    for (std::size_t i = 1; i < set.random.size(); ++i) {
      const auto merged = set.random[i - 1].message->copy();
      merged->merge_from(set.random[i].scrambled).value();
      const auto decoded = merged->decode(set.random[i - 1].bytes + set.random[i].bytes);
      ASSERT_TRUE(merged->equals(*decoded.value())) << merged->listing();
    }
  }
}

TEST(MergeFrom, LetsAnExplicitZeroOverwrite) {
  AllocationDescription tensor{.requested_bytes = 1, .allocated_bytes = 2, .allocator_name = "cpu"};
  tfmem::merge_from(from_hex("0800 1a00"), tensor).value();
  EXPECT_TRUE(tensor == AllocationDescription{.allocated_bytes = 2});
}

TEST(DecodeErrors, HaveTheCauseThePathAndTheOffset) {
  constexpr struct {
    const char* hex;
    ErrorCode code;
    const char* path;
    std::uint64_t offset;
  } cases[] = {
      {"3801 00", ErrorCode::bad_tag, "", 2},
      {"3801 0e", ErrorCode::bad_tag, "", 2},
      {"888080807001", ErrorCode::bad_tag, "", 0},
      {"3801 80", ErrorCode::truncated, "", 2},
      {"38 80", ErrorCode::truncated, "i32", 1},
      {"38 8080808080808080808000", ErrorCode::bad_varint, "i32", 1},
      {"49 00000000000000", ErrorCode::truncated, "dbl", 1},
      {"42 0261", ErrorCode::truncated, "raw", 1},
      {"42 ffffffff0f", ErrorCode::bad_length, "raw", 1},
      {"42 808080808000", ErrorCode::bad_length, "raw", 1},
      {"3801 a401", ErrorCode::bad_group, "", 2},
      {"a301 ac01", ErrorCode::bad_group, "", 2},
      {"3202 a301 a401", ErrorCode::truncated, "child", 4},
      {"3203 1a01 08 01", ErrorCode::truncated, "child.sub.temp_memory_size", 5},
      {"1a04 2a02 0180", ErrorCode::truncated, "sub.persistent_tensor_alloc_ids", 5},
      {"2a02 0101 28", ErrorCode::truncated, "kinds[2]", 5},
      {"5a01 08", ErrorCode::truncated, "om.temp_memory_size", 3},
      {"6200 6204 1202 61ff", ErrorCode::invalid_utf8, "us[1].value", 7},
      {"0a03 0a01ff", ErrorCode::invalid_utf8, "si[0].key", 4},
  };
  const auto probe = support::blank_subject("Probe");
  for (const auto& [hex, code, path, offset] : cases) {
    SCOPED_TRACE(hex);
    for (const auto& result :
         {probe->decode_into(from_hex(hex)), probe->merge_from(from_hex(hex))}) {
      ASSERT_EQ(support::code_of(result), code);
      EXPECT_EQ(result.error().path, path);
      EXPECT_EQ(result.error().offset, offset);
    }
  }
}

TEST(DecodeErrors, CountListElementsAcrossOtherFields) {
  const std::string nodes = support::repeat(payload_field(2, "") + payload_field(1, "cpu"), 12);
  const std::string bytes =
      payload_field(1, "") + payload_field(1, nodes + payload_field(2, payload_field(1, "\xff")));
  EXPECT_EQ(outcome_of(support::blank_subject("StepStats")->decode(bytes)),
            "dev_stats[1].node_stats[12].node_name: invalid UTF-8 at byte 92");
}

}  // namespace
