#pragma once

#include <string>

#include "findings.hpp"
#include "words.hpp"

namespace report {

/// Names allocators, with their processes where the findings have several.
class Labels {
 public:
  explicit Labels(const Findings& findings) {
    for (const Allocator& allocator : findings.allocators) {
      several_ = several_ || allocator.process != findings.allocators[0].process;
    }
  }

  /// Such as `cpu`, or `[/job:worker/replica:0/task:1] cpu`.
  [[nodiscard, gnu::noinline]] std::string of(const std::string& allocator,
                                              const std::string& process) const {
    if (!several_ || process.empty()) return sentence("{}", {name(allocator, 28)});
    return sentence("[{}] {}", {name(process, 36), name(allocator, 28)});
  }

 private:
  bool several_ = false;
};

}  // namespace report
