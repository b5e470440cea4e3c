#pragma once

// What is left of one call's `Limits`, whatever its format and direction.

#include <cstddef>
#include <cstdint>

#include "tfmem/core/error.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/error_path.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

constexpr std::size_t memory_limit(const Limits& limits, std::size_t input_size) {
  constexpr std::size_t factor = 32;
  constexpr std::size_t floor = std::size_t{256} << 20;
  // Every decode comes here, and the hint that keeps it quick hides the test from clang-tidy.
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access)
  if (TFMEM_RARELY(limits.max_memory.has_value())) return *limits.max_memory;
  if (!TFMEM_RARELY(input_size > floor / factor)) return floor;
  return input_size > unlimited / factor ? unlimited : input_size * factor;
}

TFMEM_COLD inline Error limit_error(ErrorCode code, const char* what, std::size_t limit,
                                    const char* unit_and_option) {
  Error error{.code = code};
  append_text(error.cause, what);
  append_number(error.cause, " exceeds the limit of ", limit);
  append_text(error.cause, unit_and_option);
  return error;
}

inline Error size_limit_error(std::size_t max_bytes) {
  return limit_error(ErrorCode::size_limit, "the size", max_bytes, " bytes (Limits::max_bytes)");
}

inline Error depth_limit_error(int max_depth) {
  return limit_error(ErrorCode::depth_limit, "nesting",
                     max_depth < 0 ? 0 : static_cast<std::size_t>(max_depth),
                     " levels (Limits::max_depth)");
}

inline Error memory_limit_error(std::size_t max_memory) {
  return limit_error(ErrorCode::memory_limit, "decoded memory", max_memory,
                     " bytes (Limits::max_memory)");
}

/// What a string counts against `Limits::max_memory`. A short one fits in its object.
constexpr std::size_t string_cost(std::size_t size) { return size < 16 ? 0 : size; }

/// A call that returns false has passed a limit, which `error` describes.
class Budget {
 public:
  // `limits` must outlive these. A writer charges no memory, and so has no `input_size`.
  TFMEM_INLINE explicit Budget(const Limits& limits)
      : depth_left_(limits.max_depth), limits_(&limits) {}
  TFMEM_INLINE Budget(const Limits& limits, std::size_t input_size)
      : depth_left_(limits.max_depth),
        memory_left_(memory_limit(limits, input_size)),
        limits_(&limits) {}

  [[nodiscard]] const Limits& limits() const { return *limits_; }

  /// Goes deeper, until `leave`.
  [[nodiscard]] TFMEM_INLINE bool enter(int levels = 1) { return (depth_left_ -= levels) >= 0; }
  [[nodiscard]] TFMEM_INLINE bool can_enter() const { return depth_left_ > 0; }
  TFMEM_INLINE void leave(int levels = 1) { depth_left_ += levels; }

  [[nodiscard]] TFMEM_INLINE bool charge(std::uint64_t bytes) {
    if (TFMEM_RARELY(bytes > memory_left_)) return false;
    memory_left_ -= static_cast<std::size_t>(bytes);
    return true;
  }
  /// Gives back what was charged for a value that is not kept.
  void refund(std::size_t bytes) { memory_left_ += bytes; }
  [[nodiscard]] std::size_t memory_left() const { return memory_left_; }

  /// The error for any code, which names the limit if `code` is a limit's.
  [[nodiscard]] TFMEM_COLD Error error(ErrorCode code, std::size_t input_size = 0) const {
    if (code == ErrorCode::depth_limit) return depth_limit_error(limits_->max_depth);
    if (code == ErrorCode::size_limit) return size_limit_error(limits_->max_bytes);
    if (code != ErrorCode::memory_limit) return {.code = code};
    return memory_limit_error(memory_limit(*limits_, input_size));
  }

 private:
  std::int64_t depth_left_;
  std::size_t memory_left_ = 0;
  const Limits* limits_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
