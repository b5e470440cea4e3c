#include "tfmem/messages/tensor_memory_stats.hpp"

#include <gtest/gtest.h>

#include <cstdint>
#include <string>

#include "support/bytes.hpp"
#include "tfmem/binary.hpp"

namespace {

using tfmem::TensorMemoryStats;

// Users store these bytes, so they must never change. `protoc --encode=tfmem.TensorMemoryStats`
// makes them from: total_bytes: 4096 element_size: 4 total_elements: 1024
// overhead_bytes: 18446744073709551615 is_memory_mapped: true
TEST(TensorMemoryStats, KeepsItsStoredFormat) {
  const std::string golden = support::from_hex("088020 1004 188008 20ffffffffffffffffff01 2801");
  const TensorMemoryStats stats{.total_bytes = 4096,
                                .element_size = 4,
                                .total_elements = 1024,
                                .overhead_bytes = UINT64_MAX,
                                .is_memory_mapped = true};
  EXPECT_EQ(tfmem::encode(stats).value(), golden);
  EXPECT_TRUE(tfmem::decode<TensorMemoryStats>(golden) == stats);
}

TensorMemoryStats sized(std::uint64_t data, std::uint64_t overhead) {
  return {.total_bytes = data, .overhead_bytes = overhead};
}

TEST(TensorMemoryStats, EffectiveBytesAreDataPlusOverheadAndSaturate) {
  EXPECT_EQ(sized(4096, 64).effective_bytes(), 4160U);
  EXPECT_EQ(sized(UINT64_MAX - 2, 1).effective_bytes(), UINT64_MAX - 1);
  EXPECT_EQ(sized(UINT64_MAX - 2, 3).effective_bytes(), UINT64_MAX);
  EXPECT_EQ(sized(UINT64_MAX, UINT64_MAX).effective_bytes(), UINT64_MAX);
}

TEST(TensorMemoryStats, EfficiencyIsDataOverEffectiveBytesAndOneWhenThereAreNone) {
  EXPECT_EQ(sized(3, 1).efficiency(), 0.75);
  EXPECT_EQ(sized(0, 1).efficiency(), 0.0);
  EXPECT_EQ(sized(0, 0).efficiency(), 1.0);
}

}  // namespace
