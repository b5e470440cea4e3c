// Profiles and graphs as JSON and text.

#include "graph.tfmem.hpp"
#include "own_formats.hpp"
#include "peers/peers.hpp"
#include "tfmem/messages/xplane.hpp"

namespace {

template <class T>
void add_formats(const bench::Pools& pools) {
  for (const bench::Pool& pool : pools) {
    bench::add_tfmem_formats<T>(pool);
    bench::add_libprotobuf_formats(pool);
  }
}

}  // namespace

void bench::add_benchmarks() {
  static const Pools profiles = profile_pools("profile");
  static const Pools graphs = graph_pools("graph");
  add_formats<tfmem::XSpace>(profiles);
  add_formats<declared::graph::GraphDef>(graphs);
}
