#include "tfmem/messages/xplane.hpp"

#include <gtest/gtest.h>

#include <cstddef>
#include <map>
#include <string>

#include "support/data.hpp"
#include "support/subject.hpp"
#include "tfmem/binary.hpp"

namespace {

TEST(Profiles, HaveNoFieldThatIsNotDeclared) {
  const auto profiles = support::profiles();
  ASSERT_FALSE(profiles.empty());
  for (const support::Capture& profile : profiles) {
    const std::string bytes = support::read_file(profile.path);
    const auto space = support::blank_subject("XSpace")->decode(bytes).value();
    space->discard_unknown_fields();
    EXPECT_EQ(space->encode().value().size(), bytes.size()) << profile.name;
  }
}

TEST(Profiles, HoldAsManyMemoryEventsAsPythonCounts) {
  for (const support::Capture& profile : support::profiles()) {
    const auto space = tfmem::decode<tfmem::XSpace>(support::read_file(profile.path)).value();
    std::map<std::string, std::size_t> counts;
    for (const tfmem::XPlane& plane : space.planes) {
      for (const tfmem::XLine& line : plane.lines) {
        for (const tfmem::XEvent& event : line.events)
          ++counts[plane.event_metadata.at(event.metadata_id).name];
      }
    }
    std::size_t allocations = 0;
    std::size_t frees = 0;
    for (const support::JsonValue& allocator : profile.facts["allocators"].items) {
      allocations += std::stoul(allocator["allocations"].text);
      frees += std::stoul(allocator["frees"].text);
    }
    EXPECT_EQ(counts["MemoryAllocation"], allocations) << profile.name;
    EXPECT_EQ(counts["MemoryDeallocation"], frees) << profile.name;
  }
}

}  // namespace
