#include <gmock/gmock.h>

#include <cstdint>
#include <sstream>
#include <string>
#include <vector>

#include "tfmem/files.hpp"

namespace {

using testing::ElementsAre;
using testing::StartsWith;

TEST(InputFile, PeeksAndSkipsAcrossBlocks) {
  std::istringstream stream(std::string(200'000, 'a') + "tail");
  tfmem::InputFile file(stream);
  EXPECT_GE(file.peek(100'000).size(), 100'000U);
  EXPECT_TRUE(file.skip(200'000));
  EXPECT_EQ(file.peek(SIZE_MAX), "tail");
  EXPECT_FALSE(file.skip(UINT64_MAX));
  EXPECT_EQ(file.position(), 200'004U);
}

TEST(InputFile, DoesNotTripAStreamThatThrowsOnFailure) {
  std::istringstream stream("short");
  stream.exceptions(std::ios::failbit | std::ios::badbit);
  EXPECT_EQ(tfmem::InputFile(stream).peek(100), "short");
}

TEST(Readers, GiveOneErrorForAMissingFile) {
  std::vector<std::string> seen;
  for (const auto& trace : tfmem::EventReader("absent")) seen.push_back(trace.error().message());
  for (const auto& step : tfmem::MemoryLogReader("absent")) seen.push_back(step.error().message());
  const auto names_the_file = StartsWith("absent: cannot be opened");
  EXPECT_THAT(seen, ElementsAre(names_the_file, names_the_file));
}

}  // namespace
