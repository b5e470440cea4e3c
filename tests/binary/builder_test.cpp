// A builder, against `encode` on the whole message.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "required/messages.hpp"
#include "support/everything.hpp"
#include "support/random.hpp"
#include "support/results.hpp"
#include "support/samples.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/messages/xplane.hpp"

namespace builder_test {
namespace {

using support::code_of, support::Everything, support::outcome_of, support::Random;
using tfmem::Builder, tfmem::ErrorCode, tfmem::Limits;
using tfmem::XEvent, tfmem::XLine, tfmem::XPlane, tfmem::XSpace, tfmem::XStat;

/// A builder for `whole`. Each list keeps some of its first elements. The others are added, as they
/// are or as builders, with the lists taking turns at random.
template <class T>
Builder<T> builder_of(const T& whole, Random& random) {
  Builder<T> builder(whole);
  std::vector<std::size_t> next(tfmem::detail::field_count<T>);
  tfmem::for_each_field<T>([&]<class F>(F) {
    if constexpr (F::shape == tfmem::Shape::list) {
      next[F::index] = random.one_in(2) ? 0 : random.below(F::get(whole).size() + 1);
      F::get(builder.fields()).resize(next[F::index]);
    }
  });
  for (bool any_left = true; std::exchange(any_left, false);) {
    tfmem::for_each_field<T>([&]<class F>(F) {
      if constexpr (F::shape == tfmem::Shape::list) {
        if (next[F::index] == F::get(whole).size()) return;
        any_left = true;
        if (random.one_in(2)) return;
        const typename F::Value& element = F::get(whole)[next[F::index]++];
        if constexpr (F::type == tfmem::FieldType::message) {
          if (random.one_in(2)) return builder.template add<F::member>(builder_of(element, random));
        }
        builder.template add<F::member>(element);
      }
    });
  }
  return builder;
}

/// The bytes, or the error's message.
template <class T>
std::string encoding_of(const T& message, const Limits& limits = {}) {
  const auto bytes = tfmem::encode(message, limits);
  return bytes ? *bytes : "error: " + bytes.error().message();
}

template <class T>
void expect_same_bytes(const Builder<T>& builder, const T& whole) {
  const std::string bytes = tfmem::encode(whole).value();
  ASSERT_EQ(encoding_of(builder), bytes);
  ASSERT_EQ(tfmem::encoded_size(builder), bytes.size());

  std::vector<char> buffer(bytes.size());
  ASSERT_EQ(tfmem::encode_to(builder, buffer), bytes.size());
  ASSERT_EQ(std::string(buffer.begin(), buffer.end()), bytes);
  ASSERT_EQ(encoding_of(builder, {.max_bytes = bytes.size()}), bytes);
  if (bytes.empty()) return;
  for (const std::size_t size : {bytes.size() - 1, bytes.size() / 2, std::size_t{0}}) {
    std::vector<char> small(size);
    ASSERT_EQ(code_of(tfmem::encode_to(builder, small)), ErrorCode::buffer_too_small);
    ASSERT_EQ(encoding_of(builder, {.max_bytes = size}), encoding_of(whole, {.max_bytes = size}));
  }
}

template <class T>
void expect_same_at_each_depth(const Builder<T>& builder, const T& whole, int deepest) {
  for (int depth = -1; depth <= deepest; ++depth) {
    ASSERT_EQ(encoding_of(builder, {.max_depth = depth}), encoding_of(whole, {.max_depth = depth}))
        << "max_depth " << depth;
  }
  ASSERT_EQ(tfmem::encoded_size(builder), tfmem::encoded_size(whole));
}

template <class T>
void check_random_messages(std::uint64_t count) {
  for (std::uint64_t seed = 0; seed < count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const T whole = support::random_message<T>(random, {.binary_only = true});
    const Builder<T> builder = builder_of(whole, random);
    expect_same_bytes(builder, whole);
    expect_same_at_each_depth(builder, whole, 8);
  }
}

TEST(Builder, MatchesRandomProfiles) { check_random_messages<XSpace>(300); }
TEST(Builder, MatchesRandomListsOfEachType) { check_random_messages<support::Lists>(300); }
TEST(Builder, MatchesRandomRecursiveMessages) { check_random_messages<Everything>(300); }

/// Its lists are long enough to be moved and not copied, and some elements outgrow a block.
XSpace long_profile(Random& random) {
  const auto some = [&](std::size_t most) { return random.below(random.one_in(2) ? most : 3); };
  XSpace space{.planes = std::vector<XPlane>(1 + random.below(3)), .errors = {"late"}};
  for (XPlane& plane : space.planes) {
    plane.name = random.text();
    plane.lines.resize(random.below(5));
    for (XLine& line : plane.lines) {
      line = {.id = 1, .display_name = random.text()};
      for (std::size_t left = some(1200); left != 0; --left)
        line.events.push_back(support::random_message<XEvent>(random, {.binary_only = true}));
    }
    plane.stats.resize(some(20));
    for (XStat& stat : plane.stats)
      tfmem::set<"bytes_value">(stat, std::string(some(20'000), 'x') + random.bytes());
  }
  return space;
}

TEST(Builder, MatchesLongProfiles) {
  for (std::uint64_t seed = 0; seed < 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const XSpace whole = long_profile(random);
    const Builder<XSpace> builder = builder_of(whole, random);
    expect_same_bytes(builder, whole);
    expect_same_at_each_depth(builder, whole, 6);
  }
}

/// Makes one in `rarity` of the strings in lists and stats invalid, and gives as many lines and
/// events an unknown field with a declared number.
template <class T>
void spoil(T& message, Random& random, std::size_t rarity) {
  if constexpr (std::is_same_v<T, std::string>) {
    if (random.one_in(rarity)) message += '\xff';
  } else if constexpr (std::is_same_v<T, XStat>) {
    if (random.one_in(rarity)) tfmem::set<"str_value">(message, "\xff");
  } else {
    if constexpr (std::is_same_v<T, XEvent> || std::is_same_v<T, XLine>) {
      if (random.one_in(rarity)) message.unknown_fields.add_bytes(4, {}).value();
    }
    tfmem::for_each_field<T>([&]<class F>(F) {
      if constexpr (F::shape == tfmem::Shape::list) {
        for (auto& element : F::get(message)) spoil(element, random, rarity);
      } else if constexpr (F::shape == tfmem::Shape::plain && F::type == tfmem::FieldType::string) {
        spoil(F::get(message), random, rarity);
      }
    });
  }
}

TEST(Builder, GivesTheFirstOfSeveralFaultsAtEachDepth) {
  std::size_t refused = 0;
  for (std::uint64_t seed = 0; seed < 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const bool is_long = seed % 20 == 0;
    XSpace whole = is_long ? long_profile(random)
                           : support::random_message<XSpace>(random, {.binary_only = true});
    spoil(whole, random, is_long ? 500 : 20);
    if (!tfmem::encode(whole)) ++refused;
    expect_same_at_each_depth(builder_of(whole, random), whole, 7);
  }
  EXPECT_GT(refused, 100U);
}

/// Required fields before, between and after lists.
struct Branch {
  std::optional<std::int32_t> first{};
  std::vector<Branch> branches{};
  std::optional<required::Point> middle{};
  std::vector<std::string> notes{};
  std::vector<required::Point> points{};
  std::optional<std::int32_t> last{};
};

constexpr auto tfmem_schema(tfmem::Type<Branch>) {
  using tfmem::field;
  return tfmem::message("Branch", field(1, "first", &Branch::first, {.required = true}),
                        field(2, "branches", &Branch::branches),
                        field(3, "middle", &Branch::middle), field(4, "notes", &Branch::notes),
                        field(5, "points", &Branch::points),
                        field(6, "last", &Branch::last, {.required = true}));
}

Branch random_branch(Random& random, int depth) {
  const auto number = [&] { return random.one_in(60) ? std::nullopt : std::optional(1); };
  const auto text = [&] { return random.one_in(30) ? "\xff" : "text"; };
  const auto point = [&] { return required::Point{number(), number(), text()}; };
  Branch branch{.first = number(), .notes = {text()}, .last = number()};
  if (random.one_in(2)) branch.middle = point();
  for (std::size_t left = random.below(3); left != 0; --left) branch.points.push_back(point());
  for (std::size_t left = depth == 0 ? 0 : random.below(3); left != 0; --left)
    branch.branches.push_back(random_branch(random, depth - 1));
  return branch;
}

TEST(Builder, LooksForRequiredFieldsBeforeOtherFaults) {
  std::size_t incomplete = 0;
  std::size_t complete = 0;
  for (std::uint64_t seed = 0; seed < 500 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Branch whole = random_branch(random, 4);
    ++(code_of(tfmem::encode(whole)) == ErrorCode::missing_required ? incomplete : complete);
    expect_same_at_each_depth(builder_of(whole, random), whole, 6);
  }
  EXPECT_GT(incomplete, 100U);
  EXPECT_GT(complete, 100U);
}

Builder<XLine> line_of(int events) {
  Builder<XLine> line({.name = "Stream 1"});
  for (int i = 0; i < events; ++i) line.add<&XLine::events>({.metadata_id = i, .duration_ps = 1});
  return line;
}

TEST(Builder, CountsTheListsOwnElementsInAPathEvenIfTheyComeLater) {
  XStat bad;
  tfmem::set<"str_value">(bad, "\xff");
  Builder<XLine> line = line_of(3000);
  line.add<&XLine::events>({.stats = {{}, bad}});
  line->events.resize(2);
  Builder<XPlane> plane;
  plane.add<&XPlane::lines>(std::move(line));
  plane->lines.resize(1);
  EXPECT_EQ(outcome_of(tfmem::encode(plane)),
            "lines[1].events[3002].stats[1].str_value: invalid UTF-8");

  // The bytes before the fault are already too many.
  EXPECT_EQ(code_of(tfmem::encode(plane, {.max_bytes = 100})), ErrorCode::size_limit);
  std::string buffer(1000, '\0');
  EXPECT_EQ(code_of(tfmem::encode_to(plane, buffer)), ErrorCode::buffer_too_small);
}

Everything chain_of(int levels) {
  Everything outer;
  for (Everything* at = &outer; levels != 0; --levels) at = &at->children.emplace_back();
  return outer;
}

TEST(Builder, TakesAnElementDeeperThanTheDefaultLimit) {
  Everything whole;
  whole.children.push_back(chain_of(150));
  Builder<Everything> builder;
  builder.add<&Everything::children>(whole.children[0]);
  expect_same_at_each_depth(builder, whole, 152);
  EXPECT_TRUE(tfmem::encode(builder, {.max_depth = 151}));
}

TEST(Builder, RefusesAnElementOfMoreThanAThousandLevels) {
  Everything whole;
  whole.children.push_back(chain_of(1001));
  Builder<Everything> builder;
  builder.add<&Everything::children>(whole.children[0]);
  EXPECT_EQ(encoding_of(builder), encoding_of(whole));
  const auto refused = tfmem::encode(builder, {.max_depth = 2000});
  ASSERT_EQ(code_of(refused), ErrorCode::depth_limit);
  EXPECT_EQ(refused.error().cause, "an added element has more levels than 1000");
}

TEST(Builder, GoesToEveryDestinationAndCanThenGrow) {
  for (const int events : {0, 2, 3000}) {
    Builder<XLine> line = line_of(events);
    XLine whole = tfmem::decode<XLine>(tfmem::encode(line).value()).value();
    ASSERT_EQ(whole.events.size(), static_cast<std::size_t>(events));
    const auto everywhere = [](const auto& message) {
      std::ostringstream stream;
      tfmem::encode_to(message, stream).value();
      tfmem::write_delimited(message, stream).value();
      std::string bytes = stream.str();
      tfmem::append(message, bytes).value();
      tfmem::write_delimited(message, bytes).value();
      std::string frame(tfmem::encoded_size(message) + 3, '\0');
      frame.resize(tfmem::write_delimited(message, std::span(frame)).value());
      return bytes + frame;
    };
    EXPECT_EQ(everywhere(line), everywhere(whole));
    line.add<&XLine::events>(whole.events.emplace_back());
    line->id = whole.id = 7;
    expect_same_bytes(line, whole);
  }
}

TEST(Builder, CanBeAppendedToItsOwnField) {
  Builder<XLine> line = line_of(3000);
  const std::string expected = line->name + tfmem::encode(line).value();
  tfmem::append(line, line->name).value();
  EXPECT_EQ(line->name, expected);
}

TEST(Builder, IsAsNewOnceMovedFrom) {
  const std::string bytes = encoding_of(line_of(3000));
  const auto expect_new = [](Builder<XLine>& line) {
    expect_same_bytes(line, {});
    line.add<&XLine::events>({.metadata_id = 5});
    expect_same_bytes(line, {.events = {{.metadata_id = 5}}});
  };
  // NOLINTBEGIN(bugprone-use-after-move)
  Builder<XLine> first = line_of(3000);
  Builder<XLine> second = std::move(first);
  expect_new(first);
  first = std::move(second);
  expect_new(second);
  EXPECT_EQ(encoding_of(first), bytes);
  Builder<XPlane> plane;
  plane.add<&XPlane::lines>(std::move(first));
  expect_new(first);
  // NOLINTEND(bugprone-use-after-move)
  expect_same_bytes(plane, {.lines = {tfmem::decode<XLine>(bytes).value()}});
}

TEST(Builder, AddedToItselfHoldsWhatItWas) {
  const Everything child{.renamed = std::string(10'000, 'x')};
  Builder<Everything> builder({.last_number = 1});
  builder.add<&Everything::children>(child);
  builder.add<&Everything::children>(std::move(builder));
  // NOLINTNEXTLINE(bugprone-use-after-move)
  expect_same_bytes(builder, {.children = {{.children = {child}, .last_number = 1}}});
}

/// Part of `XStat`, with text that it borrows.
struct TextStat {
  std::string_view str_value{};
};

constexpr auto tfmem_schema(tfmem::Type<TextStat>) {
  return tfmem::message("tensorflow.profiler.XStat",
                        tfmem::field(5, "str_value", &TextStat::str_value));
}

TEST(Builder, TakesAnotherDeclarationOfTheMessageAndKeepsNoReference) {
  std::string text = "borrowed";
  XEvent whole{.stats = {{}, {}}};
  for (XStat& stat : whole.stats) tfmem::set<"str_value">(stat, text);
  Builder<XEvent> event;
  event.add<&XEvent::stats>(TextStat{text});
  event.add<&XEvent::stats>(Builder<TextStat>({text}));
  text.assign(text.size(), '?');
  expect_same_bytes(event, whole);
}

TEST(Builder, TakesTextOfAnyType) {
  Builder<XSpace> space;
  space.add<&XSpace::warnings>("literal");
  space.add<&XSpace::errors>(std::string_view("view"));
  space.add<&XSpace::errors>(std::string());
  expect_same_bytes(space, {.errors = {"view", ""}, .warnings = {"literal"}});
}

}  // namespace
}  // namespace builder_test
