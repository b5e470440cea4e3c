#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE {
namespace detail {

template <class T, class... Candidates>
concept OneOf = (std::is_same_v<T, Candidates> || ...);

template <class T>
concept Byte = OneOf<std::remove_cv_t<T>, char, signed char, unsigned char, char8_t, std::byte>;

template <class Range>
using ElementOf = std::remove_pointer_t<decltype(std::data(std::declval<Range&>()))>;

}  // namespace detail

/// Contiguous bytes that know their size. A string literal is none: its final zero is not data.
template <class Range>
concept ByteRange =
    requires(Range& range) { std::size(range); } && detail::Byte<detail::ElementOf<Range>> &&
    !(std::is_array_v<std::remove_reference_t<Range>> &&
      detail::OneOf<detail::ElementOf<Range>, const char, const char8_t>);

/// Contiguous bytes that can be overwritten.
template <class Range>
concept ByteBuffer = ByteRange<Range> && !std::is_const_v<detail::ElementOf<Range>>;

/// A string or vector of bytes, which can grow.
template <class Container>
concept ByteContainer =
    ByteBuffer<Container> && requires(Container& container) { container.resize(0); };

/// A read-only view of any `ByteRange`.
class Bytes {
 public:
  constexpr Bytes() = default;

  template <detail::Byte Element>
  Bytes(const Element* data, std::size_t size) : view_(reinterpret_cast<const char*>(data), size) {}

  template <ByteRange Range>
    requires(!std::is_same_v<std::remove_cvref_t<Range>, Bytes>)
  Bytes(Range&& range) : Bytes(std::data(range), std::size(range)) {}

  [[nodiscard]] constexpr const char* data() const { return view_.data(); }
  [[nodiscard]] constexpr std::size_t size() const { return view_.size(); }
  [[nodiscard]] constexpr bool empty() const { return view_.empty(); }
  [[nodiscard]] constexpr std::string_view view() const { return view_; }

 private:
  std::string_view view_;
};

namespace detail {

template <class T>
inline constexpr bool is_byte_view = OneOf<T, Bytes, std::string_view, std::u8string_view>;
template <Byte Element, std::size_t extent>
inline constexpr bool is_byte_view<std::span<Element, extent>> = true;

/// Makes a string, vector or view hold `bytes`. A view points at them; the others copy.
template <ByteRange Range>
void assign_bytes(Range& range, Bytes bytes) {
  const auto* const first = reinterpret_cast<const ElementOf<Range>*>(bytes.data());
  if constexpr (is_byte_view<Range>) {
    range = Range(first, bytes.size());
  } else if constexpr (requires {
                         range.assign(first, bytes.size());
                         range.c_str();
                       }) {
    range.assign(first, bytes.size());
  } else {
    range.assign(first, first + bytes.size());
  }
}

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

}  // namespace detail
}  // namespace tfmem::inline TFMEM_RELEASE
