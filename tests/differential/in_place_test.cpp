// Views and `for_each` against `decode`, which the rest of this folder holds against libprotobuf.
// These are here because this is the folder that is also built optimized.

#include <gtest/gtest.h>

#include <cstddef>
#include <string>

#include "support/data.hpp"
#include "support/full_name.hpp"
#include "support/probe.hpp"
#include "support/random.hpp"
#include "support/subject.hpp"
#include "support/view_agreement.hpp"
#include "support/visits.hpp"
#include "tfmem/messages/xplane.hpp"

namespace in_place {
namespace {

using support::Probe;
using tfmem::MemoryStats, tfmem::XSpace;

/// Calls `check(bytes)` with each sample of `T`: whole, in pieces, joined to itself, cut and
/// mutated.
template <class T, class Check>
void for_each_input(Check check) {
  support::Random random(1);
  std::size_t count = 0;
  for (const support::Sample* sample : support::all_samples()) {
    if (sample->message->type_name() != support::full_name<T>) continue;
    for (const std::string& bytes :
         {sample->bytes, sample->scrambled, sample->bytes + sample->scrambled,
          sample->bytes.substr(0, random.below(sample->bytes.size() + 1)),
          random.mutated(sample->scrambled)}) {
      check(bytes);
      if (testing::Test::HasFailure()) return;
    }
    ++count;
  }
  EXPECT_NE(count, 0U);
}

template <class T>
void check_view(const std::string& bytes) {
  EXPECT_EQ(support::view_fault<T>(bytes), "");
}

template <class Target, class Root>
void check_visits(const std::string& bytes) {
  if (const auto root = tfmem::decode<Root>(bytes)) {
    EXPECT_TRUE(support::visits_match<Target>(bytes, *root, false)) << support::to_hex(bytes);
  }
}

TEST(InPlace, AViewEqualsDecode) {
  for_each_input<Probe>(check_view<Probe>);
  for_each_input<XSpace>(check_view<XSpace>);
  for (const support::Capture& profile : support::profiles())
    check_view<XSpace>(support::read_file(profile.path));
}

TEST(InPlace, ForEachVisitsWhatDecodeHoldsInOnePass) {
  for_each_input<XSpace>(check_visits<tfmem::XEvent, XSpace>);
}

TEST(InPlace, ForEachVisitsWhatDecodeHoldsThroughMapsAndOneofs) {
  for_each_input<Probe>(check_visits<MemoryStats, Probe>);
}

}  // namespace
}  // namespace in_place
