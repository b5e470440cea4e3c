// Clearing, merging, comparing and hashing, which need no format.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <unordered_set>
#include <vector>

#include "support/probe.hpp"
#include "support/subject.hpp"
#include "tfmem/schema.hpp"

namespace {

using support::Probe, support::Sample, support::SampleSet;
using tfmem::MemoryStats;

static_assert(tfmem::field_number<&MemoryStats::persistent_memory_size> == 3);
static_assert(tfmem::field_number<&MemoryStats::device_temp_memory_size> == 2);
static_assert(tfmem::field_number<&Probe::us> == 12);

TEST(Fields, AreVisitedInNumberOrderWithTheirProperties) {
  std::string seen;
  tfmem::for_each_field<MemoryStats>([&seen]<class F>(F) {
    seen += std::to_string(F::number) + (F::deprecated ? "d" : "") + (F::packed ? "p " : " ");
  });
  EXPECT_EQ(seen, "1 2d 3 4d 5p 6dp ");
}

TEST(Equality, HoldsForTheSamplesThatHaveTheSameBytes) {
  for (const SampleSet& set : support::sample_sets()) {
    for (const Sample& left : set.boundary) {
      ASSERT_TRUE(left.message->equals(*left.message->copy())) << left.message->listing();
      for (const Sample& right : set.boundary) {
        ASSERT_EQ(left.message->equals(*right.message), left.bytes == right.bytes)
            << left.message->listing() << right.message->listing();
      }
    }
  }
}

TEST(Hash, DiffersForDifferentSamples) {
  for (const SampleSet& set : support::sample_sets()) {
    std::unordered_set<std::string> messages;
    std::unordered_set<std::size_t> hashes;
    for (const Sample& sample : set.boundary) {
      messages.insert(sample.bytes);
      hashes.insert(sample.message->hash());
    }
    EXPECT_EQ(hashes.size(), messages.size()) << set.blank->type_name();
  }
}

TEST(Equality, GoesByTheBitsOfFloats) {
  constexpr double nan = std::numeric_limits<double>::quiet_NaN();
  EXPECT_TRUE(Probe{.dbl = nan} == Probe{.dbl = nan});
  EXPECT_FALSE(Probe{.dbl = nan} == Probe{.dbl = -nan});
  EXPECT_FALSE(Probe{.dbl = 0.0} == Probe{.dbl = -0.0});
}

TEST(Equality, SeesPresenceAndUnknownFields) {
  EXPECT_FALSE(Probe{.sub = MemoryStats{}} == Probe{});
  EXPECT_FALSE(Probe{.o = std::int64_t{0}} == Probe{});
  Probe probe;
  probe.unknown_fields.add_varint(20, 0).value();
  EXPECT_FALSE(probe == Probe{});
}

TEST(Clear, MakesEverySampleTheDefaultInstance) {
  for (const Sample* sample : support::all_samples()) {
    const auto message = sample->message->copy();
    message->clear();
    ASSERT_EQ(message->listing(), "{ }");
    ASSERT_TRUE(message->equals(*message->blank()));
    ASSERT_EQ(message->hash(), message->blank()->hash());
  }
}

TEST(Clear, KeepsCapacity) {
  Probe probe{.kinds = std::vector<support::Kind>(100), .raw = std::string(100, 'x')};
  tfmem::clear(probe);
  EXPECT_GE(probe.kinds.capacity(), 100U);
  EXPECT_GE(probe.raw.capacity(), 100U);
}

TEST(Merge, OverwritesWithPresentFieldsAppendsListsAndReplacesMapValues) {
  const MemoryStats first{.temp_memory_size = 1, .persistent_tensor_alloc_ids = {1}};
  const MemoryStats second{.persistent_memory_size = 2, .persistent_tensor_alloc_ids = {2}};
  Probe into{.im = {{1, first}, {2, first}}, .sub = first, .i32 = 7, .raw = "old", .o = first};
  tfmem::merge(Probe{.im = {{2, second}}, .sub = second, .raw = "new", .o = std::int64_t{0}}, into);
  const Probe expected{.im = {{1, first}, {2, second}},
                       .sub = MemoryStats{1, 2, {1, 2}},
                       .i32 = 7,
                       .raw = "new",
                       .o = std::int64_t{0}};
  EXPECT_TRUE(into == expected);
}

}  // namespace
