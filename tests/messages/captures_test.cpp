// Real traces and dumps, against the facts that TensorFlow's own classes give for them.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "support/agreement.hpp"
#include "support/bytes.hpp"
#include "support/data.hpp"
#include "support/subject.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/messages.hpp"

namespace {

using support::Capture, support::JsonValue;

/// Sums and maxima, under the paths that expected.json has for them. One that is missing is zero.
class Facts {
 public:
  template <class Number>
  void add(const std::string& path, Number amount) {
    values_[path] += static_cast<std::int64_t>(amount);
  }
  void raise(const std::string& path, std::int64_t value) {
    values_[path] = std::max(values_[path], value);
  }

  void expect_those_of(const JsonValue& expected) const {
    for (const auto& [path, value] : values_) {
      const JsonValue* fact = &expected;
      for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + 1) {
        end = path.find(' ', start);
        fact = &(*fact)[path.substr(start, end - start)];
      }
      EXPECT_EQ(value, fact->is_null() ? 0 : fact->integer()) << path;
    }
  }

 private:
  std::map<std::string, std::int64_t> values_;
};

void count(const tfmem::AllocationDescription& tensor, Facts& facts) {
  const std::string all = "allocation_descriptions ";
  const std::string own = all + "by_allocator " + tensor.allocator_name;
  facts.add(all + "count", 1);
  facts.add(all + "has_single_reference", tensor.has_single_reference);
  facts.add(all + "encoded_sizes " + std::to_string(tfmem::encoded_size(tensor)), 1);
  facts.add(own + " count", 1);
  facts.add(own + " requested_bytes", tensor.requested_bytes);
  facts.add(own + " allocated_bytes", tensor.allocated_bytes);
}

void count(const tfmem::MemoryStats& stats, Facts& facts) {
  const std::string all = "memory_stats ";
  facts.add(all + "count", 1);
  facts.add(all + "empty", stats == tfmem::MemoryStats{});
  facts.add(all + "temp_memory_size", stats.temp_memory_size);
  facts.add(all + "persistent_memory_size", stats.persistent_memory_size);
  facts.add(all + "device_temp_memory_size", stats.device_temp_memory_size);
  facts.add(all + "device_persistent_memory_size", stats.device_persistent_memory_size);
  facts.add(all + "persistent_tensor_alloc_ids_lengths " +
                std::to_string(stats.persistent_tensor_alloc_ids.size()),
            1);
}

void count(const tfmem::NodeExecStats& node, Facts& facts) {
  facts.add("node_exec_stats", 1);
  facts.add("node_outputs", node.output.size());
  facts.add("referenced_tensors", node.referenced_tensor.size());
  if (node.memory_stats) count(*node.memory_stats, facts);
  for (const auto& tensor : node.referenced_tensor) count(tensor, facts);
  for (const auto& output : node.output) {
    if (output.tensor_description && output.tensor_description->allocation_description) {
      count(*output.tensor_description->allocation_description, facts);
    }
  }
  for (const auto& memory : node.memory) {
    const std::string own = "allocation_records " + memory.allocator_name;
    facts.add(own + " records", memory.allocation_records.size());
    facts.add(own + " sum_total_bytes", memory.total_bytes);
    facts.raise(own + " max_allocator_bytes_in_use", memory.allocator_bytes_in_use);
    for (const auto& record : memory.allocation_records)
      facts.add(own + " net_bytes", record.alloc_bytes);
  }
}

void expect_facts(const tfmem::StepStats& step, const JsonValue& expected) {
  Facts facts;
  std::set<std::string> names;
  ASSERT_EQ(step.dev_stats.size(), expected["devices"].items.size());
  auto device_name = expected["devices"].items.begin();
  for (const auto& device : step.dev_stats) {
    EXPECT_EQ(device.device, (device_name++)->text);
    facts.add("thread_names", device.thread_names.size());
    for (const auto& node : device.node_stats) {
      names.insert(node.node_name);
      count(node, facts);
    }
  }
  facts.add("distinct_node_names", names.size());
  facts.expect_those_of(expected);
}

void expect_facts(const tfmem::RunMetadata& run, const JsonValue& expected) {
  Facts facts;
  facts.add("step_stats_bytes", tfmem::encoded_size(run.step_stats.value()));
  facts.add("partition_graphs", tfmem::UnknownFields(run.unknown_fields).erase(3));
  facts.add("function_graphs", tfmem::UnknownFields(run.unknown_fields).erase(4));
  facts.expect_those_of(expected);
  expect_facts(run.step_stats.value(), expected);
}

void expect_facts(const tfmem::MemoryDump& dump, const JsonValue& expected) {
  const tfmem::MemAllocatorStats& stats = dump.stats.value();
  EXPECT_EQ(dump.allocator_name, expected["allocator_name"].text);
  EXPECT_EQ(support::to_hex(tfmem::encode(stats).value()), expected["stats"]["encoded_hex"].text);
  Facts facts;
  facts.add("stats num_allocs", stats.num_allocs);
  facts.add("stats bytes_in_use", stats.bytes_in_use);
  facts.add("stats peak_bytes_in_use", stats.peak_bytes_in_use);
  facts.add("stats largest_alloc_size", stats.largest_alloc_size);
  facts.add("bin_summaries", dump.bin_summary.size());
  facts.add("snap_shots", dump.snap_shot.size());
  facts.add("chunks", dump.chunk.size());
  for (const tfmem::MemChunk& chunk : dump.chunk) {
    facts.add("chunks_in_use", chunk.in_use);
    facts.add(chunk.in_use ? "in_use_size" : "free_size", chunk.size);
    facts.add("in_use_requested_size", chunk.in_use ? chunk.requested_size : 0);
    facts.raise("largest_free_chunk", chunk.in_use ? 0 : chunk.size);
    tfmem::for_each_present_field(chunk, [&facts]<class F>(F, const auto&) {
      facts.add(std::string("chunk_fields_set ").append(F::name), 1);
    });
  }
  facts.expect_those_of(expected);
}

TEST(Captures, HoldTheFactsThatTensorFlowFindsInThem) {
  const std::vector<Capture> captures = support::captures("binary");
  ASSERT_FALSE(captures.empty());
  for (const Capture& capture : captures) {
    SCOPED_TRACE(capture.name);
    const support::ExactBuffer bytes(support::read_file(capture.path));
    const std::string& type = capture.facts["message_type"].text;
    if (type == "tensorflow.MemoryDump") {
      expect_facts(tfmem::decode<tfmem::MemoryDump>(bytes).value(), capture.facts);
    } else if (type == "tensorflow.StepStats") {
      expect_facts(tfmem::decode<tfmem::StepStats>(bytes).value(), capture.facts);
    } else {
      expect_facts(tfmem::decode<tfmem::RunMetadata>(bytes).value(), capture.facts);
    }
  }
}

TEST(Captures, EncodeToTheirOwnBytes) {
  for (const Capture& capture : support::captures("binary")) {
    const std::string bytes = support::read_file(capture.path);
    const auto message = support::blank_subject(capture.facts["message_type"].text);
    message->decode_into(bytes).value();
    const std::string again = message->encode().value();
    // TensorFlow writes a map in no fixed order. The tests against libprotobuf cover those bytes.
    const JsonValue& thread_names = capture.facts["thread_names"];
    const bool has_map = !thread_names.is_null() && thread_names.integer() > 1;
    EXPECT_TRUE(has_map ? again.size() == bytes.size() : again == bytes) << capture.name;
  }
}

TEST(Captures, DecodeAlikeInEveryWay) {
  // Each one is decoded over the one before it.
  std::map<std::string, support::SubjectPointer> used;
  for (const Capture& capture : support::captures("binary")) {
    const std::string bytes = support::read_file(capture.path);
    const std::string& type = capture.facts["message_type"].text;
    support::Subject& message = *used.try_emplace(type, support::blank_subject(type)).first->second;
    EXPECT_EQ(support::inconsistency(message, bytes), "") << capture.name;
    message.decode_into(bytes).value();
  }
}

}  // namespace
