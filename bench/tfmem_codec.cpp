// tfmem: encoding, decoding and `for_each`.

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "harness.hpp"
#include "own_pools.hpp"
#include "tfmem/binary.hpp"

namespace bench {
namespace {

template <class T>
void add_codec(const Pool& pool, const Contender& tfmem) {
  add_encode(pool, tfmem, decode_all<T>(pool), [](const T& message, std::span<char> buffer) {
    return *tfmem::encode_to(message, buffer);
  });
  add(pool, "decode new", tfmem, &pool.messages, [](std::string_view bytes) {
    const auto message = tfmem::decode<T>(bytes);
    keep(*message);
  });
  add(pool, "decode used", tfmem, &pool.messages, [message = T{}](std::string_view bytes) mutable {
    require(tfmem::decode_into(bytes, message).has_value());
    keep(message);
  });
}

void add_walk(const Pool& pool) {
  add(pool, "for_each", tfmem_contender(), &pool.messages, [](std::string_view bytes) {
    const auto walked = tfmem::for_each<tfmem::AllocationDescription, tfmem::StepStats>(
        bytes, [](const tfmem::AllocationDescription& allocation) { keep(allocation); });
    require(walked.has_value());
  });
}

}  // namespace

void add_tfmem() {
  using tfmem::detail::Kernel;
  for_each_pool([]<class T>(const Pool& pool) {
    std::vector<Contender> contenders = {tfmem_contender()};
    if (pool.group == "ids" && tfmem::detail::best_kernel() > Kernel::avx2) {
      contenders.push_back(tfmem_contender("tfmem AVX2", Kernel::avx2));
    }
    if (tfmem::detail::best_kernel() > Kernel::portable) {
      contenders.push_back(tfmem_contender("tfmem portable", Kernel::portable));
    }
    for (const Contender& contender : contenders) add_codec<T>(pool, contender);
    if (pool.group == "trace") add_walk(pool);
  });
}

}  // namespace bench
