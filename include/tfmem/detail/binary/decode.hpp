#pragma once

// Decoding a whole input.
//
// A decode first runs for a verdict alone, which keeps an `Error` out of the caller's code. After a
// failure it runs again, to describe it.

#include <string>
#include <string_view>
#include <utility>

#include "tfmem/core/codec.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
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
  if constexpr (!is_bulky<T>) {
    if (bytes.empty()) {
      detail::clear_message(message);
      return Codec<T>::is_complete(message);
    }
  }
  return !TFMEM_RARELY(!Codec<T>::try_decode(bytes, message, limits));
}

template <class T>
TFMEM_COLD void decode_again(Bytes bytes, Result<T>& result, const Limits& limits) {
  if (Result<void> outcome = Codec<T>::decode_again(bytes, *result, limits); !outcome)
    result = std::move(outcome).error();
}

/// Refuses input that lives in `message`.
template <class T>
TFMEM_INLINE Result<void> decode_unaliased(Bytes bytes, T& message, const Limits& limits) {
  return try_decode(bytes, message, limits) ? Result<void>()
                                            : Codec<T>::decode_again(bytes, message, limits);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail

namespace tfmem::inline TFMEM_RELEASE {

template <class T>
bool Codec<T>::try_decode(Bytes bytes, T& message, const Limits& limits) {
  detail::require_no_arena_in_codec<T>();
  Result<void>* const no_outcome = nullptr;
  return detail::run_for<T, detail::Decode>(&message, bytes, &limits, no_outcome) &&
         is_complete(message);
}

/// Repeats a `try_decode` that failed, from no capacity: what the first pass reserved would not
/// count against the limit in this one.
template <class T>
TFMEM_COLD Result<void> Codec<T>::decode_again(Bytes bytes, T& message, const Limits& limits) {
  if (!detail::any_bytes(message, detail::Owns{bytes.data()})) detail::release_memory(message);
  Result<void> outcome;
  detail::run_for<T, detail::Decode>(&message, bytes, &limits, &outcome);
  detail::refuse_incomplete(message, outcome);
  return outcome;
}

/// `decode_again`, except that input which lives in `message` is decoded from a copy, and that a
/// failure clears the message.
template <class T>
TFMEM_COLD Result<void> Codec<T>::recover(Bytes bytes, T& message, const Limits& limits) {
  Result<void> outcome = decode_again(bytes, message, limits);
  if (!detail::borrows<T> && !outcome && outcome.error().code == ErrorCode::aliased) {
    outcome = detail::decode_unaliased(std::string(bytes.view()), message, limits);
  }
  if (!outcome) detail::clear_message(message);
  return outcome;
}

}  // namespace tfmem::inline TFMEM_RELEASE
