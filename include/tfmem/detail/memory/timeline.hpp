#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "tfmem/analysis/memory_use.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// For logs and profiles, which may be of any length.
inline constexpr std::size_t thinned_samples = 4096;

/// Samples in order of time. Past `max_samples`, which is even, each is the highest of a stretch.
class Timeline {
 public:
  explicit Timeline(std::size_t max_samples) : max_samples_(max_samples) {}

  void add(Sample sample) {
    if ((added_++ & (stretch_ - 1)) != 0) {
      samples_.back() = higher(samples_.back(), sample);
      return;
    }
    if (samples_.size() == max_samples_) {
      for (std::size_t i = 0; i < max_samples_ / 2; ++i) {
        samples_[i] = higher(samples_[2 * i], samples_[2 * i + 1]);
      }
      samples_.resize(max_samples_ / 2);
      stretch_ *= 2;
    }
    samples_.push_back(sample);
  }

  /// Puts first a sample that is above all others, and so stands for the first stretch if need be.
  void put_first(Sample highest) {
    if (samples_.size() < max_samples_) samples_.emplace(samples_.begin());
    samples_[0] = highest;
  }

  [[nodiscard]] const std::vector<Sample>& samples() const { return samples_; }

 private:
  static Sample higher(Sample first, Sample second) {
    return second.bytes > first.bytes ? second : first;
  }

  std::vector<Sample> samples_;
  std::size_t max_samples_;
  std::uint64_t added_ = 0;
  std::uint64_t stretch_ = 1;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
