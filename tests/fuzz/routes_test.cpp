#include <gtest/gtest.h>

#include <cstddef>
#include <string>

#include "support/bytes.hpp"
#include "support/checks.hpp"
#include "support/subject.hpp"

namespace {

TEST(Routes, ForEachVisitsWhatDecodeHoldsWhereFieldsAndKeysComeAgain) {
  for (const support::SampleSet& set : support::sample_sets()) {
    for (std::size_t i = 1; i < set.random.size(); ++i) {
      const support::Sample& sample = set.random[i];
      const std::string bytes = sample.bytes + set.random[i - 1].scrambled + sample.scrambled;
      ASSERT_EQ(support::check_for_each(bytes), "") << support::to_hex(bytes);
    }
  }
}

}  // namespace
