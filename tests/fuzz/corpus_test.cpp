// Replays the fuzzers' seeds, with no fuzzing engine.

#include <gtest/gtest.h>

#include <string>
#include <utility>

#include "support/bytes.hpp"
#include "support/checks.hpp"
#include "support/data.hpp"
#include "support/random.hpp"

namespace {

TEST(Corpus, EachSeedAndSomeMutationsOfItPassTheirCheck) {
  const std::pair<const char*, support::Check> targets[] = {
      {"profile", support::check_profile},   {"program", support::check_program},
      {"analysis", support::check_analysis}, {"binary", support::check_binary},
      {"view", support::check_view},         {"delimited", support::check_delimited},
      {"for_each", support::check_for_each}, {"json", support::check_json},
      {"text", support::check_text},         {"well_known", support::check_well_known},
      {"log", support::check_log},           {"events", support::check_events},
      {"load", support::check_load},         {"failures", support::check_failures}};
  for (const auto& [target, check] : targets) {
    const auto corpus = support::corpus(target);
    EXPECT_FALSE(corpus.empty()) << target;
    for (const auto& [name, seed] : corpus) {
      support::Random random(1);
      for (int round = 0; round < 30; ++round) {
        const support::ExactBuffer input(round == 0 ? seed : random.mutated(seed));
        ASSERT_EQ(check(input.view()), "") << target << '/' << name << ", round " << round;
      }
    }
  }
}

}  // namespace
