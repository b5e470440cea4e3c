#pragma once

// Remembering why a list cannot be encoded, after its elements are gone.
//
// Which fault comes first depends on `max_depth`, which is not known until the list is encoded. So
// an element is tried with as many levels as those before it needed. If that is too few, the error
// is kept as the list's answer for that many levels, and the element is tried with one more.

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/error_words.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The most levels that an added element may have below it, whatever `max_depth` is. It bounds the
/// stack and the time that adding one takes.
inline constexpr int most_added_levels = 1000;

struct Fault {
  /// Its path starts inside the element.
  Error error;
  /// Of the element, among those that were added.
  std::size_t index;
  /// At least this many of the list's bytes come before it.
  std::size_t offset;
};

/// The first fault that one check finds in a list, for each number of levels below its elements.
template <class Kept = Fault>
class Faults {
 public:
  /// An element that passes with this many levels has nothing to add here.
  [[nodiscard]] TFMEM_INLINE int levels() const { return levels_; }

  /// Whether there is a fault that no number of levels avoids. Later ones then do not matter.
  [[nodiscard]] bool is_final() const { return found_.size() > static_cast<std::size_t>(levels_); }

  /// The first fault if the elements may have `allowed` levels below them, or null.
  [[nodiscard]] const Kept* first(std::int64_t allowed) const {
    if (allowed >= 0 && allowed < levels_) return &found_[static_cast<std::size_t>(allowed)];
    return is_final() ? &found_.back() : nullptr;
  }

  /// Keeps a fault that was found with `levels()`. Requires that none is final.
  void add(Kept&& fault) {
    const bool is_too_deep = fault.error.code == ErrorCode::depth_limit;
    const bool needs_more = is_too_deep && levels_ < most_added_levels;
    if (is_too_deep) fault.error.cause.clear();
    if (is_too_deep && !needs_more)
      append_number(fault.error.cause, "an added element has more levels than ", most_added_levels);
    found_.reserve(usual_count);
    found_.push_back(std::move(fault));
    if (needs_more) ++levels_;
  }

  /// Drops the faults of the element at `index`, which is the last.
  void forget(std::size_t index) noexcept {
    while (!found_.empty() && found_.back().index == index) {
      if (!is_final()) --levels_;
      found_.pop_back();
    }
  }

 private:
  static constexpr std::size_t usual_count = 3;

  int levels_ = 0;
  /// One for each number of levels that is too few, and then any final one.
  std::vector<Kept> found_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
