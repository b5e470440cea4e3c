#pragma once

// What the tests of the analysis share.

#include <gmock/gmock.h>

#include <cstdint>
#include <string>
#include <vector>

#include "support/data.hpp"
#include "support/results.hpp"
#include "tfmem/analysis/memory_use.hpp"

namespace analysis_test {

inline std::string fault_path(const std::string& name) { return TFMEM_TEST_DATA "/faults/" + name; }

inline std::int64_t total_of(const std::vector<tfmem::Holder>& holders) {
  std::int64_t total = 0;
  for (const tfmem::Holder& holder : holders) total += holder.bytes;
  return total;
}

/// The captured files that hold one message: either the dumps or the traces.
inline std::vector<support::Capture> captured_messages(bool dumps) {
  std::vector<support::Capture> found;
  for (const char* format : {"binary", "json", "text"}) {
    for (const support::Capture& capture : support::captures(format)) {
      if (capture.facts["chunks"].is_null() != dumps) found.push_back(capture);
    }
  }
  EXPECT_FALSE(found.empty());
  return found;
}

}  // namespace analysis_test
