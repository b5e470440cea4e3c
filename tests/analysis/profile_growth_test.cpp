// Who is blamed when a profile's level keeps rising.

#include <gmock/gmock.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "analysis/plane_writer.hpp"
#include "analysis/shared.hpp"

namespace {

using namespace plane_writer;
using testing::ElementsAre;
using tfmem::Holder;

TEST(AnalyzeProfile, NamesTheOperationThatLeaks) {
  const auto growth = analyze_file("profile_eager_leak").allocators.value().at(0).growth;
  EXPECT_EQ(growth, (tfmem::Growth{5, 2'234'880, {{"Fill", 2'234'880}}}));
}

TEST(AnalyzeProfile, BlamesNoOperationThatOnlyReplacesBuffers) {
  const std::string remainder(tfmem::Growth::remainder);
  EXPECT_EQ(analyze_faulty_profile("leak_beside_queue").allocators.value().at(0).growth,
            (tfmem::Growth{7, 1'439'744, {{"Tanh", 458'752}, {remainder, 980'992}}}));
  EXPECT_EQ(analyze_faulty_profile("leak_between_steps").allocators.value().at(0).growth,
            (tfmem::Growth{7, 3'846'656, {{"Tanh", 3'846'656}}}));
}

/// The holders of a rise in which each step keeps two buffers and frees one from before the
/// profile.
std::vector<Holder> gains_with(std::int64_t leaked, std::int64_t queued, std::int64_t freed) {
  PlaneWriter writer;
  std::int64_t level = 10'000;
  for (std::int64_t step = 0; step < 4; ++step) {
    const std::int64_t start = 10 * step;
    writer.step(step, start, start + 9);
    writer.allocate(start + 1, level += leaked, start + 1, leaked, {{"tf_op", text("leak")}});
    writer.allocate(start + 2, level += queued, start + 2, queued, {{"tf_op", text("queue")}});
    writer.free(start + 3, level -= freed, 500 + step);
  }
  return allocator_of(writer).growth.value().holders;
}

TEST(AnalyzeProfile, DeductsEarlierBuffersFromTheOperationThatReplacesThem) {
  const std::string remainder(tfmem::Growth::remainder);
  EXPECT_THAT(gains_with(60, 50, 50), ElementsAre(Holder{"leak", 180}));
  EXPECT_THAT(gains_with(10, 500, 503), ElementsAre(Holder{"leak", 30}, Holder{remainder, -9}));
  EXPECT_THAT(gains_with(50, 50, 50), ElementsAre(Holder{"leak or queue", 150}));
  EXPECT_THAT(gains_with(60, 50, 1),
              ElementsAre(Holder{"leak", 180}, Holder{"queue", 150}, Holder{remainder, -3}));
}

}  // namespace
