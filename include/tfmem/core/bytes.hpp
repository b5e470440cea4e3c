#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <type_traits>

#include "tfmem/core/version.hpp"
#include "tfmem/detail/core/byte_types.hpp"

namespace tfmem::inline TFMEM_RELEASE {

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

  /// `data` points at bytes or, as in a `TF_Buffer`, at `void`.
  template <class Element>
    requires(detail::Byte<Element> || std::is_void_v<Element>)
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

}  // namespace tfmem::inline TFMEM_RELEASE
