#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "support/bytes.hpp"
#include "support/data.hpp"
#include "support/kernels.hpp"
#include "support/results.hpp"
#include "support/samples.hpp"
#include "support/scramble.hpp"
#include "support/visits.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/messages/run_metadata.hpp"

namespace {

using support::code_of, support::outcome_of, support::payload_field, support::varint_field;
using support::visits_match;
using tfmem::AllocationDescription, tfmem::ErrorCode, tfmem::RunMetadata;

/// A trace of one node with these fields.
std::string trace_of(const std::string& node) {
  return payload_field(1, payload_field(1, payload_field(2, node)));
}

/// A node's `referenced_tensor`.
std::string tensor_of(std::uint64_t requested_bytes) {
  return payload_field(11, varint_field(1, requested_bytes));
}

struct Walk {
  std::vector<AllocationDescription> visited;
  tfmem::Result<void> result;

  explicit Walk(const std::string& bytes, const tfmem::Limits& limits = {},
                std::size_t wanted = SIZE_MAX) {
    const auto visit = [&](const AllocationDescription& tensor) {
      visited.push_back(tensor);
      return visited.size() < wanted;
    };
    result = tfmem::for_each<AllocationDescription, RunMetadata>(support::ExactBuffer(bytes), visit,
                                                                 limits);
  }
};

TEST(ForEach, VisitsWhatDecodeHoldsInEveryRealTrace) {
  int traces = 0;
  for (const support::Capture& capture : support::captures("binary")) {
    if (capture.facts["message_type"].text != "tensorflow.RunMetadata") continue;
    const support::ExactBuffer bytes(support::read_file(capture.path));
    const RunMetadata run = tfmem::decode<RunMetadata>(bytes).value();
    support::for_each_kernel([&](std::string_view kernel) {
      EXPECT_TRUE(visits_match<AllocationDescription>(bytes.view(), run, true))
          << capture.name << kernel;
      EXPECT_TRUE(visits_match<tfmem::MemoryStats>(bytes.view(), run, true))
          << capture.name << kernel;
    });
    ++traces;
  }
  EXPECT_GT(traces, 0);
}

TEST(ForEach, VisitsWhatDecodeHoldsWhenSubmessagesComeInPiecesAndOutOfOrder) {
  support::Random random(1);
  for (int round = 0; round < 200; ++round) {
    const auto run = support::random_message<RunMetadata>(random, {.binary_only = true});
    const support::ExactBuffer bytes(
        support::scramble(tfmem::encode(run).value(), support::layout_of<RunMetadata>(), random));
    ASSERT_TRUE(visits_match<AllocationDescription>(bytes.view(), run, false)) << round;
    ASSERT_TRUE(visits_match<tfmem::MemoryStats>(bytes.view(), run, true)) << round;
    ASSERT_TRUE(visits_match<RunMetadata>(bytes.view(), run, true)) << round;
  }
}

TEST(ForEach, JoinsThePiecesOfOneTargetButNotThoseOfTheNextElement) {
  const auto piece = [](const std::string& fields) {
    return payload_field(3, payload_field(4, fields));
  };
  const Walk walk(trace_of(payload_field(7, piece(varint_field(1, 10) + varint_field(4, 1)) +
                                                varint_field(1, 0) +
                                                piece(varint_field(2, 20) + varint_field(4, 0))) +
                           payload_field(7, payload_field(3, "")) + payload_field(7, piece(""))));
  const std::vector<AllocationDescription> expected = {
      {.requested_bytes = 10, .allocated_bytes = 20}, {}};
  EXPECT_EQ(outcome_of(walk.result), "ok");
  EXPECT_TRUE(walk.visited == expected);
}

TEST(ForEach, TakesAnEmptyInputThatHasNoAddress) {
  int visits = 0;
  tfmem::for_each<tfmem::AllocationDescription, tfmem::AllocationDescription>(
      std::string_view(), [&visits](const auto&) { ++visits; })
      .value();
  EXPECT_EQ(visits, 1);
}

TEST(ForEach, StopsWithSuccessWhenAskedAndReadsNoFurther) {
  const Walk walk(trace_of(tensor_of(1) + tensor_of(2) + tensor_of(3)) + "\xff", {}, 2);
  EXPECT_EQ(outcome_of(walk.result), "ok");
  EXPECT_EQ(walk.visited.size(), 2U);
}

TEST(ForEach, ReportsAnErrorInATargetAsDecodeDoesAfterTheEarlierVisits) {
  const std::string bytes = trace_of(tensor_of(1) + payload_field(11, payload_field(3, "\xff")));
  const Walk walk(bytes);
  EXPECT_EQ(code_of(walk.result), ErrorCode::invalid_utf8);
  EXPECT_EQ(outcome_of(walk.result), outcome_of(tfmem::decode<RunMetadata>(bytes)));
  EXPECT_EQ(walk.visited.size(), 1U);
}

TEST(ForEach, ChecksOnlyTheFramingOfFieldsOffTheRoute) {
  EXPECT_EQ(outcome_of(Walk(trace_of(payload_field(1, "\xff") + payload_field(12, "\xff"))).result),
            "ok");
  EXPECT_EQ(code_of(Walk(trace_of(support::from_hex("0a05"))).result), ErrorCode::truncated);
}

TEST(ForEach, KeepsToTheLimitsAndCountsMemoryForOneTargetAtATime) {
  const std::string bytes =
      trace_of(support::repeat(payload_field(11, payload_field(3, std::string(100, 'x'))), 50));
  EXPECT_EQ(Walk(bytes, {.max_depth = 4, .max_memory = 100}).visited.size(), 50U);
  EXPECT_EQ(code_of(Walk(bytes, {.max_memory = 99}).result), ErrorCode::memory_limit);
  EXPECT_EQ(code_of(Walk(bytes, {.max_depth = 3}).result), ErrorCode::depth_limit);
  EXPECT_EQ(code_of(Walk(bytes, {.max_bytes = 100}).result), ErrorCode::size_limit);
}

}  // namespace
