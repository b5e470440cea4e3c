// Single messages, real and made up, with lists of ids, traces and dumps.

#include <algorithm>
#include <cstdint>
#include <random>
#include <utility>

#include "pools.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/messages.hpp"

namespace bench {
namespace {

using tfmem::AllocationDescription;
using tfmem::MemAllocatorStats;
using tfmem::MemoryDump;
using tfmem::MemoryStats;
using tfmem::TensorMemoryStats;

// Too many for a branch predictor to learn.
constexpr std::size_t single_messages = 32768;
constexpr std::size_t id_lists = 64;

template <class T>
T load(const std::string& name) {
  const std::string bytes = read_file(TFMEM_DATA "/captures/" + name);
  return tfmem::decode<T>(bytes).value();
}

std::uint64_t random_word() {
  static std::mt19937_64 engine(2027);
  return engine();
}

std::size_t below(std::size_t bound) { return random_word() % bound; }

/// Each width from 1 to `bits` is as likely as any other.
std::int64_t of_any_width(std::size_t bits) {
  return static_cast<std::int64_t>((random_word() | std::uint64_t{1} << 63) >> (63 - below(bits)));
}

/// A size in bytes; absent one time in eight.
std::int64_t varied_size() { return below(8) == 0 ? 0 : of_any_width(40); }

template <class Make>
Pool generate(std::string group, std::string name, std::size_t count, Make make) {
  std::vector<std::string> messages(count);
  for (std::string& bytes : messages) bytes = tfmem::encode(make()).value();
  return make_pool(std::move(group), std::move(name),
                   tfmem_schema(tfmem::Type<decltype(make())>{}).full_name, messages);
}

template <class Make>
Pool singles(std::string name, Make make) {
  return generate("single", std::move(name), single_messages, make);
}

template <class T>
Pool drawn_from(std::string name, const std::vector<T>& real) {
  return singles(std::move(name), [&] { return real[below(real.size())]; });
}

template <class T>
Pool whole(std::string group, std::string name, const std::vector<T>& messages) {
  return generate(std::move(group), std::move(name), messages.size(),
                  [&, next = std::size_t{0}]() mutable { return messages[next++]; });
}

Pool for_every_call(Pool pool) {
  pool.every_call = true;
  return pool;
}

template <class T>
std::vector<T> in_resnet() {
  std::vector<T> found;
  const std::string bytes = read_file(TFMEM_DATA "/captures/run_metadata_resnet.binpb");
  tfmem::for_each<T, tfmem::RunMetadata>(bytes, [&](const T& value) {
    found.push_back(value);
  }).value();
  return found;
}

AllocationDescription varied_allocation() {
  const char* const names[] = {"cpu", "mklcpu", "GPU_0_bfc", "gpu_host_bfc",
                               "bfc_cpu_allocator_for_gpu"};
  return {.requested_bytes = varied_size(),
          .allocated_bytes = varied_size(),
          .allocator_name = names[below(std::size(names))],
          .allocation_id = below(8) == 0 ? 0 : of_any_width(24),
          .has_single_reference = below(2) == 0,
          .ptr = 0x7f00'0000'0000 + below(std::size_t{1} << 32) * 64};
}

AllocationDescription allocation_with_unknown_fields() {
  AllocationDescription allocation = varied_allocation();
  allocation.unknown_fields.add_varint(7, below(1 << 20)).value();
  allocation.unknown_fields.add_bytes(8, std::string_view("device:GPU:0")).value();
  return allocation;
}

std::string allocation_in_reverse_order() {
  const AllocationDescription whole = varied_allocation();
  std::string bytes;
  tfmem::for_each_field<AllocationDescription>([&]<class F>(F) {
    AllocationDescription part;
    F::get(part) = F::get(whole);
    bytes.insert(0, tfmem::encode(part).value());
  });
  return bytes;
}

void add_allocation_pools(Pools& all) {
  all.push_back(for_every_call(
      drawn_from("AllocationDescription, real", in_resnet<AllocationDescription>())));
  all.push_back(singles("AllocationDescription, varied", varied_allocation));
  all.push_back(
      generate("odd", "with unknown fields", single_messages, allocation_with_unknown_fields));
  std::vector<std::string> reversed(single_messages);
  std::generate(reversed.begin(), reversed.end(), allocation_in_reverse_order);
  all.push_back(make_pool("odd", "fields in reverse order", all.back().type, reversed));
}

void add_memory_stats_pools(Pools& all) {
  all.push_back(singles("MemoryStats, empty", [] { return MemoryStats{}; }));
  all.push_back(drawn_from("MemoryStats, real", in_resnet<MemoryStats>()));
  all.push_back(singles("MemoryStats, varied", [] {
    MemoryStats stats{.temp_memory_size = varied_size(), .persistent_memory_size = varied_size()};
    stats.persistent_tensor_alloc_ids.resize(below(5));
    for (std::int64_t& id : stats.persistent_tensor_alloc_ids) id = of_any_width(24);
    return stats;
  }));
  all.push_back(for_every_call(generate("ids", "1,000 ids, mixed lengths", id_lists, [] {
    MemoryStats stats{.persistent_tensor_alloc_ids = std::vector<std::int64_t>(1000)};
    for (std::int64_t& id : stats.persistent_tensor_alloc_ids) id = of_any_width(64);
    return stats;
  })));
  all.push_back(generate("ids", "1,000 ids, rising", id_lists, [] {
    MemoryStats stats{.persistent_tensor_alloc_ids = std::vector<std::int64_t>(1000)};
    auto next = static_cast<std::int64_t>(below(100'000));
    for (std::int64_t& id : stats.persistent_tensor_alloc_ids) id = next += of_any_width(3);
    return stats;
  }));
}

void add_allocator_stats_pools(Pools& all, const std::vector<MemoryDump>& dumps) {
  std::vector<MemAllocatorStats> real;
  real.reserve(dumps.size());
  for (const MemoryDump& dump : dumps) real.push_back(tfmem::get<"stats">(dump));
  all.push_back(drawn_from("MemAllocatorStats, real", real));
  all.push_back(singles("MemAllocatorStats, varied", [] {
    return MemAllocatorStats{.num_allocs = of_any_width(32),
                             .bytes_in_use = varied_size(),
                             .peak_bytes_in_use = varied_size(),
                             .largest_alloc_size = varied_size(),
                             .fragmentation_metric = static_cast<float>(below(1000)) / 1000};
  }));
}

void add_tensor_stats_pools(Pools& all) {
  std::vector<TensorMemoryStats> real;
  for (const AllocationDescription& tensor : in_resnet<AllocationDescription>()) {
    const auto bytes = static_cast<std::uint64_t>(tensor.requested_bytes);
    real.push_back({.total_bytes = bytes,
                    .element_size = 4,
                    .total_elements = bytes / 4,
                    .overhead_bytes = (256 - bytes % 256) % 256});
  }
  all.push_back(drawn_from("TensorMemoryStats, real sizes", real));
  all.push_back(singles("TensorMemoryStats, varied", [] {
    const std::uint64_t element_size = std::uint64_t{1} << below(4);
    const auto elements = static_cast<std::uint64_t>(of_any_width(36));
    return TensorMemoryStats{.total_bytes = elements * element_size,
                             .element_size = element_size,
                             .total_elements = elements,
                             .overhead_bytes = below(4) * below(1024),
                             .is_memory_mapped = below(4) == 0};
  }));
}

}  // namespace

Pools message_pools() {
  const std::vector<MemoryDump> dumps = {
      load<MemoryDump>("memdump_jax_h100_GPU_0_bfc.1798883343580667"),
      load<MemoryDump>("memdump_full_bfc_cpu_allocator_for_gpu.1798883369219381"),
      load<MemoryDump>("memdump_mlp_bfc_cpu_allocator_for_gpu.1798883256625931"),
      load<MemoryDump>("memdump_tiny_bfc_cpu_allocator_for_gpu.1798883482672293")};
  Pools all;
  add_allocation_pools(all);
  add_memory_stats_pools(all);
  add_allocator_stats_pools(all, dumps);
  add_tensor_stats_pools(all);
  const std::size_t first_trace = all.size();
  for (Pool& pool : trace_pools("trace")) all.push_back(std::move(pool));
  all[first_trace].every_call = true;
  all.push_back(for_every_call(whole<MemoryDump>("dump", "H100 dump", {dumps[0]})));
  all.push_back(whole<MemoryDump>("dump", "dump of a full pool", {dumps[1]}));
  return all;
}

}  // namespace bench
