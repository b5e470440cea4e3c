#pragma once

// Decoding a whole input into a message that has its lists, maps and boxes in an arena.

#include "tfmem/core/arena.hpp"
#include "tfmem/core/codec.hpp"
#include "tfmem/detail/binary/decode.hpp"
#include "tfmem/detail/binary/order_maps.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The job that decodes with an arena. There is no old content to keep from harm, so it describes
/// any failure at once.
struct DecodeInArena {
  using Outcome = void;

  template <class Build, class T>
  TFMEM_INLINE static void run(T* message, Bytes bytes, ArenaMemory* arena, const Limits* limits,
                               Result<void>* outcome) {
    Input input(bytes, *limits, outcome);
    input.use_arena(*arena);
    if (input.fits() &&
        Scan<Decoder<T>>::template run<Build>(input.begin(), input.end(), &input,
                                              Guarded(*message)) &&
        input.has_unordered_map())
      order_maps(*message, *arena);
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail

namespace tfmem::inline TFMEM_RELEASE {

/// Requires a new `message`. A failure gives back all that it took from the arena.
template <class T>
Result<void> Codec<T>::decode_in(Bytes bytes, T& message, [[maybe_unused]] Arena& arena,
                                 const Limits& limits) {
  if constexpr (detail::needs_arena<T>) {
    detail::ArenaMemory& memory = detail::ArenaMemory::of(arena);
    const detail::ArenaMemory::Mark before = memory.mark();
    Result<void> outcome;
    detail::run_for<T, detail::DecodeInArena>(&message, bytes, &memory, &limits, &outcome);
    detail::refuse_incomplete(message, outcome);
    if (!outcome) memory.rewind(before);
    return outcome;
  } else {
    return detail::decode_unaliased(bytes, message, limits);
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE
