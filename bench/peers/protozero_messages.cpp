// protozero, written by hand as its users write it, over the same plain structs. It checks no UTF-8
// and keeps no unknown fields.

#include <cstdint>
#include <protozero/pbf_reader.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "parts/messages.hpp"
#include "peers/peers.hpp"
#include "peers/protozero_fields.hpp"

namespace bench {
namespace {

void read_ids(pbf_reader& in, std::vector<std::int64_t>& ids) {
  const auto run = in.get_packed_int64();
  if (ids.capacity() == 0) ids.reserve(run.size());
  for (const std::int64_t id : run) ids.push_back(id);
}

// clang-format off
void read(pbf_reader in, tfmem::AllocationDescription& out) {
  while (in.next()) {
    switch (in.tag_and_type()) {
      case varint(1): out.requested_bytes = in.get_int64(); break;
      case varint(2): out.allocated_bytes = in.get_int64(); break;
      case payload(3): read_string(in, out.allocator_name); break;
      case varint(4): out.allocation_id = in.get_int64(); break;
      case varint(5): out.has_single_reference = in.get_bool(); break;
      case varint(6): out.ptr = in.get_uint64(); break;
      default: in.skip();
    }
  }
}

void read(pbf_reader in, tfmem::MemoryStats& out) {
  while (in.next()) {
    switch (in.tag_and_type()) {
      case varint(1): out.temp_memory_size = in.get_int64(); break;
      case varint(2): out.device_temp_memory_size = in.get_int64(); break;
      case varint(3): out.persistent_memory_size = in.get_int64(); break;
      case varint(4): out.device_persistent_memory_size = in.get_int64(); break;
      case payload(5): read_ids(in, out.persistent_tensor_alloc_ids); break;
      case payload(6): read_ids(in, out.device_persistent_tensor_alloc_ids); break;
      default: in.skip();
    }
  }
}

void read(pbf_reader in, tfmem::MemAllocatorStats& out) {
  while (in.next()) {
    switch (in.tag_and_type()) {
      case varint(1): out.num_allocs = in.get_int64(); break;
      case varint(2): out.bytes_in_use = in.get_int64(); break;
      case varint(3): out.peak_bytes_in_use = in.get_int64(); break;
      case varint(4): out.largest_alloc_size = in.get_int64(); break;
      case fixed32(5): out.fragmentation_metric = in.get_float(); break;
      default: in.skip();
    }
  }
}

void read(pbf_reader in, tfmem::TensorMemoryStats& out) {
  while (in.next()) {
    switch (in.tag_and_type()) {
      case varint(1): out.total_bytes = in.get_uint64(); break;
      case varint(2): out.element_size = in.get_uint64(); break;
      case varint(3): out.total_elements = in.get_uint64(); break;
      case varint(4): out.overhead_bytes = in.get_uint64(); break;
      case varint(5): out.is_memory_mapped = in.get_bool(); break;
      default: in.skip();
    }
  }
}
// clang-format on

template <class Writer>
void write(Writer& out, const tfmem::AllocationDescription& in) {
  if (in.requested_bytes != 0) out.add_int64(1, in.requested_bytes);
  if (in.allocated_bytes != 0) out.add_int64(2, in.allocated_bytes);
  if (!in.allocator_name.empty()) out.add_string(3, in.allocator_name);
  if (in.allocation_id != 0) out.add_int64(4, in.allocation_id);
  if (in.has_single_reference) out.add_bool(5, true);
  if (in.ptr != 0) out.add_uint64(6, in.ptr);
}

template <class Writer>
void write(Writer& out, const tfmem::MemoryStats& in) {
  if (in.temp_memory_size != 0) out.add_int64(1, in.temp_memory_size);
  if (in.device_temp_memory_size != 0) out.add_int64(2, in.device_temp_memory_size);
  if (in.persistent_memory_size != 0) out.add_int64(3, in.persistent_memory_size);
  if (in.device_persistent_memory_size != 0) out.add_int64(4, in.device_persistent_memory_size);
  const auto& ids = in.persistent_tensor_alloc_ids;
  const auto& device_ids = in.device_persistent_tensor_alloc_ids;
  if (!ids.empty()) out.add_packed_int64(5, ids.begin(), ids.end());
  if (!device_ids.empty()) out.add_packed_int64(6, device_ids.begin(), device_ids.end());
}

template <class Writer>
void write(Writer& out, const tfmem::MemAllocatorStats& in) {
  if (in.num_allocs != 0) out.add_int64(1, in.num_allocs);
  if (in.bytes_in_use != 0) out.add_int64(2, in.bytes_in_use);
  if (in.peak_bytes_in_use != 0) out.add_int64(3, in.peak_bytes_in_use);
  if (in.largest_alloc_size != 0) out.add_int64(4, in.largest_alloc_size);
  if (in.fragmentation_metric != 0) out.add_float(5, in.fragmentation_metric);
}

template <class Writer>
void write(Writer& out, const tfmem::TensorMemoryStats& in) {
  if (in.total_bytes != 0) out.add_uint64(1, in.total_bytes);
  if (in.element_size != 0) out.add_uint64(2, in.element_size);
  if (in.total_elements != 0) out.add_uint64(3, in.total_elements);
  if (in.overhead_bytes != 0) out.add_uint64(4, in.overhead_bytes);
  if (in.is_memory_mapped) out.add_bool(5, true);
}

template <class T>
void reread(pbf_reader in, T& message) {
  tfmem::clear(message);
  read(in, message);
  keep(message);
}

template <class T>
void add_codec(const Pool& pool) {
  add_protozero_codec<T>(
      pool, [](pbf_reader in, T& out) { read(in, out); },
      [](pbf_reader in, T& out) { reread(in, out); },
      [](auto out, const T& in) { write(out, in); });
}

void walk_node(pbf_reader node, tfmem::AllocationDescription& found) {
  while (node.next()) {
    if (node.tag_and_type() == payload(7)) {
      for (pbf_reader output = node.get_message(); output.next(3);) {
        for (pbf_reader tensor = output.get_message(); tensor.next(4);) {
          reread(tensor.get_message(), found);
        }
      }
    } else if (node.tag_and_type() == payload(11)) {
      reread(node.get_message(), found);
    } else {
      node.skip();
    }
  }
}

void walk_trace(std::string_view bytes) {
  tfmem::AllocationDescription found;
  for (pbf_reader trace(bytes.data(), bytes.size()); trace.next(1);) {
    for (pbf_reader device = trace.get_message(); device.next(2);) {
      walk_node(device.get_message(), found);
    }
  }
}

}  // namespace

void add_protozero_messages(const Pool& pool) {
  with_message_type(pool, [&]<class T>() {
    if constexpr (requires(T message) { read(pbf_reader(), message); }) {
      if (pool.group != "odd") add_codec<T>(pool);
    } else {
      add_protozero_fields<T>(pool);
    }
  });
  if (pool.group == "trace") {
    add<Inlining::flattened>(pool, "for_each", {"protozero"}, &pool.messages,
                             [](std::string_view bytes) { walk_trace(bytes); });
  }
}

}  // namespace bench
