#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "tfmem/binary/encode.hpp"
#include "tfmem/detail/binary/decoder.hpp"
#include "tfmem/detail/binary/order_maps.hpp"
#include "tfmem/detail/reflection/descriptor_of.hpp"
#include "tfmem/detail/schema/required.hpp"
#include "tfmem/detail/textual/any_type.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class T>
inline constexpr AnyType any_type_of{
    &descriptor_of<T>,
    [](std::string_view bytes, const Limits& limits, Callback<void*, std::size_t> use) {
      require_fit_for_arena<T>();
      T message{};
      Result<void> outcome;
      Input input(bytes, limits, &outcome);
      ArenaMemory arena;
      input.use_arena(arena);
      const std::size_t allowed = input.memory_left();
      if (input.fits() &&
          run_for<T, Scan<Decoder<T>>>(input.begin(), input.end(), &input, Guarded(message))) {
        if constexpr (needs_arena<T>) order_maps(message, arena);
        detail::refuse_incomplete(message, outcome);
        if (outcome) use(&message, allowed - input.memory_left());
      }
      return outcome;
    },
    []([[maybe_unused]] Callback<void*> fill,
       [[maybe_unused]] const Limits& limits) -> Result<std::string> {
      if constexpr (needs_arena<T>) {
        return Error{.code = ErrorCode::wrong_type,
                     .cause = "a message that needs an arena cannot be read from JSON or text"};
      } else {
        require_owning<T>();
        T message = blank<T>();
        if (!fill(&message)) return {};
        return tfmem::encode(message, limits);
      }
    },
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
