#pragma once

// A message whose lists are encoded as they grow.
//
//   tfmem::Builder<XLine> line({.name = "Stream 1"});
//   line.add<&XLine::events>(event);             // encoded now, and not kept
//   tfmem::Builder<XPlane> plane;
//   plane.add<&XPlane::lines>(std::move(line));  // or an XLine
//   plane->name = "/device:CUSTOM:0";            // the other fields, at any time
//   tfmem::encode(plane);

#include <type_traits>
#include <utility>

#include "tfmem/binary/encode.hpp"
#include "tfmem/core/codec.hpp"
#include "tfmem/detail/binary/add.hpp"
#include "tfmem/detail/binary/write_draft.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A `T`, and the bytes of the elements that were added to its lists.
///
/// `encode`, `encode_to`, `append`, `write_delimited` and `encoded_size` take it in place of the
/// whole message, in which the added elements follow those that each list holds. They leave it
/// unchanged, and they give any error that an added element has.
///
/// That error is the one that the whole message would give, under the `Limits` of that call. There
/// are two exceptions. A message that is too large and has another fault may give either error, and
/// an added element may have at most 1,000 levels below it, whatever `max_depth` is.
///
/// The bytes lie in blocks from `operator new`, which never move. Encoding to a buffer
/// allocates nothing. A deeply nested element takes more memory, since its list keeps an error for
/// each level in case `max_depth` turns out to be that low. Each error has a path, so this grows
/// with the square of the depth: 100 levels take 90 kB if the field's name has five letters.
///
/// Builders share nothing, so each thread may have its own. One that was moved from is as new.
template <class T>
class Builder {
 public:
  /// The element type of the list `member`.
  template <auto member>
  using ElementOf = typename detail::FindList<T, member>::Element;

  Builder() = default;
  explicit Builder(T message) : draft_{std::move(message)} {}
  Builder(Builder&& other) noexcept(noexcept(T{})) : draft_(std::exchange(other.draft_, {})) {}
  Builder& operator=(Builder&& other) noexcept(noexcept(T{})) {
    draft_ = std::exchange(other.draft_, {});
    return *this;
  }

  /// The message without the added elements.
  [[nodiscard]] T& fields() { return draft_.message; }
  [[nodiscard]] const T& fields() const { return draft_.message; }
  T* operator->() { return &draft_.message; }
  const T* operator->() const { return &draft_.message; }

  /// Encodes `element` onto the end of a list, and keeps no reference to it. If an allocation
  /// throws, the builder is as it was.
  template <auto member>
  TFMEM_INLINE void add(const ElementOf<member>& element) {
    detail::add_element<ListAt<member>>(draft_, element);
  }

  /// The same for any declaration of the list's message, such as one that borrows its strings.
  template <auto member, Message Element>
  TFMEM_INLINE void add(const Element& element) {
    detail::require_element_of<ListAt<member>, Element>();
    detail::add_element<ListAt<member>>(draft_, element);
  }

  /// Adds the whole message of another builder, and leaves that as new. Its long lists are moved
  /// and not copied; one of under 32 KiB is copied. If an allocation throws, both builders are as
  /// they were.
  template <auto member, class Element>
  void add(Builder<Element>&& element) {
    detail::require_element_of<ListAt<member>, Element>();
    detail::add_draft<ListAt<member>>(draft_, element.draft_);
  }

  /// A call of this does not compile, and the error says why.
  template <auto member, class Element>
  void add(const Builder<Element>&) {
    static_assert(std::is_void_v<Element>, "tfmem: add empties a builder; pass it with std::move");
  }

 private:
  template <class>
  friend class Builder;
  friend struct detail::BuilderCodec<T>;

  template <auto member>
  using ListAt = typename detail::FindList<T, member>::Found;

  detail::Draft<T> draft_;
};

/// Lets the encoding calls take a builder.
template <class T>
struct Codec<Builder<T>> : detail::BuilderCodec<T> {};

}  // namespace tfmem::inline TFMEM_RELEASE
