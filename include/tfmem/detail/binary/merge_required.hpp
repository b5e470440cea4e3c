#pragma once

// Learning whether a merge would leave a required field missing, before anything is changed.
//
// The input is first merged into an *outline* of the message: which of its singular fields are
// present, with no values. A merge never changes an old element of a list or a map, but for
// replacing it whole. So the outline has none, and takes no longer to make as they grow.

#include <cstdint>

#include "tfmem/core/bytes.hpp"
#include "tfmem/core/codec.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/binary/merge.hpp"
#include "tfmem/detail/schema/edit.hpp"
#include "tfmem/detail/schema/required.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Fills the blank `outline`. Gives false if that would take more than `levels` below it.
template <class T>
bool copy_outline(const T& message, T& outline, [[maybe_unused]] std::int64_t levels) {
  return all_fields<T>([&]<class F>(F) {
    if constexpr (!F::repeated && (F::required || leads_to_required<F>())) {
      if (!F::has(message)) return true;
      [[maybe_unused]] auto& held = F::ensure(outline);
      if constexpr (leads_to_required<F>()) {
        detail::clear_message(held);
        if (levels <= 0 || !detail::copy_outline(F::get(message), held, levels - 1)) return false;
      }
    }
    return true;
  });
}

/// Gives the error that the merge would, or else that of the merged message.
template <class T>
Result<void> check_merged(Bytes bytes, const T& message, const Limits& limits) {
  T outline = blank<T>();
  if (!detail::copy_outline(message, outline, limits.max_depth))
    return depth_limit_error(limits.max_depth);
  if (Result<void> merged = detail::merge_bytes(bytes, outline, limits); !merged) return merged;
  return detail::check_complete(outline, any_depth);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail

namespace tfmem::inline TFMEM_RELEASE {

template <class T>
Result<void> Codec<T>::merge_from(Bytes bytes, T& message, const Limits& limits) {
  detail::require_no_arena_in_codec<T>();
  if constexpr (detail::can_be_incomplete<T> && !detail::needs_arena<T>) {
    if (Result<void> merged = detail::check_merged(bytes, message, limits); !merged) return merged;
  }
  return detail::merge_bytes(bytes, message, limits);
}

}  // namespace tfmem::inline TFMEM_RELEASE
