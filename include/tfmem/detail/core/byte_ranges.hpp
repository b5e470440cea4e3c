#pragma once

// Copying ranges of bytes, and comparing their addresses.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "tfmem/core/bytes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class T>
inline constexpr bool is_byte_view = OneOf<T, Bytes, std::string_view, std::u8string_view>;
template <Byte Element, std::size_t extent>
inline constexpr bool is_byte_view<std::span<Element, extent>> = true;

/// `bytes` as a type that may read any memory, and that converts to the elements of a `Range`.
template <class Range>
auto readable_for(const char* bytes) {
  using Element = std::remove_const_t<ElementOf<Range>>;
  using Alias = std::conditional_t<OneOf<Element, char, std::byte>, Element, unsigned char>;
  return reinterpret_cast<const Alias*>(bytes);
}

/// Makes a string, vector or view hold `bytes`. A view points at them; the others copy.
template <ByteRange Range>
void assign_bytes(Range& range, Bytes bytes) {
  if constexpr (is_byte_view<Range>) {
    range = Range(reinterpret_cast<const ElementOf<Range>*>(bytes.data()), bytes.size());
  } else if constexpr (requires { range.append(bytes.data(), bytes.size()); }) {
    range.assign(bytes.data(), bytes.size());
  } else {
    const auto* const first = readable_for<Range>(bytes.data());
    range.assign(first, first + bytes.size());
  }
}

template <ByteContainer Container>
void append_bytes(Container& container, Bytes bytes) {
  if constexpr (requires { container.append(bytes.data(), bytes.size()); }) {
    container.append(bytes.data(), bytes.size());
  } else {
    const auto* const first = readable_for<Container>(bytes.data());
    container.insert(container.end(), first, first + bytes.size());
  }
}

/// Whether bytes that are passed as a `Range&&` outlive the call.
template <class Range>
inline constexpr bool outlives_call =
    std::is_lvalue_reference_v<Range> || is_byte_view<std::remove_cvref_t<Range>>;

inline std::uintptr_t address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

/// Whether `pointer` points into `bytes`.
inline bool contains(Bytes bytes, const void* pointer) {
  return address_of(pointer) - address_of(bytes.data()) < bytes.size();
}

/// `overlap` in one comparison, except that it can be true when one of the two is empty.
inline bool may_overlap(Bytes left, Bytes right) {
  const std::uintptr_t right_end = reinterpret_cast<std::uintptr_t>(right.data()) + right.size();
  return right_end - 1 - reinterpret_cast<std::uintptr_t>(left.data()) <
         left.size() + right.size() - 1;
}

inline bool overlap(Bytes left, Bytes right) {
  return !left.empty() && !right.empty() && may_overlap(left, right);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
