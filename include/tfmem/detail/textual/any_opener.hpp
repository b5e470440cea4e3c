#pragma once

// Decoding the message in an `Any`, for JSON and text to write it.

#include <cstddef>
#include <string_view>

#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/budget.hpp"
#include "tfmem/detail/textual/any_type.hpp"
#include "tfmem/reflection/descriptor.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The message in an `Any` may hold another `Any`, and so on. All those that are open at one time
/// share one `max_memory`, whose default follows from the size of the outermost.
class AnyOpener {
 public:
  /// Calls `use` with the message in `any`, a `held`. From then on `any` must not be read: unless
  /// it is the outermost, it is freed, so that the levels do not each keep a copy of the bytes.
  Result<void> open(const MessageDescriptor& type, const void* any, const AnyType& held,
                    Limits limits, Callback<const void*> use) {
    const std::string_view bytes = access_of(type.fields[1]).get(any, {}).text();
    const bool is_outermost = open_count_ == 0;
    if (is_outermost) memory_left_ = max_memory_ = memory_limit(limits, bytes.size());
    limits.max_memory = memory_left_;
    Result<void> unpacked = held.unpack(bytes, limits, [&](void* message, std::size_t cost) {
      if (!is_outermost) {
        // An inner `Any` is part of a message that an enclosing call decoded and will discard.
        access_of(type).release(const_cast<void*>(any));
        memory_left_ += string_cost(bytes.size());
      }
      memory_left_ -= cost;
      const std::size_t left_inside = memory_left_;
      ++open_count_;
      use(message);
      --open_count_;
      memory_left_ = left_inside + cost;
      return true;
    });
    if (!unpacked && unpacked.error().code == ErrorCode::memory_limit)
      unpacked.error().cause = memory_limit_error(max_memory_).cause;
    return unpacked;
  }

 private:
  std::size_t open_count_ = 0;
  std::size_t max_memory_ = 0;
  std::size_t memory_left_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
