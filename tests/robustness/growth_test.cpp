// Memory, time and stack that must not grow with the number of calls, or with a message's depth.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "robustness/heap.hpp"
#include "support/bytes.hpp"
#include "support/results.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/view.hpp"

namespace growth {
namespace {

using support::code_of, support::payload_field, support::repeat, support::varint_field;

struct Cell {
  std::string text{};
  std::vector<std::int64_t> numbers{};
  std::vector<std::string> words{};
  tfmem::UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(tfmem::Type<Cell>) {
  return tfmem::message("Cell", tfmem::field(1, "text", &Cell::text),
                        tfmem::field(2, "numbers", &Cell::numbers),
                        tfmem::field(3, "words", &Cell::words));
}

struct Row {
  std::vector<Cell> cells{};
  std::map<std::int64_t, Cell> by_key{};
  std::string_view name{};
};

constexpr auto tfmem_schema(tfmem::Type<Row>) {
  return tfmem::message("Row", tfmem::field(1, "cells", &Row::cells),
                        tfmem::field(2, "by_key", &Row::by_key),
                        tfmem::field(3, "name", &Row::name));
}

struct Table {
  std::vector<Row> rows{};
};

constexpr auto tfmem_schema(tfmem::Type<Table>) {
  return tfmem::message("Table", tfmem::field(1, "rows", &Table::rows));
}

struct Tags {
  std::map<std::string, bool> by_name{};
  std::vector<Tags> children{};
};

constexpr auto tfmem_schema(tfmem::Type<Tags>) {
  return tfmem::message("Tags", tfmem::field(1, "by_name", &Tags::by_name),
                        tfmem::field(2, "children", &Tags::children));
}

struct Link {
  std::string text{};
  tfmem::Box<Link> next{};
};

constexpr auto tfmem_schema(tfmem::Type<Link>) {
  return tfmem::message("Link", tfmem::field(1, "text", &Link::text),
                        tfmem::field(2, "next", &Link::next));
}

std::string entry(std::uint64_t key, std::string_view cell) {
  return payload_field(2, varint_field(1, key) + payload_field(2, cell));
}

TEST(Growth, AUsedMessageKeepsLittleMoreThanTheLimit) {
  constexpr tfmem::Limits limits{.max_memory = 128 << 10};
  constexpr std::size_t size = 100'000;
  const std::string large_cells[] = {
      payload_field(1, std::string(size, 'x')), payload_field(2, std::string(size / 8, '\1')),
      repeat(payload_field(3, ""), size / 32), payload_field(3, std::string(size, 'x')),
      payload_field(9, std::string(size, 'x'))};
  for (const std::string& large : large_cells) {
    for (const bool in_map : {false, true}) {
      // Each row has its one large cell in another place.
      std::string stream;
      std::string table;
      for (std::uint64_t place = 0; place < 20; ++place) {
        std::string row;
        for (std::uint64_t i = 0; i <= place; ++i) {
          const std::string cell = i == place ? large : payload_field(3, "");
          row += in_map ? entry(i, cell) : payload_field(1, cell);
        }
        stream += support::varint(row.size()) + row;
        table += payload_field(1, row);
      }
      int rows = 0;
      const heap::Watch watch({.cap = 4 * *limits.max_memory});
      for (const auto& row : tfmem::delimited<Row>(stream, limits)) rows += row ? 1 : 0;
      tfmem::for_each<Row, Table>(table, [&rows](const Row&) { ++rows; }, limits).value();
      EXPECT_EQ(rows, 40);
    }
  }
}

TEST(Growth, MergesUnderASmallLimitSeldomMoveTheList) {
  const std::string one = payload_field(1, "");
  Row row;
  EXPECT_LT(heap::allocations_in([&] {
              for (int i = 0; i < 20'000; ++i)
                tfmem::merge_from(one, row, {.max_memory = 256}).value();
            }),
            40U);
  EXPECT_EQ(row.cells.size(), 20'000U);
}

TEST(Growth, KeysThatWereOnceLongDoNotPileUp) {
  constexpr tfmem::Limits limits{.max_memory = 128 << 10};
  const auto child = [](std::size_t key_size) {
    return payload_field(
        2, payload_field(1, payload_field(1, std::string(key_size, 'x')) + varint_field(2, 1)));
  };
  Tags used;
  for (std::size_t place = 0; place < 20; ++place) {
    const std::string bytes =
        repeat(child(1), place) + child(100'000) + repeat(child(1), 20 - place);
    tfmem::decode_into(bytes, used, limits).value();
    std::size_t held = 0;
    for (const Tags& tags : used.children) held += tags.by_name.begin()->first.capacity();
    ASSERT_LT(held, 4 * *limits.max_memory);
  }
}

TEST(Growth, MergesIntoABorrowingMessageDoNotSearchItsMap) {
  Row row;
  const heap::Watch ends_a_quadratic_run;
  for (std::uint64_t key = 0; key < 200'000; ++key) {
    const std::string bytes = entry(key, "");
    tfmem::merge_from(bytes, row).value();
  }
  EXPECT_EQ(row.by_key.size(), 200'000U);
}

TEST(Growth, AMergeStillRefusesToReplaceTheMapValueThatItIsReading) {
  Row row{.by_key = {{1, {.text = entry(1, payload_field(1, std::string(40, 'x')))}}}};
  EXPECT_EQ(code_of(tfmem::merge_from(row.by_key[1].text, row)), tfmem::ErrorCode::aliased);
}

TEST(Growth, ADecodeAgainReusesAMapsNodesAndAViewAllocatesNothing) {
  const std::string bytes =
      entry(1, payload_field(1, std::string(40, 'x'))) + entry(2, varint_field(2, 1));
  Row row = tfmem::decode<Row>(bytes).value();
  std::size_t seen = 0;
  EXPECT_EQ(heap::allocations_in([&] {
              tfmem::decode_into(bytes, row).value();
              for (const auto& [key, cell] : get<&Row::by_key>(tfmem::view<Row>(bytes).value()))
                seen += get<&Cell::text>(cell).size();
            }),
            0U);
  EXPECT_EQ(seen, 40U);
}

TEST(Growth, AChainFarPastTheDepthLimitIsRefusedByEveryEncoder) {
  Link head{.text = std::string(1000, 'x')};
  Link* last = &head;
  for (int i = 0; i < 500'000; ++i) last = &last->next.emplace();
  std::string bytes;
  std::ostringstream stream;
  char buffer[4096];
  EXPECT_EQ(code_of(tfmem::encode(head)), tfmem::ErrorCode::depth_limit);
  EXPECT_EQ(code_of(tfmem::append(head, bytes)), tfmem::ErrorCode::depth_limit);
  EXPECT_EQ(code_of(tfmem::encode_to(head, stream)), tfmem::ErrorCode::depth_limit);
  EXPECT_EQ(code_of(tfmem::write_delimited(head, buffer)), tfmem::ErrorCode::depth_limit);
  // The destructor would recurse as deep as the chain.
  while (head.next) head.next = tfmem::Box<Link>(std::move(head.next->next));
}

}  // namespace
}  // namespace growth
