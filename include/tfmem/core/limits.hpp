#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A value for `max_bytes` or `max_memory` that nothing reaches.
inline constexpr std::size_t unlimited = SIZE_MAX;

/// A number of bytes that remembers whether anyone set it. If not, it reads as 2 GiB - 1.
class SizeLimit {
 public:
  constexpr SizeLimit() = default;
  constexpr SizeLimit(std::size_t bytes) : bytes_(bytes), is_set_(true) {}

  constexpr operator std::size_t() const { return bytes_; }
  [[nodiscard]] constexpr bool is_set() const { return is_set_; }

 private:
  std::size_t bytes_ = INT32_MAX;
  bool is_set_ = false;
};

/// What one call may take, in any format. A member that you do not set keeps that call's default.
struct Limits {
  /// The size of one message as it is read or written. The default is 2 GiB - 1, unless the call
  /// states another.
  ///
  /// One binary field holds at most 2^31 - 17 bytes. A longer one, of up to 32 GiB, is never
  /// written, and is read only from an input that is itself 2 GiB or more.
  SizeLimit max_bytes{};
  /// Levels of submessages, map entries and groups below the top message.
  int max_depth = 100;
  /// Bytes of strings, list elements and map entries that a decode may produce. When it is unset:
  /// 32 times the input or 256 MiB, whichever is larger.
  ///
  /// Unknown fields and the values in a `Box` or a `WideVariant` count too. Strings of under 16
  /// bytes, spare capacity and the allocator's overhead do not. What is decoded counts even if a
  /// used message had room for it, so the verdict depends on neither that message nor the format.
  std::optional<std::size_t> max_memory{};

  /// These limits, with `bytes` as `max_bytes` if that is unset.
  [[nodiscard]] constexpr Limits with_default_max_bytes(std::size_t bytes) const {
    return {max_bytes.is_set() ? max_bytes : SizeLimit(bytes), max_depth, max_memory};
  }
};

/// As a default argument, this spares each call a temporary.
inline constexpr Limits default_limits{};

}  // namespace tfmem::inline TFMEM_RELEASE
