#pragma once

// Stream buffers that behave as devices do.

#include <cstddef>
#include <stdexcept>
#include <streambuf>
#include <string>
#include <utility>

namespace support {

/// Gives one byte at a time and cannot seek. After its bytes it ends, or fails if it is `broken`.
class Trickle : public std::streambuf {
 public:
  explicit Trickle(std::string bytes, bool broken = false)
      : bytes_(std::move(bytes)), broken_(broken) {}

  /// How many bytes have been asked for, even if only to look at them.
  [[nodiscard]] std::size_t served() const { return served_; }

 protected:
  int_type underflow() override {
    if (served_ == bytes_.size()) {
      if (broken_) throw std::runtime_error("the device failed");
      return traits_type::eof();
    }
    char* const next = &bytes_[served_++];
    setg(next, next, next + 1);
    return traits_type::to_int_type(*next);
  }

 private:
  std::string bytes_;
  bool broken_;
  std::size_t served_ = 0;
};

/// Buffers 64 bytes, and fails once it has to pass them on.
class FullDisk : public std::streambuf {
 public:
  FullDisk() { setp(buffer_, buffer_ + sizeof buffer_); }

 protected:
  int sync() override { return -1; }

 private:
  char buffer_[64]{};
};

}  // namespace support
