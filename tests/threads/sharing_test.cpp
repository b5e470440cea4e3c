// Threads that share `const` messages. ThreadSanitizer finds the races that results cannot show.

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

// This is the program's only test, so the threads are also the first to use the processor check,
// the default instance and the descriptors.
TEST(Threads, CanShareOneMessageFromTheFirstCallOn) {
  const tfmem::MemoryStats stats{.persistent_tensor_alloc_ids =
                                     std::vector<std::int64_t>(300, 70000)};
  DeviceStepStats device{
      .device = "cpu", .node_stats = {{.memory_stats = stats}}, .thread_names = {{1, "main"}}};
  device.unknown_fields.add_varint(20, 1).value();

  std::vector<std::string> summaries(8);
  std::atomic<std::size_t> waiting = summaries.size();
  std::vector<std::thread> threads;
  threads.reserve(summaries.size());
  for (std::string& summary : summaries) {
    threads.emplace_back([&] {
      for (--waiting; waiting != 0;) std::this_thread::yield();
      for (int round = 0; round < 10; ++round) summary = use(device);
    });
  }
  for (std::thread& thread : threads) thread.join();

  const std::string expected = use(device);
  EXPECT_NE(expected.find("same"), std::string::npos);
  for (const std::string& summary : summaries) EXPECT_EQ(summary, expected);
}

}  // namespace
