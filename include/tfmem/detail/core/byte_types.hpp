#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class T, class... Candidates>
concept OneOf = (std::is_same_v<T, Candidates> || ...);

template <class T>
concept Byte = OneOf<std::remove_cv_t<T>, char, signed char, unsigned char, char8_t, std::byte>;

template <class Range>
using ElementOf = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>;

}  // namespace tfmem::inline TFMEM_RELEASE::detail
