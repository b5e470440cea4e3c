#pragma once

// `for_each`. On a route through a map or a oneof, later bytes can replace a target; on a recursive
// one, no fixed set of objects can wait for pieces. Those routes go over a view.

#include <cstddef>
#include <map>
#include <type_traits>
#include <utility>

#include "tfmem/detail/binary/find.hpp"
#include "tfmem/detail/binary/view_range.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class Target>
struct NeedsView {
  template <class F>
  static constexpr bool accepts = [] {
    if constexpr (leads_to<F, Target>()) {
      return F::shape == Shape::map || F::shape == Shape::oneof || is_recursive<typename F::Value>;
    } else {
      return false;
    }
  }();
};

/// Calls `use` with each view in the field `F` that `decode` would keep, while it returns true.
template <class F, class Use>
bool each_submessage(const View<typename F::Owner>& view, Use use) {
  if constexpr (F::shape == Shape::map) {
    std::map<Viewed<typename F::Key>, std::size_t> last_with_key;
    std::size_t index = 0;
    for (const auto& entry : ViewRange<F>(view))
      last_with_key.insert_or_assign(last_with_key.end(), entry.first, index++);
    index = 0;
    for (const auto& entry : ViewRange<F>(view)) {
      if (last_with_key[entry.first] == index++ && !use(entry.second)) return false;
    }
    return true;
  } else if constexpr (F::shape == Shape::list) {
    for (const auto& element : ViewRange<F>(view)) {
      if (!use(element)) return false;
    }
    return true;
  } else {
    return !is_present<F>(view) || use(singular_value<F>(view));
  }
}

template <class Target, class T, class V>
bool find_in_view(const View<T>& view, Found<Target>& found, Input& input, V& visitor) {
  if constexpr (std::is_same_v<T, Target>) {
    const auto decode = [&](Target& target, bool) {
      return decode_source(ViewAccess::source(view), target, input);
    };
    if (!found.fill(input, decode) || !found.flush(input, visitor)) return false;
  }
  return all_fields<T>([&]<class F>(F) {
    if constexpr (leads_to<F, Target>()) {
      return each_submessage<F>(view, [&](const auto& inner) -> bool {
        return find_in_view(inner, found, input, visitor);
      });
    } else {
      return true;
    }
  });
}

template <class Target, class Root, class Visit>
Result<void> find_all(Bytes bytes, Visit& visit, const Limits& limits) {
  Result<void> outcome;
  Input input(bytes, limits, &outcome);
  Visitor<Visit> visitor{visit};
  if constexpr (any_field_below<NeedsView<Target>, Root>) {
    Result<View<Root>> root = make_view<Root>(bytes, limits);
    if (!root) return std::move(root).error();
    Found<Target> found;
    find_in_view(*root, found, input, visitor);
  } else {
    Waiting<Target, Root> waiting;
    if (input.fits() &&
        run_best<Find<Target, Root>>(input.begin(), input.end(), &input, &waiting, &visitor)) {
      waiting.flush(input, visitor);
    }
  }
  if (visitor.stopped) return {};
  return outcome;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
