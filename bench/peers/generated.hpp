#pragma once

// The pools as the classes that protoc generates.

#include <string_view>

#include "graph.pb.h"
#include "harness.hpp"
#include "tensorflow/core/framework/step_stats.pb.h"
#include "tfmem/tensor_memory_stats.pb.h"
#include "tsl/profiler/protobuf/xplane.pb.h"
#include "xla/tsl/protobuf/bfc_memory_map.pb.h"

namespace bench {

/// Calls `visit.operator()<Message>()` with the class that the pool holds.
template <class Visit>
void with_generated_type(const Pool& pool, Visit visit) {
  with_type_of<tensorflow::AllocationDescription, tensorflow::MemoryStats,
               tensorflow::MemAllocatorStats, tfmem::TensorMemoryStats, tensorflow::StepStats,
               tensorflow::MemoryDump, tensorflow::profiler::XSpace, graph::GraphDef>(
      pool, []<class Message>() { return Message::descriptor()->full_name(); }, visit);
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
