#pragma once

// Which instructions this processor has, and so which kernel runs on it.

#include <cstdint>
#include <string_view>

#include "tfmem/core/version.hpp"

// Kernels use vector types and a few builtins, because <immintrin.h> alone would add half again to
// the time that a small file takes to compile.
//
// Not on Windows, where GCC misaligns vector spills.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32)
#define TFMEM_X86_KERNELS
// These releases let `-mno-evex512` take the 512-bit registers away. Others do not know the name.
#if defined(__clang__) ? __clang_major__ >= 18 && __clang_major__ <= 21 \
                       : __GNUC__ >= 14 && __GNUC__ <= 15
#define TFMEM_EVEX512 "evex512,"
#else
#define TFMEM_EVEX512
#endif
#define TFMEM_AVX2 [[gnu::target("avx2,bmi,bmi2,lzcnt,popcnt")]]
#define TFMEM_AVX512          \
  [[gnu::target(TFMEM_EVEX512 \
                "avx512f,avx512bw,avx512vbmi,avx512vbmi2,avx2,bmi,bmi2,lzcnt,popcnt")]]
#endif

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Each needs all that the one before it needs. `avx2` includes a fast BMI2.
enum class Kernel : std::uint8_t { portable, avx2, avx512 };

/// Feature bits, as `cpuid` and `xgetbv` give them.
struct Features {
  std::uint32_t leaf_1_ecx = 0;
  std::uint32_t leaf_7_ebx = 0;
  std::uint32_t leaf_7_ecx = 0;
  std::uint32_t extended_leaf_1_ecx = 0;
  /// The registers that the operating system saves.
  std::uint32_t saved_state = 0;

  [[nodiscard]] constexpr bool has(const Features& needed) const {
    return ((needed.leaf_1_ecx & ~leaf_1_ecx) | (needed.leaf_7_ebx & ~leaf_7_ebx) |
            (needed.leaf_7_ecx & ~leaf_7_ecx) |
            (needed.extended_leaf_1_ecx & ~extended_leaf_1_ecx) |
            (needed.saved_state & ~saved_state)) == 0;
  }
};

/// Everything that `TFMEM_AVX2` names.
inline constexpr Features avx2_features{
    .leaf_1_ecx = 1U << 23 | 1U << 28,          // POPCNT, AVX
    .leaf_7_ebx = 1U << 3 | 1U << 5 | 1U << 8,  // BMI, AVX2, BMI2
    .extended_leaf_1_ecx = 1U << 5,             // LZCNT
    .saved_state = 0x06};                       // XMM, YMM

/// What `TFMEM_AVX512` adds.
inline constexpr Features avx512_features{.leaf_7_ebx = 1U << 16 | 1U << 30,  // F, BW
                                          .leaf_7_ecx = 1U << 1 | 1U << 6,    // VBMI, VBMI2
                                          .saved_state = 0xe0};               // masks, ZMM

/// `maker` is the start of the name that `cpuid` gives, such as `Auth` for `AuthenticAMD`.
constexpr Kernel kernel_for(std::string_view maker, std::uint32_t family,
                            const Features& features) {
  // Before Zen 3, and in Hygon's licensed Zen, `pext` and `pdep` are microcoded and slow.
  constexpr std::uint32_t zen_3 = 0x19;
  const bool has_slow_bmi2 = maker == "Hygo" || (maker == "Auth" && family < zen_3);
  if (has_slow_bmi2 || !features.has(avx2_features)) return Kernel::portable;
  return features.has(avx512_features) ? Kernel::avx512 : Kernel::avx2;
}

/// Asks the processor itself, since not every compiler's own check knows LZCNT or Hygon.
inline Kernel best_kernel() noexcept {
#ifdef TFMEM_X86_KERNELS
  struct Registers {
    std::uint32_t eax, ebx, ecx, edx;
  };
  const auto cpuid = [](std::uint32_t leaf) {
    Registers out{};
    __asm__("cpuid"
            : "=a"(out.eax), "=b"(out.ebx), "=c"(out.ecx), "=d"(out.edx)
            : "0"(leaf), "2"(0));
    return out;
  };
  const Registers identity = cpuid(0);
  const Registers basic = cpuid(1);
  constexpr std::uint32_t has_xgetbv = 1U << 27;
  if (identity.eax < 7 || (basic.ecx & has_xgetbv) == 0) return Kernel::portable;
  std::uint32_t saved_state = 0;
  __asm__ volatile("xgetbv" : "=a"(saved_state) : "c"(0) : "edx");
  const Registers recent = cpuid(7);
  return kernel_for({reinterpret_cast<const char*>(&identity.ebx), sizeof identity.ebx},
                    (basic.eax >> 8 & 0xf) + (basic.eax >> 20 & 0xff),
                    {basic.ecx, recent.ebx, recent.ecx, cpuid(0x8000'0001).ecx, saved_state});
#else
  return Kernel::portable;
#endif
}

/// Set once as the program loads, and changed only by tests and benchmarks. A static constructor
/// that runs earlier sees zero, which is `portable`.
inline Kernel active_kernel = best_kernel();

}  // namespace tfmem::inline TFMEM_RELEASE::detail
