#pragma once

// Seeded random values, the same on every platform.

#include <cstddef>
#include <cstdint>
#include <string>

namespace support {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t word();
  /// From 0 to `bound - 1`.
  std::size_t below(std::size_t bound) { return static_cast<std::size_t>(word() % bound); }
  bool one_in(std::size_t count) { return below(count) == 0; }

  /// Each varint length is about as likely as any other, and some values are negative.
  std::uint64_t number();
  /// Mostly short; now and then too long for a one-byte length.
  std::string bytes();
  /// The same, of valid UTF-8.
  std::string text();

  /// `input` after one to three edits: a flipped bit, or a piece changed, added, dropped or copied.
  std::string mutated(std::string input);

 private:
  std::size_t length();

  std::uint64_t state_;
};

}  // namespace support
