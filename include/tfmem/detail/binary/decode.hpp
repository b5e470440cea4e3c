#pragma once

// Decoding and merging a whole input.
//
// A decode first runs for a verdict alone, which keeps an `Error` out of the caller's code. After a
// failure it runs again, to describe it.

#include <string>
#include <string_view>
#include <utility>

#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/binary/checker.hpp"
#include "tfmem/detail/binary/decoder.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/edit.hpp"
#include "tfmem/detail/schema/required.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The job that decodes. Unless it describes a failure, it also fails if the message is left with
/// too much spare capacity, which `decode_again` frees.
struct Decode {
  using Outcome = bool;

  template <class Build, class T>
  TFMEM_INLINE static bool run(T* message, Bytes bytes, const Limits* limits,
                               Result<void>* outcome) {
    Input input(bytes, *limits, outcome);
    return input.fits() &&
           Scan<Decoder<T>>::template run<Build>(input.begin(), input.end(), &input,
                                                 Guarded(*message)) &&
           !input.has_too_much_spare();
  }
};

/// A failure leaves the input whole, even if it lives in `message`.
template <class T>
TFMEM_INLINE bool try_decode(Bytes bytes, T& message, const Limits& limits) {
  if (!bytes.empty()) {
    return !TFMEM_RARELY(
               !run_for<T, Decode>(&message, bytes, &limits, static_cast<Result<void>*>(nullptr))) &&
           detail::is_complete(message);
  }
  clear_message(message);
  return detail::is_complete(message);
}

/// Repeats a `try_decode` that failed, from no capacity: what the first pass reserved would not
/// count against the limit in this one.
template <class T>
TFMEM_COLD Result<void> decode_again(Bytes bytes, T& message, const Limits& limits) {
  if (!any_bytes(message, Owns{bytes.data()})) release_memory(message);
  Result<void> outcome;
  run_for<T, Decode>(&message, bytes, &limits, &outcome);
  detail::refuse_incomplete(message, outcome);
  return outcome;
}

template <class T>
TFMEM_COLD void decode_again(Bytes bytes, Result<T>& result, const Limits& limits) {
  if (Result<void> outcome = decode_again(bytes, *result, limits); !outcome)
    result = std::move(outcome).error();
}

/// Refuses input that lives in `message`.
template <class T>
TFMEM_INLINE Result<void> decode_unaliased(Bytes bytes, T& message, const Limits& limits) {
  return try_decode(bytes, message, limits) ? Result<void>() : decode_again(bytes, message, limits);
}

/// `decode_again`, except that input which lives in `message` is decoded from a copy, and that a
/// failure clears the message.
template <class T>
TFMEM_COLD Result<void> recover(Bytes bytes, T& message, const Limits& limits) {
  Result<void> outcome = decode_again(bytes, message, limits);
  if (!borrows<T> && !outcome && outcome.error().code == ErrorCode::aliased) {
    outcome = decode_unaliased(std::string(bytes.view()), message, limits);
  }
  if (!outcome) clear_message(message);
  return outcome;
}

/// The job that merges. It checks the whole input first, so that a failure changes nothing.
struct Merge {
  using Outcome = void;

  template <class Build, class T>
  TFMEM_INLINE static void run(T* message, Bytes bytes, const Limits* limits,
                               Result<void>* outcome) {
    Input checked(bytes, *limits, outcome);
    if (!Scan<Checker<T, true>>::template run<Build>(checked.begin(), checked.end(), &checked))
      return;
    Input input(bytes, *limits, outcome);
    Scan<Merger<T>>::template run<Build>(input.begin(), input.end(), &input, Guarded(*message));
  }
};

template <class T>
TFMEM_INLINE Result<void> merge_unaliased(Bytes bytes, T& message, const Limits& limits) {
  Result<void> outcome;
  run_for<T, Merge>(&message, bytes, &limits, &outcome);
  return outcome;
}

template <class T>
TFMEM_NOINLINE Result<void> merge_copy(std::string_view bytes, T& message, const Limits& limits) {
  char small[256];
  const std::string large(bytes.size() > sizeof small ? bytes : std::string_view());
  return merge_unaliased(
      large.empty() ? Bytes(small, bytes.copy(small, bytes.size())) : Bytes(large), message,
      limits);
}

/// Searching a growing message for the input would take ever longer. So a message that owns its
/// strings merges a copy, and one that borrows leaves its lists, maps and boxes to `Guarded`.
template <class T>
TFMEM_INLINE Result<void> merge_bytes(Bytes bytes, T& message, const Limits& limits) {
  if (bytes.size() > limits.max_bytes) return size_limit_error(limits.max_bytes);
  if (bytes.empty()) return {};
  if constexpr (borrows<T>) {
    if (any_bytes(message, OwnsDirectly{{bytes.data()}})) return Error{.code = ErrorCode::aliased};
  } else if (has_growing_bytes<T> || any_bytes(message, Owns{bytes.data()})) {
    return merge_copy(bytes.view(), message, limits);
  }
  return merge_unaliased(bytes, message, limits);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
