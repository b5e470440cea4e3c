// Single messages, lists of ids, traces and dumps: encoding, decoding and `for_each`.

#include "parts/messages.hpp"

#include <vector>

#include "peers/peers.hpp"

void bench::add_benchmarks() {
  using tfmem::detail::best_kernel, tfmem::detail::Kernel;
  static const Pools pools = message_pools();
  for (const Pool& pool : pools) {
    std::vector<Contender> contenders = {tfmem_contender()};
    if (pool.group == "ids" && best_kernel() > Kernel::avx2)
      contenders.push_back(tfmem_contender("tfmem AVX2", Kernel::avx2));
    if (best_kernel() > Kernel::portable)
      contenders.push_back(tfmem_contender("tfmem portable", Kernel::portable));
    with_message_type(pool, [&]<class T>() {
      for (const Contender& contender : contenders) add_tfmem_codec<T>(pool, contender);
    });
    if (pool.group == "trace")
      add_tfmem_for_each<tfmem::AllocationDescription, tfmem::StepStats>(pool);
    add_libprotobuf(pool);
    add_upb(pool);
    add_protozero_messages(pool);
  }
}
