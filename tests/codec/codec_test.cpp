// Each call, on a message whose `Codec` is compiled in another file.

#include <gtest/gtest.h>

#include <array>
#include <sstream>
#include <string>
#include <string_view>

#include "messages.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/json.hpp"
#include "tfmem/text.hpp"

namespace codec {
namespace {

Shelf shelf() { return {.number = 7, .counts = {{"a", 1}}}; }

constexpr std::string_view shelf_bytes =
    "\x08\x07\x12\x05\x0a\x01"
    "a\x10\x01";

TEST(Codec, Encodes) {
  EXPECT_EQ(tfmem::encode(shelf()).value(), shelf_bytes);
  EXPECT_EQ(tfmem::encoded_size(shelf()), shelf_bytes.size());
  std::array<char, shelf_bytes.size()> buffer{};
  EXPECT_EQ(tfmem::encode_to(shelf(), buffer).value(), buffer.size());
  std::string twice(shelf_bytes);
  tfmem::append(shelf(), twice).value();
  EXPECT_EQ(twice.substr(shelf_bytes.size()), shelf_bytes);
  EXPECT_EQ(tfmem::encode(Shelf{}).error().code, tfmem::ErrorCode::missing_required);
}

TEST(Codec, DecodesMergesAndViews) {
  Shelf read = tfmem::decode<Shelf>(shelf_bytes).value();
  tfmem::merge_from(shelf_bytes, read).value();
  EXPECT_TRUE(read == shelf());
  EXPECT_TRUE(tfmem::view<Shelf>(shelf_bytes)->to_message() == shelf());
  EXPECT_EQ(tfmem::decode_into(shelf_bytes.substr(0, 5), read).error().path, "counts[0]");
  EXPECT_TRUE(read == Shelf{});
  tfmem::Arena arena;
  EXPECT_EQ(tfmem::decode<Label>(std::string_view("\x10\x05"), arena).value().numbers[0], 5);
}

TEST(Codec, WritesAndReadsAStream) {
  std::stringstream stream;
  tfmem::write_delimited(shelf(), stream).value();
  EXPECT_TRUE(tfmem::read_delimited<Shelf>(stream).value() == shelf());
}

TEST(Codec, WritesAndReadsJsonAndText) {
  const std::string json = tfmem::to_json(shelf()).value();
  EXPECT_EQ(json, R"({"number":7,"counts":{"a":"1"}})");
  EXPECT_TRUE(tfmem::from_json<Shelf>(json).value() == shelf());
  Shelf read;
  tfmem::from_text_into(tfmem::to_text(shelf()), read).value();
  EXPECT_TRUE(read == shelf());
  EXPECT_EQ(tfmem::to_text(Label{"z"}), "text: \"z\"\n");
}

}  // namespace
}  // namespace codec
