#pragma once

// Merging a whole input into a message.

#include <string>
#include <string_view>

#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/binary/checker.hpp"
#include "tfmem/detail/binary/decoder.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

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
