// The entry point of every fuzzer. TFMEM_FUZZ_CHECK names its function in support/checks.hpp.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>

#include "support/checks.hpp"

#ifdef TFMEM_FUZZ_DIFFERENTIAL
#include "differential/reference.hpp"
#endif

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  std::string fault = support::TFMEM_FUZZ_CHECK(input);
#ifdef TFMEM_FUZZ_DIFFERENTIAL
  if (fault.empty()) fault = reference::check_binary(input);
#endif
  if (fault.empty()) return 0;
  std::fprintf(stderr, "%s\n", fault.c_str());
  std::abort();
}
