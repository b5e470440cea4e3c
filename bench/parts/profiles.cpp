// Profiles: encoding, decoding and `for_each`.

#include "own.hpp"
#include "peers/peers.hpp"
#include "tfmem/messages/xplane.hpp"

void bench::add_benchmarks() {
  static const Pools pools = profile_pools("profile");
  for (const Pool& pool : pools) {
    add_tfmem_codec<tfmem::XSpace>(pool);
    add_tfmem_for_each<tfmem::XEvent, tfmem::XSpace>(pool);
    add_libprotobuf(pool);
    add_upb(pool);
    add_protozero_profile(pool);
  }
}
