#pragma once

// What a view gives for a `WideVariant`.

#include <cstddef>
#include <utility>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/fields.hpp"
#include "tfmem/detail/view/values.hpp"
#include "tfmem/schema/wide_variant.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The index that the oneof of `F` would have in the decoded message.
template <class F>
TFMEM_INLINE std::size_t viewed_index(const View<typename F::Owner>& view) {
  return slot_of<F>(ViewAccess::slots(view)).alternative;
}

template <class... Types>
Alternatives<Viewed<Types>...> viewed_alternatives(const Alternatives<Types...>*);

template <class List>
struct ViewedAlternatives
    : decltype(detail::viewed_alternatives(static_cast<const List*>(nullptr))){};

/// The oneof of which `First` is an alternative.
template <class First>
auto wide_oneof_value(const View<typename First::Owner>& view) {
  WideVariant<ViewedAlternatives<typename First::Member::Types>> oneof;
  all_accepted<IsInPart<First::part>, typename First::Owner>([&]<class F>(F) {
    if (viewed_index<First>(view) != F::alternative) return true;
    oneof.template emplace<F::alternative>(singular_value<F>(view));
    return false;
  });
  return oneof;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
