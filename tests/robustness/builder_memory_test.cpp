// How much a builder allocates, and what happens if it cannot.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <new>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "robustness/heap.hpp"
#include "support/random.hpp"
#include "support/results.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/messages/xplane.hpp"

namespace builder_memory_test {
namespace {

using tfmem::Builder, tfmem::XEvent, tfmem::XLine, tfmem::XPlane, tfmem::XSpace;

XEvent event_with(std::size_t text_size) {
  XEvent event{.metadata_id = 1, .duration_ps = 2'000'000, .stats = {{.metadata_id = 2}}};
  tfmem::set<"str_value">(event.stats[0], std::string(text_size, 'x'));
  return event;
}

Builder<XLine> line_of(const XEvent& event, std::size_t count) {
  Builder<XLine> line({.id = 1, .display_id = 2});
  for (; count != 0; --count) line.add<&XLine::events>(event);
  return line;
}

TEST(BuilderMemory, TakesFewAllocationsAndNoneToEncode) {
  const XEvent event = event_with(20);
  Builder<XLine> line;
  EXPECT_EQ(heap::allocations_in([&] { line = line_of(event, 0); }), 0U);
  EXPECT_LT(heap::allocations_in([&] { line = line_of(event, 200'000); }), 100U);
  std::string buffer(tfmem::encoded_size(line), '\0');
  EXPECT_EQ(heap::allocations_in([&] { tfmem::encode_to(line, buffer).value(); }), 0U);
}

TEST(BuilderMemory, TakesNoAllocationForEachUseOfOneEvent) {
  const std::string text(40, 'y');
  XEvent event = event_with(text.size());
  Builder<XLine> line;
  const heap::Watch watch;
  for (std::size_t count = 0; count != 10'000; ++count) {
    tfmem::set<"offset_ps">(event, static_cast<std::int64_t>(count));
    tfmem::set<"str_value">(event.stats[0], std::string_view(text).substr(count % text.size()));
    line.add<&XLine::events>(event);
  }
  EXPECT_LT(watch.allocations, 100U);
}

TEST(BuilderMemory, StaysNearTheOutputForElementsOfAnySize) {
  support::Random random(1);
  for (const std::size_t longest : {10U, 2000U, 100'000U}) {
    std::vector<XEvent> events(300);
    for (XEvent& event : events) event = event_with(random.below(longest));
    const heap::Watch watch;
    Builder<XLine> line;
    for (const XEvent& event : events) {
      line.add<&XLine::events>(event);
      ASSERT_LE(watch.live, tfmem::encoded_size(line) * 6 / 5 + 2048) << longest;
    }
  }
}

TEST(BuilderMemory, StaysNearTheOutputForLinesOfAnyLength) {
  const XEvent event = event_with(20);
  const XLine plain{.events = {event}};
  for (const std::size_t count : {1U, 32U, 60U, 250U, 1000U}) {
    const heap::Watch watch;
    Builder<XPlane> plane;
    for (std::size_t added = 0; added < 20'000; added += count) {
      plane.add<&XPlane::lines>(line_of(event, count));
      plane.add<&XPlane::lines>(plain);
    }
    EXPECT_LE(watch.live, tfmem::encoded_size(plane) * 6 / 5) << count;
  }
}

TEST(BuilderMemory, StaysNearTheOutputThroughThreeLevels) {
  const XEvent event = event_with(20);
  for (const std::size_t count : {40U, 57U, 130U, 1100U, 1300U}) {
    const heap::Watch watch;
    Builder<XSpace> space;
    for (std::size_t added = 0; added < 20'000; added += 4 * count) {
      Builder<XPlane> plane;
      for (int line = 0; line != 4; ++line) plane.add<&XPlane::lines>(line_of(event, count));
      space.add<&XSpace::planes>(std::move(plane));
    }
    EXPECT_LE(watch.live, tfmem::encoded_size(space) * 6 / 5) << count;
  }
}

TEST(BuilderMemory, MovesALongListIntoItsParentsWithoutACopy) {
  Builder<XLine> line = line_of(event_with(20), 30'000);
  Builder<XPlane> plane;
  Builder<XSpace> space;
  heap::within(16'000, [&] {
    plane.add<&XPlane::lines>(std::move(line));
    space.add<&XSpace::planes>(std::move(plane));
  });
  EXPECT_GT(tfmem::encoded_size(space), 1'000'000U);
}

/// The size, and the bytes or the error at each depth.
template <class T>
std::string state_of(const T& message) {
  std::string state = std::to_string(tfmem::encoded_size(message));
  for (int depth = 0; depth != 4; ++depth) {
    const auto bytes = tfmem::encode(message, {.max_depth = depth});
    state += bytes ? *bytes : bytes.error().message();
  }
  return state;
}

/// Has each allocation of `add` fail in turn, and checks that `state` is unchanged after each.
/// Returns how many failed before `add` was done.
template <class Add, class State>
std::size_t fail_each_allocation(Add add, State state) {
  const std::string before = state();
  for (std::size_t failing = 0;; ++failing) {
    try {
      const heap::Watch watch({.failing = failing});
      add();
      return failing;
    } catch (const std::bad_alloc&) {
      EXPECT_EQ(state(), before) << failing;
    }
  }
}

TEST(BuilderMemory, LosesNothingIfAnAllocationFails) {
  XEvent faulty = event_with(0);
  tfmem::set<"str_value">(faulty.stats[0], "\xff");
  XPlane whole;
  Builder<XPlane> plane;
  const std::vector<XEvent> lines[] = {
      {{}}, std::vector(30, event_with(400)), {event_with(5)}, {{}, faulty}};
  for (const std::vector<XEvent>& events : lines) {
    Builder<XLine> line({.name = "Stream"});
    const auto state = [&] { return state_of(line) + state_of(plane); };
    std::size_t failures = 0;
    for (const XEvent& event : events)
      failures += fail_each_allocation([&] { line.add<&XLine::events>(event); }, state);
    failures += fail_each_allocation([&] { plane.add<&XPlane::lines>(std::move(line)); }, state);
    EXPECT_GE(failures, 2U);
    whole.lines.push_back({.name = "Stream", .events = events});
    EXPECT_EQ(state_of(plane), state_of(whole));
  }
  EXPECT_EQ(support::code_of(tfmem::encode(plane)), tfmem::ErrorCode::invalid_utf8);
}

}  // namespace
}  // namespace builder_memory_test
