#pragma once

// Finding every message of one type inside an encoded message, without building the rest.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/binary/scan.hpp"
#include "tfmem/detail/binary/store.hpp"
#include "tfmem/detail/schema/traits.hpp"

namespace tfmem::inline TFMEM_RELEASE {
namespace detail {

template <class F, class Target>
constexpr bool leads_to() {
  if constexpr (F::type == FieldType::message) {
    return std::is_same_v<typename F::Value, Target> || can_contain<typename F::Value, Target>;
  } else {
    return false;
  }
}

template <class Target>
struct IsUnwalkableRoute {
  template <class F>
  static constexpr bool accepts = [] {
    if constexpr (leads_to<F, Target>()) {
      return F::shape == Shape::map || F::shape == Shape::oneof || is_recursive<typename F::Value>;
    } else {
      return false;
    }
  }();
};

/// The caller's function, and whether it has asked to stop.
template <class Visit>
struct Visitor {
  Visit& visit;
  bool stopped = false;

  template <class Target>
  TFMEM_INLINE bool operator()(const Target& target, Input& input) {
    if constexpr (std::is_void_v<decltype(visit(target))>) {
      visit(target);
      return true;
    } else {
      // Stopping leaves the scan the way that a failure does.
      stopped = !visit(target);
      return !stopped || input.fail(ErrorCode::io, input.begin());
    }
  }
};

template <class Target, class T, class Fields = FieldsOf<T>>
struct Route;

template <class Target, class F, bool = leads_to<F, Target>()>
struct Branch {};

template <class Target, class F>
struct Branch<Target, F, true> {
  Route<Target, typename F::Value> route;
};

/// The end of a route. A singular `Target` can arrive in pieces, so it waits here until the list
/// element or root that it belongs to has ended.
template <class Target, class... Fields>
struct Route<Target, Target, FieldList<Fields...>> {
  using Outcome = bool;

  Target value{};
  bool pending = false;
  std::size_t memory = 0;

  template <class Build, class V>
  TFMEM_INLINE static bool run(const char* at, const char* end, Input* input, Route* route, V*) {
    const std::size_t before = input->memory_left();
    const bool ok = std::exchange(route->pending, true)
                        ? merge_encoded(route->value, at, end, *input)
                        : run_outlined<Replace<Target>>(Build{}, at, end, input, &route->value);
    route->memory += before - input->memory_left();
    return ok;
  }

  template <class V>
  TFMEM_INLINE bool flush(Input& input, V& visitor) {
    if (!std::exchange(pending, false)) return true;
    input.refund(std::exchange(memory, 0));
    return visitor(std::as_const(value), input);
  }
};

template <class Target, class T, class V>
struct Find;

/// The job that reads a `T` for its `Route` and a `Visitor`.
template <class Target, class T, class V>
using Walk = std::conditional_t<std::is_same_v<T, Target>, Route<Target, T>,
                                Scan<Find<Target, T, V>, FieldsOf<T>>>;

/// The handler for a message on the way to `Target`.
template <class Target, class T, class V>
struct Find : Passing<T> {
  Route<Target, T>& route;
  V& visitor;

  TFMEM_INLINE Find(Route<Target, T>& from_here, V& to_call) : route(from_here), visitor(to_call) {}

  template <class F, bool packed, class R>
  TFMEM_INLINE bool read(R& reader) {
    if constexpr (leads_to<F, Target>()) {
      using Inner = typename F::Value;
      auto& next = static_cast<Branch<Target, F>&>(route).route;
      return descend<Walk<Target, Inner, V>, std::is_same_v<Inner, Target>>(reader, &next,
                                                                            &visitor) &&
             (!F::repeated || next.flush(reader.input, visitor));
    } else if constexpr (wire_type_of(tag_for<F, packed>) == WireType::length_delimited) {
      std::string_view body;
      return reader.payload(body);
    } else {
      std::uint64_t bits = 0;
      return read_number<F::type>(reader, bits);
    }
  }
};

template <class Target, class T, class... Fields>
struct Route<Target, T, FieldList<Fields...>> : Branch<Target, Fields>... {
  /// Visits the targets that wait behind singular fields.
  template <class V>
  TFMEM_INLINE bool flush(Input& input, V& visitor) {
    return (flush_branch<Fields>(input, visitor) && ...);
  }

 private:
  template <class F, class V>
  TFMEM_INLINE bool flush_branch([[maybe_unused]] Input& input, [[maybe_unused]] V& visitor) {
    if constexpr (leads_to<F, Target>() && !F::repeated) {
      return static_cast<Branch<Target, F>&>(*this).route.flush(input, visitor);
    } else {
      return true;
    }
  }
};

}  // namespace detail

/// Calls `visit(const Target&)` for each `Target` that `decode<Root>(bytes)` would hold, in
/// constant memory. `visit` returns `void`, or `bool` where false stops; its argument is reused.
///
/// Fields off the route are checked for framing only, and visits may come before an error.
template <class Target, class Root, ByteRange Range = Bytes, class Visit>
Result<void> for_each(Range&& bytes, Visit&& visit,
                      const Limits& limits = {.max_bytes = unlimited}) {
  constexpr bool reachable = std::is_same_v<Root, Target> || detail::can_contain<Root, Target>;
  constexpr bool walkable =
      !detail::any_field_below<detail::IsUnwalkableRoute<Target>, Root>(detail::FieldsOf<Root>{});
  static_assert(reachable, "tfmem: for_each's Root has no Target anywhere inside it");
  static_assert(walkable, "tfmem: for_each cannot go through a map, a oneof or a recursive type");
  if constexpr (reachable && walkable) {
    detail::require_lasting_input<Target, Range>();
    Result<void> outcome;
    detail::Input input(bytes, limits, &outcome);
    detail::Visitor<Visit> visitor{visit};
    detail::Route<Target, Root> route;
    using Walk = detail::Walk<Target, Root, detail::Visitor<Visit>>;
    if (input.fits() &&
        detail::run_best<Walk>(input.begin(), input.end(), &input, &route, &visitor))
      route.flush(input, visitor);
    if (!visitor.stopped) return outcome;
  }
  return {};
}

}  // namespace tfmem::inline TFMEM_RELEASE
