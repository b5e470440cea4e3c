#pragma once

// The pools as the classes that protoc generates.

#include <string_view>

#include "harness.hpp"
#include "tensorflow/core/framework/step_stats.pb.h"
#include "tfmem/tensor_memory_stats.pb.h"
#include "xla/tsl/protobuf/bfc_memory_map.pb.h"

namespace bench {

template <class Visit>
void for_each_generated_pool(Visit visit) {
  for_each_pool_as<tensorflow::AllocationDescription, tensorflow::MemoryStats,
                   tensorflow::MemAllocatorStats, tfmem::TensorMemoryStats, tensorflow::StepStats,
                   tensorflow::MemoryDump>(
      []<class Message>() { return Message::descriptor()->full_name(); }, visit);
}

template <class Message>
void parse(std::string_view bytes, Message& message) {
  require(message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())));
  keep(message);
}

template <class Message>
auto parse_generated(const Pool& pool) {
  return parse_all(pool, [](std::string_view bytes) {
    Message message;
    parse(bytes, message);
    return message;
  });
}

}  // namespace bench
