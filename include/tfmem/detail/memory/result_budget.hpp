#pragma once

// A file may store a name or a step once, where the results repeat it for every allocator or
// buffer. A budget keeps the results from growing with the square of the file.

#include <cstdint>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A number of bytes that the results may still take.
class ResultBudget {
 public:
  explicit ResultBudget(std::uint64_t bytes) : left_(bytes) {}

  /// Once this has given false, it always does.
  bool spend(std::uint64_t bytes) {
    is_spent_ = is_spent_ || bytes > left_;
    if (!is_spent_) left_ -= bytes;
    return !is_spent_;
  }

  [[nodiscard]] bool is_spent() const { return is_spent_; }

 private:
  std::uint64_t left_;
  bool is_spent_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
