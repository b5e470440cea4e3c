#pragma once

// `for_each`. On a route through a map or a oneof, later bytes can replace a target; on a recursive
// one, no fixed set of objects can wait for pieces. Those routes go over a view, and so does a
// root with required fields, which only the whole input can settle.

#include <cstddef>
#include <map>
#include <type_traits>
#include <utility>

#include "tfmem/detail/binary/find.hpp"
#include "tfmem/view.hpp"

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

/// How many routes lead from a `T` to a `Target`, if none is recursive. One pass keeps an object
/// for each, and there can be exponentially many.
template <class Target, class T, class Fields = FieldsOf<T>>
inline constexpr std::size_t route_count = 1;

inline constexpr std::size_t most_routes = 16;

template <class Target, class F>
constexpr std::size_t routes_through() {
  if constexpr (leads_to<F, Target>()) {
    constexpr std::size_t count = route_count<Target, typename F::Value>;
    return count <= most_routes ? count : most_routes + 1;
  } else {
    return 0;
  }
}

template <class Target, class T, class... Fields>
  requires(!std::is_same_v<T, Target>)
inline constexpr std::size_t route_count<Target, T, FieldList<Fields...>> =
    sum_of({0, routes_through<Target, Fields>()...});

template <class Target, class Root>
constexpr bool suits_one_pass() {
  if constexpr (any_field_below<NeedsView<Target>, Root> || can_be_incomplete<Root>) {
    return false;
  } else {
    return route_count<Target, Root> <= most_routes;
  }
}

/// Calls `use` with each view in a list or map that `decode` would keep, while it returns true.
template <class F, class Use>
bool each_element(const ViewRange<F>& range, Input& input, Use use) {
  [[maybe_unused]] std::map<
      Viewed<std::conditional_t<F::shape == Shape::map, typename F::Key, int>>, std::size_t>
      last_with_key;
  constexpr std::size_t key_cost = 8 * sizeof(void*);
  std::size_t index = 0;
  if constexpr (F::shape == Shape::map) {
    for (const auto& entry : range) {
      const bool is_new = last_with_key.insert_or_assign(entry.first, index++).second;
      if (is_new && !input.charge(key_cost, input.begin())) return false;
    }
  }
  index = 0;
  for (const auto& element : range) {
    bool goes_on = true;
    if constexpr (F::shape == Shape::map) {
      goes_on = last_with_key[element.first] != index || use(element.second);
    } else {
      goes_on = use(element);
    }
    if (!goes_on) {
      input.blame_element(index);
      return false;
    }
    ++index;
  }
  input.refund(last_with_key.size() * key_cost);
  return true;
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
      const auto find = [&](const auto& inner) -> bool {
        return find_in_view(inner, found, input, visitor);
      };
      if constexpr (F::repeated) {
        if (each_element(ViewRange<F>(view), input, find)) return true;
      } else if (!is_present<F>(view) || find(singular_value<F>(view))) {
        return true;
      }
      input.blame(F::name);
      return false;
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
  if constexpr (!suits_one_pass<Target, Root>()) {
    Result<View<Root>> root = detail::make_view<Root>(bytes, limits);
    if (!root) return std::move(root).error();
    Found<Target> found;
    find_in_view(*root, found, input, visitor);
  } else {
    Waiting<Target, Root> waiting;
    if (input.fits() &&
        run_for<Root, Find<Target, Root>>(input.begin(), input.end(), &input, &waiting, &visitor)) {
      waiting.flush(input, visitor);
    }
  }
  if (visitor.stopped) return {};
  return outcome;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
