#include <gtest/gtest.h>

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "support/bytes.hpp"
#include "support/results.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/view.hpp"

namespace proto2 {
namespace {

using support::payload_field, support::varint_field;

enum class Size : std::int32_t { small = 1, large = 2 };

constexpr auto tfmem_schema(tfmem::Type<Size>) {
  return tfmem::enumeration<Size>("Size", {{"SMALL", Size::small}, {"LARGE", Size::large}});
}

struct Order {
  std::optional<Size> size{};
  std::vector<Size> sizes{};
  std::map<std::int32_t, Size> by_id{};
  std::optional<std::string> note{};
  std::optional<double> price{};
  tfmem::UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(tfmem::Type<Order>) {
  using tfmem::field;
  return tfmem::message(
      "Order", field(1, "size", &Order::size, {.closed_enum = true}),
      field(2, "sizes", &Order::sizes, {.packed = false, .closed_enum = true}),
      field(3, "by_id", &Order::by_id, {.closed_enum = true}),
      field(4, "note", &Order::note, {.default_value = "none", .check_utf8 = false}),
      field(5, "price", &Order::price, {.default_value = 2.5}));
}

using tfmem::operator==;

std::string entry(std::uint64_t key, std::uint64_t value) {
  return payload_field(3, varint_field(1, key) + varint_field(2, value));
}

TEST(Proto2, AClosedEnumsUnnamedValuesAreUnknownFields) {
  const std::string bytes = varint_field(1, 2) + varint_field(1, 9) +
                            payload_field(2, "\x07\x01\x08\x02") + entry(5, 1) + entry(5, 6);
  const std::string unknown =
      varint_field(1, 9) + varint_field(2, 7) + varint_field(2, 8) + entry(5, 6);
  const Order order = tfmem::decode<Order>(bytes).value();
  EXPECT_EQ(tfmem::encode(order).value(),
            varint_field(1, 2) + varint_field(2, 1) + varint_field(2, 2) + entry(5, 1) + unknown);

  Order merged;
  tfmem::merge_from(bytes, merged).value();
  EXPECT_TRUE(merged == order);

  const auto viewed = tfmem::view<Order>(bytes).value();
  const auto sizes = get<&Order::sizes>(viewed);
  const auto by_id = get<&Order::by_id>(viewed);
  EXPECT_EQ(get<&Order::size>(viewed), Size::large);
  EXPECT_EQ(std::vector<Size>(sizes.begin(), sizes.end()), order.sizes);
  EXPECT_EQ(std::distance(by_id.begin(), by_id.end()), 1);
  EXPECT_EQ(viewed.unknown_fields().bytes(), unknown);
}

TEST(Proto2, AnUncheckedStringTakesAnyBytes) {
  const std::string bytes = payload_field(4, "\xff");
  EXPECT_EQ(tfmem::encode(tfmem::decode<Order>(bytes).value()).value(), bytes);
  EXPECT_EQ(support::outcome_of(tfmem::view<Order>(bytes)), "ok");
}

TEST(Proto2, AnAbsentFieldReadsAsItsDefault) {
  const auto check = [](const auto& order) {
    EXPECT_EQ(tfmem::get<"size">(order), Size::small);
    EXPECT_EQ(tfmem::get<"note">(order), "none");
    EXPECT_EQ(tfmem::get<"price">(order), 2.5);
    EXPECT_FALSE(tfmem::has<"price">(order));
  };
  check(Order{});
  check(tfmem::View<Order>());
}

}  // namespace
}  // namespace proto2
