#pragma once

// Running the build of the same code that suits this processor.

#include <cstdint>
#include <type_traits>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/simd/choose_kernel.hpp"
#include "tfmem/detail/wire/varint.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Calls `Job::run<Build>`, which must be `TFMEM_INLINE`, in a function of its own that is compiled
/// for the processors that have `Build`.
template <class Job, class Build, class... Arguments>
TFMEM_NOINLINE typename Job::Outcome run_outlined(Build, Arguments... arguments) {
  return Job::template run<Build>(arguments...);
}

#ifdef TFMEM_X86_KERNELS
// Not forced inline: these can be inlined only once their callers have been, into `run_outlined`.
struct Bmi2Build {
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

template <class Job, class Build, class... Arguments>
  requires std::is_base_of_v<Bmi2Build, Build>
TFMEM_NOINLINE TFMEM_AVX2 typename Job::Outcome run_outlined(Build, Arguments... arguments) {
  return Job::template run<Build>(arguments...);
}

using FastBuild = Bmi2Build;
#else
using FastBuild = PortableBuild;
#endif

template <class Build>
inline constexpr bool is_fast = std::is_base_of_v<FastBuild, Build>;

/// Whether a job that has `Build` may call one that has `FastBuild`.
template <class Build = CompactBuild>
TFMEM_INLINE bool can_run_fast() {
  return is_fast<Build> || is_fast<PortableBuild> || active_kernel != Kernel::portable;
}

/// Calls the build of `Job::run` that suits this processor.
template <class Job, class... Arguments>
TFMEM_INLINE typename Job::Outcome run_best(Arguments... arguments) {
  if (can_run_fast()) [[likely]] {
    return run_outlined<Job>(FastBuild{}, arguments...);
  }
  return run_outlined<Job>(PortableBuild{}, arguments...);
}

/// Calls `Job::run<Build>` from inside a job that has `OuterBuild`. Only the fast build inlines a
/// small job, which keeps compile time down.
template <class Job, class Build, bool is_inlined, class OuterBuild = Build, class... Arguments>
TFMEM_INLINE typename Job::Outcome run_nested(Arguments... arguments) {
  if constexpr (is_inlined && is_fast<OuterBuild>) {
    return Job::template run<Build>(arguments...);
  } else {
    return run_outlined<Job>(Build{}, arguments...);
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
