// Graphs, profiles and traces, decoded into an arena.

#include <memory>
#include <string_view>

#include "graph.tfmem.hpp"
#include "own.hpp"
#include "peers/peers.hpp"
#include "tensorflow/core/framework/step_stats.tfmem.hpp"
#include "tsl/profiler/protobuf/xplane.tfmem.hpp"

namespace bench {
namespace {

template <class T>
void add_arenas(const Pools& pools) {
  for (const Pool& pool : pools) {
    const auto used = std::make_shared<tfmem::Arena>();
    for (const std::string_view bytes : pool.messages)
      require(tfmem::encoded_size(tfmem::decode<T>(bytes, *used).value()) == bytes.size());
    add(pool, used_arena, tfmem_contender(), &pool.messages, [used](std::string_view bytes) {
      (*used).reset();
      const auto message = tfmem::decode<T>(bytes, *used);
      keep(*message);
    });
    add(pool, new_arena, tfmem_contender(), &pool.messages, [](std::string_view bytes) {
      tfmem::Arena arena;
      const auto message = tfmem::decode<T>(bytes, arena);
      keep(*message);
    });
    add_libprotobuf(pool, Rival::arena);
    add_upb(pool, Rival::arena);
  }
}

}  // namespace

void add_benchmarks() {
  static const Pools graphs = graph_pools("arena");
  static const Pools profiles = profile_pools("arena");
  static const Pools traces = trace_pools("arena");
  add_arenas<in_arena::graph::GraphDef>(graphs);
  add_arenas<in_arena::tensorflow::profiler::XSpace>(profiles);
  add_arenas<in_arena::tensorflow::StepStats>(traces);
}

}  // namespace bench
