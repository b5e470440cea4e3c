#pragma once

// Finding every message of one type inside an encoded message, in one pass that skips all else.
//
// This serves routes on which nothing that has arrived can be replaced: lists and singular fields.

#include <cstddef>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tfmem/detail/binary/decoder.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/edit.hpp"
#include "tfmem/detail/schema/traits.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Whether the values of `F` are, or can contain, a `Target`.
template <class F, class Target>
constexpr bool leads_to() {
  if constexpr (F::type == FieldType::message) {
    return std::is_same_v<typename F::Value, Target> || can_contain<typename F::Value, Target>;
  } else {
    return false;
  }
}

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

/// The one object that the targets of a route are decoded into. A singular one can arrive in
/// pieces, so it waits here until the list element or root that it belongs to has ended.
template <class Target>
class Found {
 public:
  /// `decode(target, is_piece)` reads the target, or one more piece of it.
  template <class DecodeTarget>
  TFMEM_INLINE bool fill(Input& input, DecodeTarget decode) {
    const std::size_t before = input.memory_left();
    const bool ok = decode(target_, std::exchange(pending_, true));
    memory_ += before - input.memory_left();
    if (input.has_too_much_spare()) oversized_ = true;
    return ok;
  }

  /// Visits the target, if one is waiting.
  template <class V>
  TFMEM_INLINE bool flush(Input& input, V& visitor) {
    if (!std::exchange(pending_, false)) return true;
    input.refund(std::exchange(memory_, 0));
    const bool goes_on = visitor(std::as_const(target_), input);
    if (TFMEM_RARELY(oversized_)) {
      detail::release_memory(target_);
      oversized_ = false;
    }
    return goes_on;
  }

 private:
  Target target_{};
  std::size_t memory_ = 0;
  bool pending_ = false;
  bool oversized_ = false;
};

template <class Target, class T, class Fields = FieldsOf<T>>
struct Routes;

/// What waits on the routes from a `T` to a `Target`.
template <class Target, class T>
using Waiting = std::conditional_t<std::is_same_v<T, Target>, Found<Target>, Routes<Target, T>>;

template <class Target, class F, bool = leads_to<F, Target>()>
struct Route {};

template <class Target, class F>
struct Route<Target, F, true> {
  Waiting<Target, typename F::Value> waiting;
};

template <class Target, class T, class... Fields>
struct Routes<Target, T, FieldList<Fields...>> : Route<Target, Fields>... {
  /// Visits the targets that wait behind singular fields.
  template <class V>
  TFMEM_INLINE bool flush(Input& input, V& visitor) {
    return all_fields<T>([&]<class F>(F) TFMEM_INLINE_LAMBDA {
      if constexpr (leads_to<F, Target>() && !F::repeated) {
        return static_cast<Route<Target, F>&>(*this).waiting.flush(input, visitor);
      } else {
        return true;
      }
    });
  }
};

template <class Target, class T, class V>
struct Finder;

/// The job that reads a `T` on the way to a `Target`, or the `Target` itself.
template <class Target, class T>
struct Find {
  using Outcome = bool;

  template <class Build, class V>
  TFMEM_INLINE static bool run(const char* at, const char* end, Input* input,
                               Waiting<Target, T>* waiting, [[maybe_unused]] V* visitor) {
    if constexpr (std::is_same_v<T, Target>) {
      return waiting->fill(*input, [&](Target& target, bool is_piece) TFMEM_INLINE_LAMBDA {
        return TFMEM_RARELY(is_piece)
                   ? merge_encoded<FallbackFor<Build>>(Guarded(target), {at, end}, *input)
                   : run_outlined<Scan<Decoder<Target>>>(Build{}, at, end, input, Guarded(target));
      });
    } else {
      return Scan<Finder<Target, T, V>>::template run<Build>(at, end, input, waiting, visitor);
    }
  }
};

/// For a field on the way to a `Target`. Its `place` is the `Finder`.
template <class Target, class F, class V>
struct FindInField : SkipValues<KindOf<F>> {
  static constexpr bool wants_whole = true;
  static constexpr bool is_tiny = false;

  template <class R>
  TFMEM_INLINE static bool read(void* place, R& reader, std::size_t, std::uint32_t) {
    using Inner = typename F::Value;
    const auto& finder = *static_cast<Finder<Target, typename F::Owner, V>*>(place);
    auto& waiting = static_cast<Route<Target, F>&>(*finder.routes).waiting;
    return descend<Find<Target, Inner>, Inner, std::is_same_v<Inner, Target>>(reader, &waiting,
                                                                              finder.visitor) &&
           (!F::repeated || waiting.flush(reader.input, *finder.visitor));
  }
};

/// The handler for a message on the way to a `Target`.
template <class Target, class T, class V>
struct Finder : Skipper<T> {
  template <class F>
  using For =
      std::conditional_t<leads_to<F, Target>(), FindInField<Target, F, V>, SkipValues<KindOf<F>>>;

  Routes<Target, T>* routes;
  V* visitor;

  TFMEM_INLINE Finder(Routes<Target, T>* from_here, V* to_call)
      : routes(from_here), visitor(to_call) {}

  TFMEM_INLINE void* whole() { return this; }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
