#include <gtest/gtest.h>

#include "two_releases/release.hpp"

namespace {

TEST(TwoReleases, KeepTheirOwnDefinitions) {
  ASSERT_EQ(next_release().major_version, this_release().major_version + 1);
  EXPECT_NE(next_release().default_instance, this_release().default_instance);
}

TEST(TwoReleases, ReadEachOthersBytes) {
  EXPECT_EQ(next_release().decode(this_release().encode(4096)), 4096);
  EXPECT_EQ(this_release().decode(next_release().encode(-1)), -1);
}

TEST(TwoReleases, ShareNothingWithABuildOfSmallCode) {
  EXPECT_NE(small_code_release().default_instance, this_release().default_instance);
  EXPECT_EQ(small_code_release().decode(this_release().encode(4096)), 4096);
}

}  // namespace
