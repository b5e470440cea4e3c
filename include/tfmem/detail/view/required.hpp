#pragma once

// Looking for a missing required field in a view, with the result that a decode has.

#include <map>
#include <utility>

#include "tfmem/core/forward.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/schema/required.hpp"
#include "tfmem/detail/view/range.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// `StructFields` for a view.
struct ViewFields {
  /// Whether a map gives what a decode would keep of it, or else every entry in wire order.
  bool as_decoded;

  template <class F>
  static bool has(const View<typename F::Owner>& view) {
    return detail::is_present<F>(view);
  }

  template <class F>
  static auto get(const View<typename F::Owner>& view) {
    if constexpr (F::repeated) {
      return ViewRange<F>(view);
    } else {
      return detail::singular_value<F>(view);
    }
  }

  template <class F, class Use>
  [[nodiscard]] bool all_entries(const View<typename F::Owner>& view, Use use) const {
    const ViewRange<F> entries(view);
    std::map<Viewed<typename F::Key>, ViewIterator<F>> last_with_key;
    for (auto at = entries.begin(); at != entries.end(); ++at) {
      const auto entry = *at;
      if (as_decoded) {
        last_with_key.insert_or_assign(entry.first, at);
      } else if (!use(entry.first, entry.second)) {
        return false;
      }
    }
    for (const auto& [key, at] : last_with_key) {
      if (!use(key, at->second)) return false;
    }
    return true;
  }
};

template <class T>
Result<void> check_complete_view(const View<T>& view) {
  const auto check = [&view](bool as_decoded) {
    return RequiredWalk<ViewFields>({as_decoded}, any_depth).check<T>(view);
  };
  // The first walk allocates nothing, but may fail on an entry that a later one replaces.
  return check(false) ? Result<void>() : check(true);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail

namespace tfmem::inline TFMEM_RELEASE {

template <class T>
Result<void> Codec<T>::check_for_view(Bytes bytes, const Limits& limits) {
  Result<void> outcome;
  detail::run_for<T, detail::CheckForView<T>>(bytes, &limits, &outcome);
  if constexpr (detail::can_be_incomplete<T>) {
    if (outcome) outcome = detail::check_complete_view(detail::view_of_checked<T>(bytes));
  }
  return outcome;
}

}  // namespace tfmem::inline TFMEM_RELEASE
