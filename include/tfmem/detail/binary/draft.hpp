#pragma once

// What a `Builder` holds: a message, and the elements that were added to its lists.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/binary/byte_chain.hpp"
#include "tfmem/detail/binary/faults.hpp"
#include "tfmem/detail/binary/size.hpp"
#include "tfmem/detail/schema/required.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The elements that were added to one list.
///
/// It and its parts are templates, and functions take it as a `List`, only so that a program with
/// no builder does not compile their vectors.
template <class Piece = std::string_view, class Kept = Fault>
struct AddedList {
  /// Each element after its tag or, in a packed list, the numbers alone.
  ByteChain<Piece> bytes;
  std::size_t count = 0;
  /// The size of the elements that `bytes` lacks because of a fault.
  std::size_t unwritten = 0;
  /// What the writer refuses.
  Faults<Kept> unwritable;
  /// What the walk for required fields refuses. That goes over a whole message before the writer.
  Faults<Kept> incomplete;

  [[nodiscard]] std::size_t size() const { return bytes.size() + unwritten; }
};

struct IsList {
  template <class F>
  static constexpr bool accepts = F::shape == Shape::list;
};

template <class T>
inline constexpr std::size_t list_count = Accepted<IsList, T>::count;

/// Where the list `F` stands among those of its message.
template <class F>
inline constexpr std::size_t list_index = index_of_part<IsList, typename F::Owner>[F::part];

template <class T>
struct Draft {
  T message{};
  std::array<AddedList<>, list_count<T>> lists{};
};

/// The length of the packed list `F`, with what was added to it.
template <class F>
std::size_t packed_length(const Draft<typename F::Owner>& draft) {
  return detail::elements_size<KindOf<F>>(F::get(draft.message), 0) +
         draft.lists[list_index<F>].size();
}

/// The size of the whole message. `levels` does not apply to the added elements.
template <class T>
std::size_t draft_size(const Draft<T>& draft, std::int64_t levels) {
  std::size_t size = Codec<T>::size(draft.message, levels);
  all_accepted<IsList, T>([&]<class F>(F) {
    const auto& list = draft.lists[list_index<F>];
    if constexpr (F::packed) {
      if (list.count == 0) return true;
      // One field holds both kinds of element.
      size -= FieldSize<KindOf<F>, true>::of(F::get(draft.message), TagOf<F>::size, levels);
      size += TagOf<F>::size + with_length(detail::packed_length<F>(draft));
    } else {
      size += list.size();
    }
    return true;
  });
  return size;
}

/// Whether `error` is in the field `name` of the outermost message.
inline bool is_in_field(const Error& error, std::string_view name) {
  return std::string_view(error.path).substr(0, error.path.find_first_of(".[")) == name;
}

/// `check_complete` for the elements that were added to `F`, after `held` of the list's own.
template <class F, class List>
Result<void> check_added(const List& list, std::size_t held, int max_depth) {
  Error error;
  if (leads_to_required<F>() && list.count != 0 && max_depth <= 0) {
    error = depth_limit_error(max_depth);
  } else if (const Fault* const fault = list.incomplete.first(std::int64_t{max_depth} - 1)) {
    error = fault->error;
    if (error.code == ErrorCode::depth_limit && error.cause.empty())
      error.cause = depth_limit_error(max_depth).cause;
    detail::prepend_index(error, held + fault->index);
  } else {
    return {};
  }
  detail::prepend_field(error, F::name);
  return error;
}

/// `check_complete`, which gives the fault in the field with the lowest number.
template <class T>
Result<void> check_draft(const Draft<T>& draft, int max_depth) {
  Result<void> outcome = Codec<T>::check_complete(draft.message, {.max_depth = max_depth});
  all_fields<T>([&]<class F>(F) {
    if (!outcome && is_in_field(outcome.error(), F::name)) return false;
    if constexpr (IsList::accepts<F> && F::type == FieldType::message) {
      Result<void> added = detail::check_added<F>(draft.lists[list_index<F>],
                                                  F::get(draft.message).size(), max_depth);
      if (!added) {
        outcome = std::move(added);
        return false;
      }
    }
    return true;
  });
  return outcome;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
