// Threads that each have a builder. ThreadSanitizer finds the races that results cannot show.
// This file's name sorts after sharing_test.cpp, whose first test must be the program's first.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "tfmem/binary.hpp"
#include "tfmem/messages/xplane.hpp"

namespace writing_test {
namespace {

using tfmem::Builder, tfmem::XEvent, tfmem::XLine, tfmem::XPlane;

constexpr std::size_t thread_count = 4;

template <class Work>
void in_each_thread(Work work) {
  std::vector<std::thread> threads;
  threads.reserve(thread_count);
  for (std::size_t index = 0; index != thread_count; ++index) threads.emplace_back(work, index);
  for (std::thread& thread : threads) thread.join();
}

TEST(Threads, CanEachBuildALineAndThenShareThePlane) {
  std::vector<Builder<XLine>> lines(thread_count);
  XPlane whole{.lines = std::vector<XLine>(thread_count)};
  in_each_thread([&](std::size_t index) {
    for (std::int64_t time = 0; time != 5000; ++time) {
      const XEvent event{.metadata_id = static_cast<std::int64_t>(index),
                         .duration_ps = time,
                         .stats = {{.metadata_id = 1}}};
      lines[index].add<&XLine::events>(event);
      whole.lines[index].events.push_back(event);
    }
  });
  Builder<XPlane> plane;
  for (Builder<XLine>& line : lines) plane.add<&XPlane::lines>(std::move(line));

  std::vector<std::string> outputs(thread_count);
  in_each_thread([&](std::size_t index) { outputs[index] = tfmem::encode(plane).value(); });
  EXPECT_EQ(outputs, std::vector(thread_count, tfmem::encode(whole).value()));
}

}  // namespace
}  // namespace writing_test
