// Graphs, through generated declarations: encoding and decoding.

#include "graph.tfmem.hpp"
#include "own.hpp"
#include "peers/peers.hpp"

void bench::add_benchmarks() {
  static const Pools pools = graph_pools("graph");
  for (const Pool& pool : pools) {
    add_tfmem_codec<declared::graph::GraphDef>(pool);
    add_libprotobuf(pool);
    add_upb(pool);
    add_protozero_graph(pool);
  }
}
