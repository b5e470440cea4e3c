// The entry point of every GoogleTest program. TFMEM_KERNEL names a kernel to run on in place of
// the best one, and TFMEM_FOLDER names the one folder whose tests are to run.

#include <gmock/gmock.h>

#include <cstdio>
#include <cstdlib>
#include <string>

#include "support/kernels.hpp"

namespace {

/// A GoogleTest filter for the tests whose files are in `folder`.
std::string tests_in(const std::string& folder) {
  std::string filter;
  const testing::UnitTest& all = *testing::UnitTest::GetInstance();
  for (int i = 0; i < all.total_test_suite_count(); ++i) {
    const testing::TestSuite& suite = *all.GetTestSuite(i);
    for (int j = 0; j < suite.total_test_count(); ++j) {
      const testing::TestInfo& test = *suite.GetTestInfo(j);
      const std::string file = test.file();
      if (file.substr(0, file.rfind('/')).ends_with("/" + folder)) {
        filter.append(suite.name()).append(".").append(test.name()).append(":");
      }
    }
  }
  return filter;
}

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  if (const char* const folder = std::getenv("TFMEM_FOLDER")) {
    const std::string filter = tests_in(folder);
    if (filter.empty()) {
      std::printf("This program has no tests from a folder called %s\n", folder);
      return EXIT_FAILURE;
    }
    GTEST_FLAG_SET(filter, filter);
  }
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
