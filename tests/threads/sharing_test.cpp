// Threads that share `const` messages and views. ThreadSanitizer finds the races that results
// cannot show.

#include <gtest/gtest.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "tfmem/binary.hpp"
#include "tfmem/json.hpp"
#include "tfmem/messages/step_stats.hpp"
#include "tfmem/text.hpp"
#include "tfmem/view.hpp"

namespace {

using tfmem::DeviceStepStats;

/// Calls everything that reads a message, and sums up what came of it.
std::string use(const DeviceStepStats& device) {
  const std::string bytes = tfmem::encode(device).value();
  DeviceStepStats copy = tfmem::default_instance<DeviceStepStats>();
  tfmem::merge(device, copy);
  const std::string json = tfmem::to_json(device).value();
  std::string summary = bytes + json + tfmem::to_text(device);
  summary += std::to_string(tfmem::encoded_size(device) + std::hash<DeviceStepStats>{}(device));
  summary += tfmem::decode<DeviceStepStats>(bytes) == copy ? "same" : "different";
  summary += tfmem::to_text(tfmem::from_json<DeviceStepStats>(json).value());
  return summary;
}

/// What `work` gives in each of several threads, which start together.
template <class Work>
std::vector<std::string> in_threads(Work work) {
  std::vector<std::string> summaries(8);
  std::atomic<std::size_t> waiting = summaries.size();
  std::vector<std::thread> threads;
  threads.reserve(summaries.size());
  for (std::string& summary : summaries) {
    threads.emplace_back([&] {
      for (--waiting; waiting != 0;) std::this_thread::yield();
      for (int round = 0; round < 10; ++round) summary = work();
    });
  }
  for (std::thread& thread : threads) thread.join();
  return summaries;
}

// This is the program's first test, so the threads are also the first to use the processor check,
// the default instance and the descriptors.
TEST(Threads, CanShareOneMessageFromTheFirstCallOn) {
  const tfmem::MemoryStats stats{.persistent_tensor_alloc_ids =
                                     std::vector<std::int64_t>(300, 70000)};
  DeviceStepStats device{
      .device = "cpu", .node_stats = {{.memory_stats = stats}}, .thread_names = {{1, "main"}}};
  device.unknown_fields.add_varint(20, 1).value();

  const auto summaries = in_threads([&] { return use(device); });
  const std::string expected = use(device);
  EXPECT_NE(expected.find("same"), std::string::npos);
  for (const std::string& summary : summaries) EXPECT_EQ(summary, expected);
}

// The copies of a view share the list of a submessage's pieces, and the first `bytes()` joins them.
TEST(Threads, CanShareAViewOfASubmessageInPieces) {
  using tfmem::MemoryStats, tfmem::NodeExecStats;
  const MemoryStats piece{.persistent_tensor_alloc_ids = {1, 2, 3}};
  const std::string half = tfmem::encode(NodeExecStats{.memory_stats = piece}).value();
  const std::string bytes = half + half;
  const auto node = tfmem::view<NodeExecStats>(bytes).value();

  const auto summaries = in_threads([&] {
    const auto stats = get<"memory_stats">(node);
    std::string summary(stats.bytes());
    for (const std::int64_t id : get<"persistent_tensor_alloc_ids">(stats))
      summary += std::to_string(id);
    tfmem::for_each<MemoryStats, NodeExecStats>(bytes, [&](const MemoryStats& found) {
      summary += found == stats.to_message() ? "same" : "different";
    }).value();
    return summary;
  });
  const std::string encoded = tfmem::encode(piece).value();
  for (const std::string& summary : summaries) EXPECT_EQ(summary, encoded + encoded + "123123same");
}

}  // namespace
