#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <tfmem/files.hpp>
#include <vector>

#include "words.hpp"

namespace report {

/// The records of a log or event file that could not be read.
class Damage {
 public:
  void add(const tfmem::Error& error) {
    constexpr std::size_t kept = 5;
    if (first_errors_.size() < kept) first_errors_.push_back(error);
    ++count_;
  }

  [[nodiscard]] const std::vector<tfmem::Error>& first_errors() const { return first_errors_; }

  /// To follow the number of records read.
  [[nodiscard]] std::string remark() const {
    return count_ == 0 ? "" : "; the figures leave out " + count(count_, "damaged record");
  }

 private:
  std::vector<tfmem::Error> first_errors_;
  std::uint64_t count_ = 0;
};

}  // namespace report
