#include "tfmem/schema/unknown_fields.hpp"

#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "support/bytes.hpp"
#include "support/listing.hpp"
#include "support/results.hpp"

namespace {

using support::code_of, support::from_hex, support::unknown_listing;
using tfmem::UnknownFields;

static_assert(sizeof(UnknownFields) == sizeof(void*));

UnknownFields one_of_each() {
  UnknownFields inner;
  inner.add_varint(1, 2).value();
  inner.add_group(300, {}).value();
  UnknownFields fields;
  fields.add_varint(1, 300).value();
  fields.add_fixed32(2, 5).value();
  fields.add_group(300, inner).value();
  fields.add_fixed64(1, 6).value();
  fields.add_bytes(536870911, std::string_view("hi")).value();
  return fields;
}

TEST(UnknownFields, AreEncodedInTheOrderTheyWereAdded) {
  EXPECT_EQ(
      one_of_each().bytes(),
      from_hex("08ac02 1505000000 e312 0802 e312e412 e412 090600000000000000 faffffff0f026869"));
}

TEST(UnknownFields, IterateWithNumberTypeAndValue) {
  EXPECT_EQ(unknown_listing(one_of_each()),
            "1/0=300 2/5=5 300/3={ 1/0=2 300/3={ } } 1/1=6 536870911/2=6869 ");
  EXPECT_EQ(unknown_listing(UnknownFields()), "");
}

TEST(UnknownFields, APayloadIsNoGroup) {
  UnknownFields fields;
  fields.add_bytes(1, from_hex("0801")).value();
  EXPECT_EQ(unknown_listing(fields.begin()->group()), "");
}

TEST(UnknownFields, RefuseANumberOutOfRangeAndStayAsTheyWere) {
  UnknownFields fields = one_of_each();
  for (const std::uint32_t number : {0U, 536870912U}) {
    EXPECT_EQ(code_of(fields.add_varint(number, 1)), tfmem::ErrorCode::bad_tag);
    EXPECT_EQ(code_of(fields.add_bytes(number, {})), tfmem::ErrorCode::bad_tag);
    EXPECT_EQ(code_of(fields.add_group(number, fields)), tfmem::ErrorCode::bad_tag);
  }
  EXPECT_TRUE(fields == one_of_each());
}

TEST(UnknownFields, EraseTakesEveryFieldOfANumberButNoneInsideGroups) {
  UnknownFields fields = one_of_each();
  EXPECT_EQ(fields.erase(7), 0U);
  EXPECT_TRUE(fields == one_of_each());
  EXPECT_EQ(fields.erase(1), 2U);
  EXPECT_EQ(unknown_listing(fields), "2/5=5 300/3={ 1/0=2 300/3={ } } 536870911/2=6869 ");
  EXPECT_EQ(fields.erase(300) + fields.erase(2) + fields.erase(536870911), 3U);
  EXPECT_TRUE(fields.empty());
}

TEST(UnknownFields, CopiesAreIndependentAndClearedOnesEqualNewOnes) {
  UnknownFields fields = one_of_each();
  UnknownFields copy;
  copy.add_varint(9, 9).value();
  copy = fields;
  fields.clear();
  EXPECT_TRUE(fields == UnknownFields());
  EXPECT_TRUE(copy == one_of_each());
  const UnknownFields& same = copy;
  copy = same;
  fields = std::move(copy);
  EXPECT_TRUE(fields == one_of_each());
}

TEST(UnknownFields, CanBeAddedToThemselves) {
  UnknownFields fields = one_of_each();
  std::string expected(fields.bytes());
  for (int round = 0; round < 3; ++round) {
    fields.append(fields);
    expected += expected;
    fields.add_bytes(3, fields.bytes()).value();
    expected += support::payload_field(3, expected);
    fields.add_group(4, fields).value();
    expected += support::group_field(4, expected);
    ASSERT_EQ(fields.bytes(), expected);
  }
}

TEST(UnknownFields, PostfixIncrementGivesTheFieldBefore) {
  tfmem::UnknownFields fields;
  fields.add_varint(1, 0).value();
  fields.add_varint(2, 0).value();
  auto field = fields.begin();
  EXPECT_EQ((field++)->number, 1U);
  EXPECT_EQ(field->number, 2U);
}

}  // namespace
