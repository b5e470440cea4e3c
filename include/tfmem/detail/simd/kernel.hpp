#pragma once

// Running the build of the same code that suits this processor.

#include <cstdint>
#include <type_traits>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/simd/choose_kernel.hpp"
#include "tfmem/detail/wire/varint.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Calls `Job::run<Bits>`, which must be `TFMEM_INLINE`, in a function of its own that is compiled
/// for the processors that have `Bits`.
template <class Job, class Bits, class... Arguments>
TFMEM_NOINLINE typename Job::Outcome run_outlined(Bits, Arguments... arguments) {
  return Job::template run<Bits>(arguments...);
}

#ifdef TFMEM_X86_KERNELS
// Not forced inline: these can be inlined only once their callers have been, into `run_outlined`.
struct Bmi2Bits {
  TFMEM_AVX2 static std::uint64_t gather(std::uint64_t word) {
    return __builtin_ia32_pext_di(word, ~high_bits);
  }
  TFMEM_AVX2 static std::uint64_t scatter(std::uint64_t value) {
    return __builtin_ia32_pdep_di(value, ~high_bits);
  }
  TFMEM_AVX2 static std::size_t leading_zeros(std::uint64_t value) {
    return __builtin_ia32_lzcnt_u64(value);
  }
};

template <class Job, class Bits, class... Arguments>
  requires std::is_base_of_v<Bmi2Bits, Bits>
TFMEM_NOINLINE TFMEM_AVX2 typename Job::Outcome run_outlined(Bits, Arguments... arguments) {
  return Job::template run<Bits>(arguments...);
}

using FastBits = Bmi2Bits;
#else
using FastBits = PortableBits;
#endif

template <class Bits>
inline constexpr bool is_fast = std::is_base_of_v<FastBits, Bits>;

/// Whether a job that has `Bits` may call one that has `FastBits`.
template <class Bits = CompactBits>
TFMEM_INLINE bool can_run_fast() {
  return is_fast<Bits> || is_fast<PortableBits> || active_kernel != Kernel::portable;
}

/// Calls the build of `Job::run` that suits this processor.
template <class Job, class... Arguments>
TFMEM_INLINE typename Job::Outcome run_best(Arguments... arguments) {
  if (can_run_fast()) [[likely]] {
    return run_outlined<Job>(FastBits{}, arguments...);
  }
  return run_outlined<Job>(PortableBits{}, arguments...);
}

/// Calls `Job::run<Bits>` from inside a job that has `OuterBits`. Only the fast build inlines a
/// small job, which keeps compile time down.
template <class Job, class Bits, bool is_inlined, class OuterBits = Bits, class... Arguments>
TFMEM_INLINE typename Job::Outcome run_nested(Arguments... arguments) {
  if constexpr (is_inlined && is_fast<OuterBits>) {
    return Job::template run<Bits>(arguments...);
  } else {
    return run_outlined<Job>(Bits{}, arguments...);
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
