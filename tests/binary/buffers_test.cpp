#include <gtest/gtest.h>

#include <cstddef>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "support/bytes.hpp"
#include "support/results.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/messages/allocation_description.hpp"

namespace buffers {
namespace {

using support::code_of, tfmem::AllocationDescription, tfmem::ErrorCode;

TEST(Buffers, BytesTakeAPointerToVoid) {
  char data[] = "\x08\x40";
  EXPECT_EQ(tfmem::decode<AllocationDescription>(tfmem::Bytes(static_cast<const void*>(data), 2))
                ->requested_bytes,
            64);
  EXPECT_EQ(tfmem::Bytes(static_cast<void*>(data), 2).view(), "\x08\x40");
}

TEST(Buffers, Char8ContainersGetTheSameBytes) {
  const AllocationDescription tensor{.requested_bytes = -1};
  std::u8string text;
  std::vector<char8_t> list;
  tfmem::append(tensor, text).value();
  tfmem::append(tensor, list).value();
  EXPECT_EQ(tfmem::Bytes(text).view(), tfmem::encode(tensor).value());
  EXPECT_EQ(tfmem::Bytes(list).view(), tfmem::encode(tensor).value());
}

TEST(Buffers, ADelimitedMessageFitsAFixedBufferExactly) {
  for (const std::size_t name_size : {0U, 125U, 126U, 20'000U}) {
    const AllocationDescription tensor{.allocator_name = std::string(name_size, 'x')};
    std::string expected;
    tfmem::write_delimited(tensor, expected).value();
    support::ExactBuffer buffer(expected.size());
    EXPECT_EQ(tfmem::write_delimited(tensor, buffer).value(), expected.size());
    EXPECT_EQ(buffer.view(), expected);
    EXPECT_EQ(
        code_of(tfmem::write_delimited(tensor, std::span(buffer.data(), expected.size() - 1))),
        ErrorCode::buffer_too_small);
  }
}

TEST(Buffers, OnlyAnIncompleteFrameIsTruncated) {
  for (const std::string_view hex : {"02 0880", "02 1a05", "01 0d"}) {
    const std::string frame = support::from_hex(hex);
    std::string_view whole = frame;
    std::string_view cut = whole.substr(0, whole.size() - 1);
    std::istringstream stream(frame);
    EXPECT_EQ(code_of(tfmem::read_delimited<AllocationDescription>(whole)), ErrorCode::bad_length);
    EXPECT_EQ(code_of(tfmem::read_delimited<AllocationDescription>(stream)), ErrorCode::bad_length);
    EXPECT_EQ(code_of(tfmem::read_delimited<AllocationDescription>(cut)), ErrorCode::truncated);
  }
}

}  // namespace
}  // namespace buffers
