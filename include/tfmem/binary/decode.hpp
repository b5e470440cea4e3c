#pragma once

#include <utility>

#include "tfmem/core/arena.hpp"
#include "tfmem/core/bytes.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/binary/decode.hpp"
#include "tfmem/detail/binary/decode_in_arena.hpp"
#include "tfmem/detail/binary/merge_required.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A new message from `bytes`. A `T` that borrows points into them.
template <class T, ByteRange Range = Bytes>
TFMEM_INLINE Result<T> decode(Range&& bytes, const Limits& limits = default_limits) {
  detail::require_no_arena_in_call<T>();
  detail::require_lasting_input<T, Range>();
  Result<T> result(std::in_place, detail::NewValue<T>());
  if (!detail::try_decode(bytes, *result, limits)) detail::decode_again(bytes, result, limits);
  return result;
}

/// The same for a `T` that does not own its lists, maps, boxes or unknown fields. They go in
/// `arena`, and last until it is reset or destroyed. On an error the arena holds just what it held
/// before.
///
/// `max_memory` counts as for an owning message, without the strings. The arena keeps outgrown
/// lists and replaced values, and gives each list at least 16 bytes, so contrived input can make it
/// 30 times as large as that limit, or more.
template <class T, ByteRange Range = Bytes>
Result<T> decode(Range&& bytes, Arena& arena, const Limits& limits = default_limits) {
  detail::require_fit_for_arena<T>();
  detail::require_lasting_input<T, Range>();
  Result<T> result(std::in_place, detail::NewValue<T>());
  if (Result<void> outcome = Codec<T>::decode_in(bytes, *result, arena, limits); !outcome)
    result = std::move(outcome).error();
  return result;
}

/// Replaces the content of `message`, and reuses its capacity unless more than `max_memory` of that
/// would be left spare. On an error `message` is cleared. `bytes` may be one of the message's own
/// strings, unless the message borrows from its input.
///
/// Decoding the same input again allocates nothing, except for some map entries and for a singular
/// submessage that arrives in pieces.
template <class T, ByteRange Range = Bytes>
TFMEM_INLINE Result<void> decode_into(Range&& bytes, T& message,
                                      const Limits& limits = default_limits) {
  detail::require_no_arena_in_call<T>();
  detail::require_lasting_input<T, Range>();
  const Bytes input(bytes);
  if (detail::try_decode(input, message, limits)) return {};
  return Codec<T>::recover(input, message, limits);
}

/// Protobuf's merge from bytes, in which an explicit zero overwrites too. On an error `message` is
/// unchanged. `bytes` may be one of its own strings, unless the message borrows from its input:
/// that gives `aliased`, and the merge may be partly done. Required fields count in the merged
/// message, but the elements that its lists and maps already had are not looked at. An index in an
/// error's path counts from the input's first element.
template <class T, ByteRange Range = Bytes>
Result<void> merge_from(Range&& bytes, T& message, const Limits& limits = default_limits) {
  detail::require_no_arena_in_call<T>();
  detail::require_lasting_input<T, Range>();
  return Codec<T>::merge_from(bytes, message, limits);
}

}  // namespace tfmem::inline TFMEM_RELEASE
