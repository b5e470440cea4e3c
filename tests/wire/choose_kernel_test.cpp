#include "tfmem/detail/simd/choose_kernel.hpp"

#include <gtest/gtest.h>

#include <cstdint>

namespace {

using tfmem::detail::Features, tfmem::detail::Kernel, tfmem::detail::kernel_for;

constexpr Features every_feature{UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX, UINT32_MAX};

Kernel kernel_without(std::uint32_t Features::* word, int bit) {
  Features features = every_feature;
  features.*word &= ~(1U << bit);
  return kernel_for("Genu", 6, features);
}

TEST(ChooseKernel, NeedsEveryInstructionThatAKernelUses) {
  EXPECT_EQ(kernel_for("Genu", 6, every_feature), Kernel::avx512);
  EXPECT_EQ(kernel_without(&Features::leaf_1_ecx, 23), Kernel::portable) << "POPCNT";
  EXPECT_EQ(kernel_without(&Features::extended_leaf_1_ecx, 5), Kernel::portable) << "LZCNT";
  for (const int bit : {3, 5, 8})
    EXPECT_EQ(kernel_without(&Features::leaf_7_ebx, bit), Kernel::portable) << bit;
  for (const int bit : {16, 30})
    EXPECT_EQ(kernel_without(&Features::leaf_7_ebx, bit), Kernel::avx2) << bit;
  for (const int bit : {1, 6})
    EXPECT_EQ(kernel_without(&Features::leaf_7_ecx, bit), Kernel::avx2) << bit;
}

TEST(ChooseKernel, NeedsTheSystemToSaveItsRegisters) {
  EXPECT_EQ(kernel_without(&Features::saved_state, 2), Kernel::portable);
  for (const int bit : {5, 6, 7})
    EXPECT_EQ(kernel_without(&Features::saved_state, bit), Kernel::avx2) << bit;
}

TEST(ChooseKernel, AvoidsAMicrocodedPdep) {
  EXPECT_EQ(kernel_for("Auth", 0x15, every_feature), Kernel::portable);
  EXPECT_EQ(kernel_for("Auth", 0x17, every_feature), Kernel::portable);
  EXPECT_EQ(kernel_for("Hygo", 0x18, every_feature), Kernel::portable);
  EXPECT_EQ(kernel_for("Auth", 0x19, every_feature), Kernel::avx512);
}

#if defined(TFMEM_X86_KERNELS) && !defined(__clang__)
TEST(ChooseKernel, AgreesWithTheCompilersCheckOfThisProcessor) {
  const bool has_avx2 = __builtin_cpu_supports("x86-64-v3") != 0;
  if (!has_avx2 || __builtin_cpu_is("amdfam15h") || __builtin_cpu_is("amdfam17h"))
    GTEST_SKIP() << "this processor has no fast kernel";
  EXPECT_EQ(tfmem::detail::best_kernel(),
            __builtin_cpu_supports("avx512vbmi2") ? Kernel::avx512 : Kernel::avx2);
}
#endif

}  // namespace
