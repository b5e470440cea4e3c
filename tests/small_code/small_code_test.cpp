// The one build of the codec that `TFMEM_SMALL_CODE` leaves, on every shape of field.

#include <gtest/gtest.h>

#include <string>

#include "support/everything.hpp"
#include "support/random.hpp"
#include "support/samples.hpp"
#include "support/view_agreement.hpp"
#include "tfmem/binary.hpp"

namespace small_code {
namespace {

using support::Everything;

static_assert(tfmem::detail::wants_small_code);

TEST(SmallCode, ReadsWhatItWritesIntoAUsedMessageAndThroughAView) {
  support::Random random(1);
  Everything used;
  for (int round = 0; round < 300; ++round) {
    const auto message = support::random_message<Everything>(random, {.binary_only = true});
    const std::string bytes = tfmem::encode(message).value();
    tfmem::decode_into(bytes, used).value();
    ASSERT_TRUE(used == message) << support::to_hex(bytes);
    ASSERT_EQ(support::view_fault<Everything>(bytes), "");
    ASSERT_EQ(support::view_fault<Everything>(random.mutated(bytes)), "");
  }
}

}  // namespace
}  // namespace small_code
