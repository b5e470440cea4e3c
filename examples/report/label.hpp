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
    std::string label;
    if (several_ && !process.empty()) append(label, "[{}] ", {name(process, 36)});
    // A TPU's allocators have only a number.
    const bool is_number = allocator.find_first_not_of("0123456789") == std::string::npos;
    append(label, is_number && !allocator.empty() ? "allocator {}" : "{}", {name(allocator, 28)});
    return label;
  }

 private:
  bool several_ = false;
};

}  // namespace report
