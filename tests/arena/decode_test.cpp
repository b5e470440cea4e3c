// Decoding into an arena, against decoding a message that owns its content.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "support/arena_agreement.hpp"
#include "support/borrowed_everything.hpp"
#include "support/bytes.hpp"
#include "support/kernels.hpp"
#include "support/random.hpp"
#include "support/samples.hpp"
#include "support/time_limit.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/json.hpp"
#include "tfmem/text.hpp"
#include "tfmem/well_known.hpp"

namespace arena_decode {
namespace {

using support::arena_fault, support::BorrowedEverything, support::Color, support::Everything;
using support::payload_field, support::varint_field;

static_assert(std::is_trivially_destructible_v<BorrowedEverything>);
static_assert(std::is_aggregate_v<BorrowedEverything>);

std::string random_bytes(support::Random& random) {
  return tfmem::encode(support::random_message<Everything>(random, {.binary_only = true})).value();
}

TEST(ArenaDecode, GivesTheValuesAndErrorsOfAnOwningMessage) {
  support::for_each_kernel([](std::string_view) {
    support::Random random(1);
    tfmem::Arena arena;
    for (int round = 0; round < 300; ++round) {
      arena.reset();
      const std::string bytes = random_bytes(random);
      // One after another, the two have submessages in pieces and keys that repeat.
      for (const std::string& input : {bytes, bytes + random_bytes(random), random.mutated(bytes)})
        ASSERT_EQ((arena_fault<Everything, BorrowedEverything>(input, arena)), "")
            << support::to_hex(input);
      const tfmem::Limits shallow{.max_depth = static_cast<int>(random.below(4))};
      ASSERT_EQ((arena_fault<Everything, BorrowedEverything>(bytes, arena, shallow)), "");
    }
  });
}

TEST(ArenaDecode, WritesTheSameJsonAndTextAndComparesByValue) {
  support::Random random(2);
  tfmem::Arena arena;
  for (int round = 0; round < 100; ++round) {
    const std::string bytes = random_bytes(random);
    const auto owning = tfmem::decode<Everything>(bytes).value();
    const auto borrowed = tfmem::decode<BorrowedEverything>(bytes, arena).value();
    ASSERT_EQ(tfmem::to_json(borrowed).value(), tfmem::to_json(owning).value());
    ASSERT_EQ(tfmem::to_text(borrowed), tfmem::to_text(owning));
    ASSERT_EQ(tfmem::encoded_size(borrowed), bytes.size());
    ASSERT_EQ(std::hash<BorrowedEverything>{}(borrowed), std::hash<Everything>{}(owning));
    ASSERT_TRUE(borrowed == tfmem::decode<BorrowedEverything>(bytes, arena).value());
    const std::string other = random_bytes(random);
    ASSERT_EQ(borrowed == tfmem::decode<BorrowedEverything>(other, arena).value(), bytes == other);
  }
}

/// Each kind of member that the arena holds, for the tests of order, growth and proto2's options.
template <bool borrowed>
struct Index {
  template <class Value>
  using List = std::conditional_t<borrowed, std::span<const Value>, std::vector<Value>>;
  template <class Key, class Value>
  using Map = std::conditional_t<borrowed, tfmem::BorrowedMap<Key, Value>, std::map<Key, Value>>;

  Map<std::int32_t, std::int64_t> by_number{};
  Map<std::conditional_t<borrowed, std::string_view, std::string>, Color> by_name{};
  List<Color> colors{};
  std::conditional_t<borrowed, tfmem::BorrowedBox<Index>, tfmem::Box<Index>> inner{};
  std::optional<std::int32_t> id{};
  std::conditional_t<borrowed, tfmem::BorrowedUnknownFields, tfmem::UnknownFields> unknown_fields{};
};

template <bool borrowed>
constexpr auto tfmem_schema(tfmem::Type<Index<borrowed>>) {
  using tfmem::field;
  using T = Index<borrowed>;
  return tfmem::message("Index", field(1, "by_number", &T::by_number),
                        field(2, "by_name", &T::by_name, {.closed_enum = true}),
                        field(3, "colors", &T::colors, {.closed_enum = true}),
                        field(4, "inner", &T::inner), field(5, "id", &T::id, {.required = true}));
}

std::string numbered(std::uint64_t key, std::uint64_t value) {
  return payload_field(1, varint_field(1, key) + varint_field(2, value));
}

std::string random_index(support::Random& random, int levels) {
  std::string bytes = random.one_in(20) ? "" : varint_field(5, 1);
  const std::size_t keys = 1 + random.below(80);
  for (std::size_t count = random.below(150); count != 0; --count) {
    const std::uint64_t key = random.below(keys);
    const std::string color = varint_field(2, random.below(4));
    const std::string fields[] = {numbered(key - 9, count), numbered(key, count),
                                  payload_field(2, payload_field(1, std::to_string(key)) + color),
                                  payload_field(1, varint_field(2, count)),
                                  varint_field(3, random.below(4))};
    bytes += fields[random.below(std::size(fields))];
    if (levels != 0 && random.one_in(50))
      bytes += payload_field(4, random_index(random, levels - 1));
  }
  return bytes;
}

TEST(ArenaDecode, OrdersMapsOfAnySizeAndKeepsProto2sRules) {
  support::Random random(3);
  tfmem::Arena arena;
  for (int round = 0; round < 300; ++round) {
    arena.reset();
    const std::string bytes = random_index(random, 2);
    ASSERT_EQ((arena_fault<Index<false>, Index<true>>(bytes, arena)), "") << support::to_hex(bytes);
  }
}

TEST(ArenaDecode, AMapPassesTheLimitOnMemoryAtTheSameEntry) {
  std::string bytes = varint_field(5, 1);
  for (std::uint64_t key = 0; key != 40; ++key) bytes += numbered(key, 1);
  tfmem::Arena arena;
  for (std::size_t most = 0; most < 2500; most += 13) {
    for (const std::string& input : {bytes, bytes.substr(0, 13)})
      ASSERT_EQ((arena_fault<Index<false>, Index<true>>(input, arena, {.max_memory = most})), "");
  }
}

TEST(ArenaDecode, AViewHasTheUnknownFieldsOfTheOwningMessage) {
  support::Random random(4);
  for (int round = 0; round < 100; ++round) {
    const std::string bytes = varint_field(5, 1) + random_index(random, 0);
    ASSERT_EQ(tfmem::view<Index<true>>(bytes).value().unknown_fields(),
              tfmem::decode<Index<false>>(bytes).value().unknown_fields);
  }
}

TEST(ArenaDecode, AnAnyThatHoldsSuchAMessageIsWrittenButNotRead) {
  const tfmem::Any any{"type.googleapis.com/Index",
                       varint_field(5, 1) + numbered(2, 1) + numbered(1, 3)};
  constexpr auto types = tfmem::any_types<Index<true>>;
  const std::string json = tfmem::to_json(any, {.any_types = types}).value();
  EXPECT_EQ(json, R"({"@type":"type.googleapis.com/Index","byNumber":{"1":"3","2":"1"},"id":1})");
  EXPECT_EQ(tfmem::from_json<tfmem::Any>(json, {.any_types = types}).error().code,
            tfmem::ErrorCode::wrong_type);
}

TEST(ArenaDecode, TakesLinearTimeAndMemoryForManyPieces) {
  const support::TimeLimit limit(20);
  constexpr std::uint64_t pieces = 100'000;
  std::string bytes = varint_field(5, 1);
  for (std::uint64_t i = 0; i != pieces; ++i) {
    bytes += payload_field(
        4, varint_field(5, 1) + numbered(pieces - i, i) + varint_field(3, 1) + varint_field(9, i));
  }
  tfmem::Arena arena;
  const auto index = tfmem::decode<Index<true>>(bytes, arena).value();
  EXPECT_EQ(index.inner->colors.size(), pieces);
  EXPECT_EQ(index.inner->by_number.size(), pieces);
  EXPECT_EQ(index.inner->by_number.find(1)->second, pieces - 1);
  EXPECT_FALSE(index.inner->by_number.contains(0));
  EXPECT_LT(arena.heap_bytes(), 20 * bytes.size());
}

TEST(ArenaDecode, StopsAtTheLimitOnMemoryAndGivesBackWhatItTook) {
  std::string bytes;
  for (int i = 0; i != 1000; ++i) bytes += payload_field(3, "");
  std::vector<char> buffer(20 * sizeof(BorrowedEverything));
  tfmem::Arena arena(buffer);
  const auto refused = tfmem::decode<BorrowedEverything>(bytes, arena, {.max_memory = 10'000});
  EXPECT_EQ(refused.error().code, tfmem::ErrorCode::memory_limit);
  const std::string cut = bytes.substr(0, 20) + "\x08";
  for (int i = 0; i != 100; ++i) ASSERT_FALSE(tfmem::decode<BorrowedEverything>(cut, arena));
  EXPECT_EQ(arena.heap_bytes(), 0);
}

/// Its members start out pointing at memory that no decode may touch.
struct Preset {
  static inline std::int32_t numbers[] = {1, 2};
  static inline Index<true> index{.id = 7};

  std::span<std::int32_t> list{numbers};
  tfmem::BorrowedBox<Index<true>> box{&index};
};

constexpr auto tfmem_schema(tfmem::Type<Preset>) {
  return tfmem::message("Preset", tfmem::field(1, "list", &Preset::list),
                        tfmem::field(2, "box", &Preset::box));
}

TEST(ArenaDecode, NeitherKeepsNorChangesWhatAnInitializerPointsTo) {
  tfmem::Arena arena;
  const auto blank = tfmem::decode<Preset>(std::string_view(), arena).value();
  EXPECT_TRUE(blank.list.empty() && !blank.box);
  const std::string bytes = varint_field(1, 9) + payload_field(2, varint_field(5, 8));
  const auto filled = tfmem::decode<Preset>(bytes, arena).value();
  EXPECT_EQ(tfmem::get<"id">(*filled.box), 8);
  EXPECT_EQ(filled.list.size(), 1);
  EXPECT_EQ(Preset::numbers[0], 1);
  EXPECT_EQ(Preset::index.id, 7);
}

TEST(ArenaDecode, TakesAMessageThatOwnsItsContentAndLeavesTheArenaEmpty) {
  tfmem::Arena arena;
  const std::string bytes = varint_field(5, 1) + numbered(1, 2);
  EXPECT_EQ(tfmem::decode<Index<false>>(bytes, arena).value().by_number.at(1), 2);
  EXPECT_EQ(arena.heap_bytes(), 0);
}

}  // namespace
}  // namespace arena_decode
