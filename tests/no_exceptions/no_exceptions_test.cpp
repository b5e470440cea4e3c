// Built with -fno-exceptions -fno-rtti.

#include <csignal>
#include <sstream>
#include <string>
#include <string_view>

#include <gtest/gtest.h>

#include <tfmem/tfmem.hpp>

#if defined(__cpp_exceptions) || defined(__cpp_rtti)
#error "this test needs exceptions and RTTI to be off"
#endif

namespace tfmem {
namespace {

const AllocationDescription tensor{.requested_bytes = 4096, .allocator_name = "cpu"};

TEST(WithoutExceptions, EveryFormatRoundTrips) {
  EXPECT_EQ(decode<AllocationDescription>(encode(tensor).value()).value(), tensor);
  EXPECT_EQ(from_json<AllocationDescription>(to_json(tensor).value()).value(), tensor);
  EXPECT_EQ(from_text<AllocationDescription>(to_text(tensor)).value(), tensor);

  std::stringstream stream;
  ASSERT_TRUE(write_delimited(tensor, stream));
  EXPECT_EQ(read_delimited<AllocationDescription>(stream).value(), tensor);
}

TEST(WithoutExceptions, BadInputGivesAnError) {
  EXPECT_EQ(decode<AllocationDescription>(std::string_view("\x08")).error().code,
            ErrorCode::truncated);
  EXPECT_EQ(from_json<AllocationDescription>("[]").error().line, 1U);
  EXPECT_EQ(from_text<AllocationDescription>("size: 1").error().code, ErrorCode::unknown_name);
}

TEST(WithoutExceptionsDeathTest, TheValueOfAnErrorAborts) {
  const auto failed = decode<AllocationDescription>(std::string_view("\x08"));
#ifdef _WIN32
  const testing::ExitedWithCode aborted(3);
#else
  const testing::KilledBySignal aborted(SIGABRT);
#endif
  EXPECT_EXIT((void)failed.value(), aborted, "");
}

}  // namespace
}  // namespace tfmem
