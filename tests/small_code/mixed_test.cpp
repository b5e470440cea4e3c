#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "small_code/small_half.hpp"
#include "tfmem/binary.hpp"

namespace {

using tfmem::XLine;

TEST(MixedCode, EachHalfOfAProgramHasItsOwnCodec) {
  const small_half::Decode fast = &tfmem::decode<XLine, const std::string&>;
  EXPECT_NE(small_half::decoder(), fast);
}

TEST(MixedCode, MessagesAndViewsPassBetweenTheHalves) {
  const tfmem::XEvent event{.metadata_id = 7, .stats = {{.metadata_id = 300}}};
  const XLine line{.name = "Stream 1", .events = std::vector(20, event)};
  const std::string bytes = tfmem::encode(line).value();
  EXPECT_EQ(small_half::decoder()(bytes, {}).value(), line);
  EXPECT_EQ(small_half::encode(tfmem::view<XLine>(bytes).value()), bytes);
}

}  // namespace
