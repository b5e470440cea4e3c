// A view gives decode's verdict and values, for every message and on any input.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "support/bytes.hpp"
#include "support/checks.hpp"
#include "support/data.hpp"
#include "support/random.hpp"
#include "support/subject.hpp"

namespace {

using support::check_view_as;

/// Calls `visit(type_name, sample, other_sample)` for each random sample, until a test fails.
template <class Visit>
void for_each_random_sample(Visit visit) {
  for (const support::SampleSet& set : support::sample_sets()) {
    for (std::size_t i = 0; i < set.random.size() && !testing::Test::HasFailure(); ++i)
      visit(set.blank->type_name(), set.random[i], set.random[(i + 1) % set.random.size()]);
  }
}

TEST(ViewProperty, EqualsDecodeOnEverySampleInAnyOrderAndInPieces) {
  for (const support::Sample* sample : support::all_samples()) {
    ASSERT_EQ(check_view_as(sample->message->type_name(), sample->bytes), "");
    ASSERT_EQ(check_view_as(sample->message->type_name(), sample->scrambled), "");
  }
}

TEST(ViewProperty, EqualsDecodeWhereFieldsAndKeysComeAgain) {
  for_each_random_sample([](std::string_view type, const auto& sample, const auto& other) {
    EXPECT_EQ(check_view_as(type, sample.bytes + other.scrambled + sample.scrambled), "");
  });
}

TEST(ViewProperty, EqualsDecodeOnCutAndMutatedInput) {
  support::Random random(1);
  for_each_random_sample([&](std::string_view type, const auto& sample, const auto&) {
    EXPECT_EQ(check_view_as(type, sample.bytes.substr(0, random.below(sample.bytes.size() + 1))),
              "");
    for (int round = 0; round < 3; ++round) {
      EXPECT_EQ(check_view_as(type, random.mutated(sample.bytes)), "");
      EXPECT_EQ(check_view_as(type, random.mutated(sample.scrambled)), "");
    }
  });
}

TEST(ViewProperty, EqualsDecodeOnAnotherMessagesBytes) {
  for (const support::SampleSet& written : support::sample_sets()) {
    for (const support::SampleSet& read : support::sample_sets())
      ASSERT_EQ(check_view_as(read.blank->type_name(), written.random.front().bytes), "");
  }
}

TEST(ViewProperty, EqualsDecodeAtEachLimit) {
  support::Random random(2);
  for_each_random_sample([&](std::string_view type, const auto& sample, const auto&) {
    const tfmem::Limits limits{.max_bytes = sample.scrambled.size() + random.below(8) / 2 - 1,
                               .max_depth = static_cast<int>(random.below(5)),
                               .max_memory = 0};
    EXPECT_EQ(check_view_as(type, sample.scrambled, limits), "");
  });
}

/// Fields with small numbers and values, so that they often meet the schema and one another.
std::string random_fields(support::Random& random, int depth) {
  std::string bytes;
  for (std::size_t left = random.below(6); left != 0; --left) {
    const auto number = static_cast<std::uint32_t>(1 + random.below(random.one_in(2) ? 2 : 12));
    bytes += depth == 0 || random.one_in(2)
                 ? support::varint_field(number, random.below(5))
                 : support::payload_field(number, random_fields(random, depth - 1));
  }
  return bytes;
}

TEST(ViewProperty, EqualsDecodeOnAnyWellFramedFields) {
  support::Random random(3);
  for (int round = 0; round < 2000; ++round) {
    const std::string bytes = random_fields(random, 3);
    for (const char* type : {"Legacy", "tfmem.test.Probe", "tfmem.test.Everything"})
      ASSERT_EQ(check_view_as(type, bytes), "");
  }
}

TEST(ViewProperty, EqualsDecodeOnRealFiles) {
  for (const support::Capture& capture : support::captures("binary")) {
    const auto blank = support::blank_subject(capture.facts["message_type"].text);
    EXPECT_EQ(check_view_as(blank->type_name(), support::read_file(capture.path)), "");
  }
  for (const support::Capture& profile : support::profiles())
    EXPECT_EQ(check_view_as("tensorflow.profiler.XSpace", support::read_file(profile.path)), "");
}

}  // namespace
