#include <gtest/gtest.h>

#include <optional>
#include <string_view>

#include "no_exceptions/strict.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/messages/memory_stats.hpp"

TEST(MixedExceptions, EachHalfOfAProgramFailsInItsOwnWay) {
  const std::string_view cut = "\x08\x80";
  const tfmem::Box<int> empty;
  EXPECT_THROW(tfmem::decode<tfmem::MemoryStats>(cut).value(), tfmem::BadResultAccess);
  EXPECT_THROW(static_cast<void>(empty.value()), std::bad_optional_access);
  EXPECT_EQ(strict::temp_memory_size("\x08\x01"), 1);
  EXPECT_DEATH(strict::temp_memory_size(cut), "the data is cut short");
}
