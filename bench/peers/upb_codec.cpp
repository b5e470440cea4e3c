// upb, on an arena whose memory is reused.

#include <cstddef>
#include <map>
#include <memory>
#include <string_view>
#include <utility>

#include "graph.upb_minitable.h"
#include "harness.hpp"
#include "peers/peers.hpp"
#include "tensorflow/core/framework/allocation_description.upb_minitable.h"
#include "tensorflow/core/framework/step_stats.upb_minitable.h"
#include "tfmem/tensor_memory_stats.upb_minitable.h"
#include "tsl/profiler/protobuf/xplane.upb_minitable.h"
#include "upb/mem/arena.h"
#include "upb/wire/decode.h"
#include "upb/wire/encode.h"
#include "xla/tsl/protobuf/bfc_memory_map.upb_minitable.h"

namespace bench {
namespace {

const upb_Message* parse(std::string_view bytes, const upb_MiniTable* table, upb_Arena* arena,
                         int options = 0) {
  upb_Message* const message = upb_Message_New(table, arena);
  require(upb_Decode(bytes.data(), bytes.size(), message, table, nullptr, options, arena) ==
          kUpb_DecodeStatus_Ok);
  return message;
}

/// Times `step(input, arena)`.
template <class Inputs, class Step>
void add_on_arena(const Pool& pool, const char* call, const Inputs& inputs, Step step,
                  const char* variant = "") {
  add_pass(pool, call, {"upb", variant},
           [&pool, inputs, step = std::move(step), block = ArenaBlock(pool)] {
             for (std::size_t next = 0; next < inputs->size();) {
               upb_Arena* const arena =
                   upb_Arena_Init(block.data(), block.size(), &upb_alloc_global);
               for (std::size_t i = 0; i < block.batch() && next < inputs->size(); ++i)
                 step((*inputs)[next++], arena);
               upb_Arena_Free(arena);
             }
           });
}

void add_encoding(const Pool& pool, const upb_MiniTable* table) {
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
}

void add_decoding(const Pool& pool, const upb_MiniTable* table, int options, const char* variant,
                  Rival rival) {
  const auto step = [=](std::string_view bytes, upb_Arena* arena) {
    parse(bytes, table, arena, options);
  };
  add_on_arena(pool, rival == Rival::arena ? used_arena : "decode", &pool.messages, step, variant);
  if (rival != Rival::arena) return;
  add(pool, new_arena, {"upb", variant}, &pool.messages, [step](std::string_view bytes) {
    upb_Arena* const arena = upb_Arena_New();
    step(bytes, arena);
    upb_Arena_Free(arena);
  });
}

}  // namespace

void add_upb(const Pool& pool, Rival rival) {
  const std::map<std::string_view, const upb_MiniTable*> tables = {
      {"tensorflow.AllocationDescription", &tensorflow__AllocationDescription_msg_init},
      {"tensorflow.MemoryStats", &tensorflow__MemoryStats_msg_init},
      {"tensorflow.MemAllocatorStats", &tensorflow__MemAllocatorStats_msg_init},
      {"tfmem.TensorMemoryStats", &tfmem__TensorMemoryStats_msg_init},
      {"tensorflow.StepStats", &tensorflow__StepStats_msg_init},
      {"tensorflow.MemoryDump", &tensorflow__MemoryDump_msg_init},
      {"tensorflow.profiler.XSpace", &tensorflow__profiler__XSpace_msg_init},
      {"graph.GraphDef", &graph__GraphDef_msg_init},
  };
  const upb_MiniTable* const table = tables.at(pool.type);
  if (rival == Rival::codec) add_encoding(pool, table);
  add_decoding(pool, table, 0, "copying", rival);
  if (rival != Rival::codec)
    add_decoding(pool, table, kUpb_DecodeOption_AliasString, "aliasing", rival);
}

}  // namespace bench
