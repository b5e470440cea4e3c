#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "tfmem/core/bytes.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/binary/check.hpp"
#include "tfmem/detail/binary/store.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/aliasing.hpp"
#include "tfmem/detail/schema/traits.hpp"
#include "tfmem/schema/edit.hpp"

namespace tfmem::inline TFMEM_RELEASE {
namespace detail {

/// `Replace`, for a whole input.
struct Decode {
  using Outcome = bool;

  template <class Build, class T>
  TFMEM_INLINE static bool run(T* message, Bytes bytes, const Limits* limits,
                               Result<void>* outcome) {
    Input input(bytes, *limits, outcome);
    return input.fits() &&
           Replace<T>::template run<Build>(input.begin(), input.end(), &input, message);
  }
};

/// `Verify` and then `Merge`, for a whole input.
struct MergeChecked {
  using Outcome = void;

  template <class Build, class T>
  TFMEM_INLINE static void run(T* message, Bytes bytes, const Limits* limits,
                               Result<void>* outcome) {
    Input input(bytes, *limits, outcome);
    if (!Verify<T>::template run<Build>(input.begin(), input.end(), &input)) return;
    input.restart();
    Merge<T>::template run<Build>(input.begin(), input.end(), &input, message);
  }
};

/// Gives only a verdict, which keeps an `Error` out of the caller's code. A failure leaves the
/// input whole, even if it lives in `message`.
template <class T>
TFMEM_INLINE bool try_replace(Bytes bytes, T& message, const Limits& limits) {
  if (!bytes.empty()) {
    return !TFMEM_RARELY(
        !run_best<Decode>(&message, bytes, &limits, static_cast<Result<void>*>(nullptr)));
  }
  clear(message);
  return true;
}

/// Repeats a `try_replace` that failed, to learn why.
template <class T>
TFMEM_COLD Result<void> explain(Bytes bytes, T& message, const Limits& limits) {
  if constexpr (has_growing_bytes<T>) {
    // The lists that the first pass reserved would not count against the limit in this one.
    if (!any_bytes(message, Owns{bytes.data()})) {
      for_each_field<T>([&message]<class F>(F) { message.*F::member = typename F::Member{}; });
    }
  }
  Result<void> outcome;
  run_best<Decode>(&message, bytes, &limits, &outcome);
  return outcome;
}

template <class T>
TFMEM_COLD void explain_in(Result<T>& result, Bytes bytes, T& message, const Limits& limits) {
  if (Result<void> outcome = explain(bytes, message, limits); !outcome)
    result = std::move(outcome).error();
}

template <class T>
TFMEM_INLINE Result<void> replace_content(Bytes bytes, T& message, const Limits& limits) {
  return try_replace(bytes, message, limits) ? Result<void>() : explain(bytes, message, limits);
}

/// `explain`, except that input which lives in `message` is decoded from a copy.
template <class T>
TFMEM_COLD Result<void> recover(Bytes bytes, T& message, const Limits& limits) {
  Result<void> outcome = explain(bytes, message, limits);
  if (!borrows<T> && !outcome && outcome.error().code == ErrorCode::aliased) {
    outcome = replace_content(std::string(bytes.view()), message, limits);
  }
  if (!outcome) clear(message);
  return outcome;
}

template <class T>
TFMEM_INLINE Result<void> merge_checked(Bytes bytes, T& message, const Limits& limits) {
  Result<void> outcome;
  run_best<MergeChecked>(&message, bytes, &limits, &outcome);
  return outcome;
}

template <class T>
TFMEM_NOINLINE Result<void> merge_copy(std::string_view bytes, T& message, const Limits& limits) {
  char small[256];
  const std::string large(bytes.size() > sizeof small ? bytes : std::string_view());
  return merge_checked(large.empty() ? Bytes(small, bytes.copy(small, bytes.size())) : Bytes(large),
                       message, limits);
}

}  // namespace detail

/// Replaces the content of `message`, and reuses its capacity. On an error `message` is cleared.
/// `bytes` may be one of the message's own strings, unless the message borrows from its input.
template <class T, ByteRange Range = Bytes>
TFMEM_INLINE Result<void> decode_into(Range&& bytes, T& message,
                                      const Limits& limits = detail::default_limits) {
  detail::require_lasting_input<T, Range>();
  const Bytes input(bytes);
  if (detail::try_replace(input, message, limits)) return {};
  return detail::recover(input, message, limits);
}

template <class T, ByteRange Range = Bytes>
TFMEM_INLINE Result<T> decode(Range&& bytes, const Limits& limits = detail::default_limits) {
  detail::require_lasting_input<T, Range>();
  Result<T> result;
  if (!detail::try_replace(bytes, *result, limits))
    detail::explain_in(result, bytes, *result, limits);
  return result;
}

/// Protobuf's merge from bytes, in which an explicit zero overwrites too. On an error `message` is
/// unchanged. `bytes` may be one of its own strings, unless the message borrows from its input.
template <class T, ByteRange Range = Bytes>
Result<void> merge_from(Range&& bytes, T& message, const Limits& limits = detail::default_limits) {
  detail::require_lasting_input<T, Range>();
  const Bytes input(bytes);
  if (input.size() > limits.max_bytes) return detail::size_limit_error(limits.max_bytes);
  if (input.empty()) return {};
  if constexpr (detail::borrows<T>) {
    if (any_bytes(message, detail::OwnsOutsideLists{{input.data()}}))
      return Error{.code = ErrorCode::aliased};
  } else if (detail::has_growing_bytes<T> || any_bytes(message, detail::Owns{input.data()})) {
    // Searching a growing message for the input would take ever longer; a copy does not.
    return detail::merge_copy(input.view(), message, limits);
  }
  return detail::merge_checked(input, message, limits);
}

}  // namespace tfmem::inline TFMEM_RELEASE
