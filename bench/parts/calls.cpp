// The calls beyond encoding into a buffer and decoding.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "harness.hpp"
#include "own_formats.hpp"
#include "peers/peers.hpp"
#include "tfmem/messages.hpp"
#include "tfmem/reflection.hpp"

namespace bench {
namespace {

template <class T, class Objects>
void add_value_calls(const Pool& pool, const Objects& objects) {
  const Contender tfmem = tfmem_contender();
  add(pool, "encode to a string", tfmem, objects, [](const T& message) {
    const auto bytes = tfmem::encode(message);
    keep(*bytes);
  });
  add(pool, "encode to an exact fit", tfmem, objects,
      [buffer = output_buffer(pool)](const T& message) {
        keep(*tfmem::encode_to(message, buffer.first(tfmem::encoded_size(message))));
      });
  add(pool, "append", tfmem, objects, [bytes = std::string()](const T& message) mutable {
    bytes.clear();
    require(tfmem::append(message, bytes).has_value());
    keep(bytes);
  });
  add(pool, "encoded_size", tfmem, objects,
      [](const T& message) { keep(tfmem::encoded_size(message)); });
  add(pool, "copy", tfmem, objects, [](const T& message) { keep(T(message)); });
  add(pool, "merge", tfmem, objects, [](const T& message) {
    T into;
    tfmem::merge(message, into);
    keep(into);
  });
  add(pool, "==", tfmem, objects, [objects, twins = *objects](const T& message) {
    require(message == twins[static_cast<std::size_t>(&message - objects->data())]);
  });
  add_pass(pool, "merge_from", tfmem, [&pool] {
    T growing;
    for (std::size_t round = 0; round < merge_rounds(pool); ++round) {
      for (const std::string_view bytes : pool.messages) {
        require(tfmem::merge_from(bytes, growing).has_value());
      }
    }
    keep(growing);
  });
}

template <class T, class Objects>
void add_streams(const Pool& pool, const Objects& objects) {
  const auto stream = std::make_shared<std::stringstream>();
  const auto write_all = [objects, stream] {
    stream->clear();
    stream->seekp(0);
    for (const T& message : *objects) {
      require(tfmem::write_delimited(message, *stream).has_value());
    }
  };
  write_all();
  add_pass(pool, "write delimited", tfmem_contender(), write_all);
  add_pass(pool, "read delimited", tfmem_contender(), [&pool, stream, message = T()]() mutable {
    stream->clear();
    stream->seekg(0);
    for (std::size_t i = 0; i < pool.messages.size(); ++i) {
      require(tfmem::read_delimited_into(*stream, message).value());
    }
  });
}

void add_reflection(const Pool& pool) {
  using T = tfmem::AllocationDescription;
  const auto objects = decode_all<T>(pool);
  add(pool, "get by name", tfmem_contender(), objects, [](const T& message) {
    keep(*tfmem::reflect(message).get<std::int64_t>(opaque(std::string_view("allocation_id"))));
  });
  add(pool, "set by number", tfmem_contender(), objects, [target = T()](const T& source) mutable {
    require(tfmem::reflect(target).set(opaque(4), source.allocation_id).has_value());
    keep(target);
  });
}

}  // namespace

void add_benchmarks() {
  static const Pools pools = message_pools();
  for (const Pool& pool : pools) {
    if (!pool.every_call) continue;
    with_own_type<tfmem::AllocationDescription, tfmem::MemoryStats, tfmem::StepStats,
                  tfmem::MemoryDump>(pool, [&]<class T>() {
      const auto objects = decode_all<T>(pool);
      add_value_calls<T>(pool, objects);
      add_streams<T>(pool, objects);
      note_memory(pool, "tfmem", [](std::string_view bytes) { return tfmem::decode<T>(bytes); });
      add_tfmem_formats<T>(pool);
      if (std::is_same_v<T, tfmem::AllocationDescription>) add_reflection(pool);
    });
    add_libprotobuf_calls(pool);
    add_libprotobuf_formats(pool);
  }
}

}  // namespace bench
