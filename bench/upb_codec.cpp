// upb, on an arena whose memory is reused.

#include <cstddef>
#include <map>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include "harness.hpp"
#include "tensorflow/core/framework/allocation_description.upb_minitable.h"
#include "tensorflow/core/framework/step_stats.upb_minitable.h"
#include "tfmem/tensor_memory_stats.upb_minitable.h"
#include "upb/mem/arena.h"
#include "upb/wire/decode.h"
#include "upb/wire/encode.h"
#include "xla/tsl/protobuf/bfc_memory_map.upb_minitable.h"

namespace bench {
namespace {

const upb_Message* parse(std::string_view bytes, const upb_MiniTable* table, upb_Arena* arena) {
  upb_Message* const message = upb_Message_New(table, arena);
  require(upb_Decode(bytes.data(), bytes.size(), message, table, nullptr, 0, arena) ==
          kUpb_DecodeStatus_Ok);
  return message;
}

/// Times `step(input, arena)`. One arena serves as many messages as its block is likely to hold.
template <class Inputs, class Step>
void add_on_arena(const Pool& pool, const char* call, const Inputs& inputs, Step step) {
  const std::size_t block_size = 16 * pool.buffer_size + (std::size_t{256} << 10);
  add_pass(
      pool, call, {"upb"},
      [&pool, inputs, step = std::move(step), block = std::vector<char>(block_size)]() mutable {
        const std::size_t batch = block.size() / (4 * pool.buffer_size);
        for (std::size_t next = 0; next < inputs->size();) {
          upb_Arena* const arena = upb_Arena_Init(block.data(), block.size(), &upb_alloc_global);
          for (std::size_t i = 0; i < batch && next < inputs->size(); ++i)
            step((*inputs)[next++], arena);
          upb_Arena_Free(arena);
        }
      });
}

void add_codec(const Pool& pool, const upb_MiniTable* table) {
  const std::shared_ptr<upb_Arena> home(upb_Arena_New(), upb_Arena_Free);
  const auto objects =
      parse_all(pool, [&](std::string_view bytes) { return parse(bytes, table, home.get()); });
  const auto encode = [table, home](const upb_Message* message, upb_Arena* arena) {
    char* bytes = nullptr;
    std::size_t size = 0;
    require(upb_Encode(message, table, 0, arena, &bytes, &size) == kUpb_EncodeStatus_Ok);
    return size;
  };
  for (std::size_t i = 0; i < objects->size(); ++i) {
    require(encode((*objects)[i], home.get()) == pool.messages[i].size());
  }
  add_on_arena(pool, "encode", objects, encode);
  add_on_arena(pool, "decode", &pool.messages,
               [table](std::string_view bytes, upb_Arena* arena) { parse(bytes, table, arena); });
}

}  // namespace

void add_upb() {
  const std::map<std::string_view, const upb_MiniTable*> tables = {
      {"tensorflow.AllocationDescription", &tensorflow__AllocationDescription_msg_init},
      {"tensorflow.MemoryStats", &tensorflow__MemoryStats_msg_init},
      {"tensorflow.MemAllocatorStats", &tensorflow__MemAllocatorStats_msg_init},
      {"tfmem.TensorMemoryStats", &tfmem__TensorMemoryStats_msg_init},
      {"tensorflow.StepStats", &tensorflow__StepStats_msg_init},
      {"tensorflow.MemoryDump", &tensorflow__MemoryDump_msg_init},
  };
  for (const Pool& pool : all_pools()) add_codec(pool, tables.at(pool.type));
}

}  // namespace bench
