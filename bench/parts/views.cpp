// A view and a walk through it, against peers that only parse.

#include <string_view>

#include "harness.hpp"
#include "peers/peers.hpp"
#include "walks.hpp"

namespace bench {
namespace {

template <auto walk>
void add_walks(const Pools& pools) {
  for (const Pool& pool : pools) {
    add(pool, "view and walk", {"tfmem"}, &pool.messages,
        [](std::string_view bytes) { keep(walk(bytes)); });
    add_libprotobuf(pool, Rival::view);
    add_upb(pool, Rival::view);
  }
}

}  // namespace

void add_benchmarks() {
  static const Pools profiles = profile_pools("view");
  static const Pools traces = trace_pools("view");
  add_walks<walk_profile>(profiles);
  add_walks<walk_trace>(traces);
}

}  // namespace bench
