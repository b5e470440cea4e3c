// Making and changing messages that own nothing.

#include <gtest/gtest.h>

#include <array>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

#include "support/borrowed_everything.hpp"
#include "support/bytes.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/messages/xplane.hpp"
#include "tfmem/reflection.hpp"
#include "tfmem/text.hpp"

namespace arena_edit {
namespace {

using support::BorrowedEverything, support::Everything;

/// A line whose events stay in the caller's array.
struct Line {
  std::string name{};
  std::span<const tfmem::XEvent> events{};
};

constexpr auto tfmem_schema(tfmem::Type<Line>) {
  return tfmem::message("Line", tfmem::field(2, "name", &Line::name),
                        tfmem::field(4, "events", &Line::events));
}

TEST(Spans, AreEncodedFromTheCallersOwnArrays) {
  const std::array<tfmem::XEvent, 2> events{{{.metadata_id = 1}, {.duration_ps = 300}}};
  const tfmem::XLine owning{.name = "a", .events = {events.begin(), events.end()}};
  EXPECT_EQ(tfmem::encode(Line{"a", events}).value(), tfmem::encode(owning).value());
}

struct Event {
  std::span<const tfmem::XStat> stats{};
};

constexpr auto tfmem_schema(tfmem::Type<Event>) {
  return tfmem::message("tensorflow.profiler.XEvent", tfmem::field(4, "stats", &Event::stats));
}

TEST(Spans, CanBeAddedToABuilder) {
  const std::array<tfmem::XStat, 2> stats{{{.metadata_id = 1}, {.metadata_id = 2}}};
  tfmem::Builder<tfmem::XLine> line;
  line.add<&tfmem::XLine::events>(Event{stats});
  const tfmem::XLine whole{.events = {{.stats = {stats.begin(), stats.end()}}}};
  EXPECT_EQ(tfmem::encode(line).value(), tfmem::encode(whole).value());
}

TEST(BorrowedMap, TakesOnlyEntriesInRisingOrder) {
  using Map = tfmem::BorrowedMap<std::int64_t, float>;
  std::array<Map::value_type, 3> entries{{{-1, 1.0F}, {4, 2.0F}, {6, 3.0F}}};
  const BorrowedEverything message{.float_by_sint64 = Map::over(entries).value()};
  const Everything owning{.float_by_sint64 = {entries.begin(), entries.end()}};
  EXPECT_EQ(tfmem::encode(message).value(), tfmem::encode(owning).value());
  EXPECT_EQ(message.float_by_sint64.find(4), &entries[1]);
  EXPECT_EQ(message.float_by_sint64.find(5), message.float_by_sint64.end());
  EXPECT_EQ(message.float_by_sint64.at(6), 3.0F);
  EXPECT_THROW(static_cast<void>(message.float_by_sint64.at(5)), std::out_of_range);
  entries[2].first = 4;
  EXPECT_EQ(Map::over(entries).error().code, tfmem::ErrorCode::bad_value);
}

TEST(ArenaMessage, CanBeChangedAndReadByName) {
  const std::string bytes = tfmem::encode(Everything{.children = {{.renamed = "old"}}}).value();
  tfmem::Arena arena;
  auto message = tfmem::decode<BorrowedEverything>(bytes, arena).value();
  message.children[0].renamed = arena.copy(std::string("new"));
  tfmem::ensure<"chosen_child">(message, arena).last_number = 4;
  tfmem::ensure<"lists">(message, arena).int32_list = arena.make_list<std::int32_t>(2);
  EXPECT_EQ(tfmem::ensure<"chosen_child">(message, arena).last_number, 4);
  EXPECT_EQ(tfmem::get<"children">(message).size(), 1);
  EXPECT_EQ(tfmem::reflect(message).size("children").value(), 1);

  Everything expected{.lists = {{.int32_list = {0, 0}}}, .children = {{.renamed = "new"}}};
  tfmem::ensure<"chosen_child">(expected).last_number = 4;
  EXPECT_EQ(tfmem::encode(message).value(), tfmem::encode(expected).value());
  tfmem::clear(message);
  EXPECT_EQ(tfmem::encoded_size(message), 0);
}

TEST(ArenaMessage, ASelectedBoxThatIsEmptyReadsAsBlankUntilItIsEnsured) {
  BorrowedEverything message{.choice = tfmem::BorrowedBox<BorrowedEverything>()};
  EXPECT_EQ(tfmem::encode(message).value(), support::payload_field(12, ""));
  tfmem::discard_unknown_fields(message);
  tfmem::Arena arena;
  tfmem::ensure<"chosen_child">(message, arena).renamed = "x";
  EXPECT_EQ(tfmem::get<"chosen_child">(message).renamed, "x");
}

struct Wide {
  struct Kinds : tfmem::Alternatives<std::string_view, Wide> {};
  tfmem::BorrowedWideVariant<Kinds> kind{};
};

constexpr auto tfmem_schema(tfmem::Type<Wide>) {
  return tfmem::message("Wide", tfmem::oneof("kind", &Wide::kind, tfmem::alternative(1, "text"),
                                             tfmem::alternative(2, "inner")));
}

TEST(ArenaMessage, HoldsAWideOneof) {
  using support::payload_field;
  const std::string last = payload_field(2, payload_field(1, "b"));
  const std::string bytes = payload_field(1, "a") + last + payload_field(2, "");
  tfmem::Arena arena;
  auto wide = tfmem::decode<Wide>(bytes, arena).value();
  EXPECT_EQ(*wide.kind.get_if<2>()->kind.get_if<1>(), "b");
  EXPECT_EQ(tfmem::encode(wide).value(), last);
  EXPECT_EQ(tfmem::to_text(wide), "inner {\n  text: \"b\"\n}\n");
  wide.kind.emplace<1>(arena.make<std::string_view>("c"));
  EXPECT_EQ(tfmem::get<"text">(wide), "c");
  tfmem::set<"text">(wide, "d", arena);
  EXPECT_EQ(tfmem::get<"text">(wide), "d");
}

}  // namespace
}  // namespace arena_edit
