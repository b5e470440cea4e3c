#pragma once

// Packed varints, through the best kernel that the processor has.

#include <cstddef>
#include <string_view>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/simd/avx2.hpp"
#include "tfmem/detail/simd/avx512.hpp"
#include "tfmem/detail/simd/blocks.hpp"
#include "tfmem/detail/simd/choose_kernel.hpp"
#include "tfmem/detail/simd/portable.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class Call>
TFMEM_INLINE auto with_kernel(Call call) {
#if defined(TFMEM_X86_KERNELS) && !defined(TFMEM_SMALL_CODE)
  if (active_kernel == Kernel::avx512) return call(Avx512Kernel{});
  if (active_kernel == Kernel::avx2) return call(Avx2Kernel{});
#endif
  return call(PortableKernel{});
}

/// How many varints end in `run`.
inline std::size_t count_varints(std::string_view run) {
  return with_kernel([&]<class Steps>(Steps) {
    return Steps::template run<count_blocks<Steps>>(run.data(), run.size());
  });
}

/// Whether `run`, of at least `block_size` bytes, is all whole varints.
inline bool check_varints(std::string_view run) {
  return with_kernel([&]<class Steps>(Steps) {
    return Steps::template run<check_blocks<Steps>>(run.data(), run.size());
  });
}

/// Decodes the start of `run` into at most `room` 64-bit integers.
inline Progress decode_varints(std::string_view run, void* values, std::size_t room) {
  return with_kernel([&]<class Steps>(Steps) {
    return Steps::template run<decode_blocks<Steps>>(run.data(), run.size(), values, room);
  });
}

/// Encodes the first of `count` 64-bit integers. May overwrite any of the `room` bytes.
inline Progress encode_varints(const void* values, std::size_t count, char* bytes,
                               std::size_t room) {
  return with_kernel([&]<class Steps>(Steps) {
    return Steps::template run<encode_groups<Steps>>(values, count, bytes, room);
  });
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
