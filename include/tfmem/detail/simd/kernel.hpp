#pragma once

// Running the build of the same code that suits this processor.

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/simd/choose_kernel.hpp"
#include "tfmem/detail/wire/varint.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Whether the program has asked for one small build of the codec, in place of the fast ones.
#ifdef TFMEM_SMALL_CODE
constexpr bool wants_small_code = true;
#else
constexpr bool wants_small_code = false;
#endif

/// The bit operations of some processors, for which a job is built.
template <class Build>
concept ProcessorBuild = requires(std::uint64_t word) {
  word = Build::gather(word);
  word = Build::scatter(word);
  word = Build::leading_zeros(word);
};

/// Work that is compiled once for each `ProcessorBuild`. Its `run` is `TFMEM_INLINE`, and takes
/// its arguments by value.
template <class Work, class Build, class... Arguments>
concept Job = ProcessorBuild<Build> && requires(Arguments... arguments) {
  { Work::template run<Build>(arguments...) } -> std::same_as<typename Work::Outcome>;
};

/// Calls `Work::run<Build>` in a function of its own that is compiled
/// for the processors that have `Build`.
template <class Work, class Build, class... Arguments>
TFMEM_NOINLINE typename Work::Outcome run_outlined(Build, Arguments... arguments) {
  static_assert(Job<Work, Build, Arguments...>);
  return Work::template run<Build>(arguments...);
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

template <class Work, class Build, class... Arguments>
  requires std::is_base_of_v<Bmi2Build, Build>
TFMEM_NOINLINE TFMEM_AVX2 typename Work::Outcome run_outlined(Build, Arguments... arguments) {
  static_assert(Job<Work, Build, Arguments...>);
  return Work::template run<Build>(arguments...);
}

using FastBuild = Bmi2Build;
#else
using FastBuild = PortableBuild;
#endif

template <class Build>
inline constexpr bool is_fast =
    !wants_small_code && !is_sole<Build> && std::is_base_of_v<FastBuild, Build>;

/// The build of the rare paths that a job with `Build` takes. It runs on any processor.
template <class Build>
using FallbackFor = std::conditional_t<is_sole<Build>, SoleBuild, PortableBuild>;

/// Whether a job that has `Build` may call one that has `FastBuild`.
template <class Build = CompactBuild>
TFMEM_INLINE bool can_run_fast() {
  return is_fast<Build> || is_fast<PortableBuild> || active_kernel != Kernel::portable;
}

/// Calls the build of `Work::run` that suits this processor, from a job that has `Build`.
template <class Work, class Build = CompactBuild, class... Arguments>
TFMEM_INLINE typename Work::Outcome run_best(Arguments... arguments) {
  if constexpr (wants_small_code || is_sole<Build>) {
    return run_outlined<Work>(SoleBuild{}, arguments...);
  } else {
    if (can_run_fast<Build>()) [[likely]] {
      return run_outlined<Work>(FastBuild{}, arguments...);
    }
    return run_outlined<Work>(PortableBuild{}, arguments...);
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
