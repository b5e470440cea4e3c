#pragma once

#include <string>
#include <string_view>

#include "tfmem/binary/decode.hpp"
#include "tfmem/binary/encode.hpp"
#include "tfmem/detail/reflection/descriptor_of.hpp"
#include "tfmem/detail/textual/any_type.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class T>
inline constexpr AnyType any_type_of{
    &descriptor_of<T>,
    [](std::string_view bytes, const Limits& limits, Callback<const void*> use) {
      T message{};
      Result<void> decoded = tfmem::decode_into(bytes, message, limits);
      if (decoded) use(&message);
      return decoded;
    },
    [](Callback<void*> fill, const Limits& limits) -> Result<std::string> {
      require_owning<T>();
      T message = blank<T>();
      if (!fill(&message)) return {};
      return tfmem::encode(message, limits);
    },
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
