// The entry point of every GoogleTest program. TFMEM_KERNEL names a kernel to run on in place of
// the best one.

#include <gmock/gmock.h>

#include <cstdio>
#include <cstdlib>

#include "support/kernels.hpp"

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  if (const char* const name = std::getenv("TFMEM_KERNEL")) {
    bool is_available = false;
    auto kernel = tfmem::detail::active_kernel;
    support::for_each_kernel([&](std::string_view each) {
      if (each != name) return;
      is_available = true;
      kernel = tfmem::detail::active_kernel;
    });
    if (!is_available) {
      std::printf("Skipped: this processor cannot run a kernel called %s\n", name);
      return TFMEM_SKIPPED;
    }
    tfmem::detail::active_kernel = kernel;
  }
  return RUN_ALL_TESTS();
}
