// This program must not include <tfmem/text.hpp>. GoogleTest prints the same in every file of a
// program only if `<<` needs no more than the header of the type.

#include <gtest/gtest.h>

#include <string_view>

#include "tfmem/messages/memory_stats.hpp"
#include "tfmem/view.hpp"

namespace {

using tfmem::MemoryStats;

TEST(Printing, NeedsOnlyTheHeaderOfTheMessage) {
  EXPECT_EQ(testing::PrintToString(
                MemoryStats{.temp_memory_size = 1, .persistent_tensor_alloc_ids = {2, 3}}),
            "temp_memory_size: 1 persistent_tensor_alloc_ids: 2 persistent_tensor_alloc_ids: 3");
}

TEST(Printing, NeedsOnlyTheHeaderOfTheView) {
  EXPECT_EQ(testing::PrintToString(tfmem::view<MemoryStats>(std::string_view("\x08\x40")).value()),
            "temp_memory_size: 64");
}

}  // namespace
