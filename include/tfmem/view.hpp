#pragma once

// Reading a message in place, with nothing built and nothing copied.
//
//   const auto profile = tfmem::view<tfmem::XSpace>(bytes);
//   for (const auto& plane : get<&tfmem::XSpace::planes>(profile.value()))
//     std::cout << get<&tfmem::XPlane::name>(plane) << '\n';

#include <cstdint>
#include <iosfwd>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tfmem/core/bytes.hpp"
#include "tfmem/core/forward.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/view/range.hpp"
#include "tfmem/detail/view/required.hpp"
#include "tfmem/detail/view/wide_oneof.hpp"
#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

namespace detail {
struct ViewAccess;
}  // namespace detail

/// A `T` that is read in place, from checked bytes. Those must not change, and must outlive it and
/// all that it gives. `view<T>` makes one, and `get` reads its fields. It holds a word or two for
/// each member, and allocates only to list the pieces of a submessage that arrived more than once.
template <class T>
class View {
 public:
  /// A view of a message with no field present.
  View() = default;
  TFMEM_INLINE ~View() = default;

  /// The message's own encoding, as it stands in the input. For a submessage that arrived in
  /// pieces it is a copy that joins them, and lasts as long as this view or a copy of it.
  [[nodiscard]] std::string_view bytes() const& {
    return source_.pieces.get() != nullptr ? source_.pieces.get()->joined() : source_.bytes;
  }
  void bytes() const&& = delete;

  /// A copy of the fields that the field list does not name.
  [[nodiscard]] UnknownFields unknown_fields() const {
    return detail::unknown_fields_in<T>(source_);
  }

  /// What `decode` would give, with no limit on its memory.
  [[nodiscard]] T to_message() const { return *to_message(detail::no_limits); }
  explicit operator T() const { return to_message(); }

  /// The same within `max_memory` and `max_depth`, which have the defaults of `decode`.
  Result<T> to_message(const Limits& limits) const {
    detail::require_no_arena_in_call<T>();
    return Codec<T>::to_message(*this, limits);
  }

 private:
  friend struct detail::ViewAccess;

  TFMEM_INLINE explicit View(const detail::ViewSource& source) : source_(source) {
    detail::fill_slots(slots_, source_);
  }

  detail::ViewSource source_;
  detail::ViewSlots<T> slots_;
};

/// Checks `bytes` once. It accepts what `decode<T>` does, with the same errors, but has no use for
/// `max_memory`. After that no access can fail, and each value is the one that `decode` gives.
template <class T, ByteRange Range = Bytes>
Result<View<T>> view(Range&& bytes, const Limits& limits = default_limits) {
  static_assert(detail::outlives_call<Range>,
                "tfmem: these bytes are a temporary, and a view of them would dangle");
  return detail::make_view<T>(bytes, limits);
}

/// A member of the message:
///
///   number, bool, enum   its value
///   string, bytes        `std::string_view`
///   submessage           `View`
///   optional or `Box`    a `std::optional` of the above
///   list                 a forward range of the above
///   map                  a forward range of pairs in wire order, where a later key wins
///   oneof                a `std::variant` of the above, with the same indexes
///   `WideVariant`        the same as a `WideVariant`, which allocates
///
/// Getting a submessage scans that one level of it, so keep the result. A range gives its elements
/// by value. It has `empty()` and `front()`; `size()`, unless it holds numbers or closed enums; and
/// for a map `find(key)`, which gives a `std::optional` of the value that wins. A range may outlive
/// its view.
template <auto member, class T>
  requires std::is_member_object_pointer_v<decltype(member)>
[[nodiscard]] TFMEM_INLINE auto get(const View<T>& message) {
  using F = detail::FirstFieldOfMember<T, member>;
  if constexpr (detail::is_wide_variant<typename F::Member>) {
    return detail::wide_oneof_value<F>(message);
  } else {
    return detail::member_value<F>(message);
  }
}

/// A call of this does not compile, and the error says why.
template <auto member, MessageHolder T>
  requires std::is_member_object_pointer_v<decltype(member)>
auto get(const T& holder) {
  detail::refuse_holder<T>();
  return get<member>(*holder);
}

/// The type that `get` gives for a member, as in `ViewOf<&XPlane::lines>`.
template <auto member>
using ViewOf = decltype(tfmem::get<member>(
    std::declval<View<typename detail::Pointee<decltype(member)>::Owner>>()));

/// Whether the field with this name would be written. It may be an alternative of a oneof.
template <FieldName name, class T>
[[nodiscard]] TFMEM_INLINE bool has(const View<T>& message) {
  return detail::is_present<detail::FieldNamed<T, name>>(message);
}

/// The field with this name or, if it is absent, its default: never an optional or a variant.
template <FieldName name, class T>
[[nodiscard]] TFMEM_INLINE auto get(const View<T>& message) {
  using F = detail::FieldNamed<T, name>;
  if constexpr (F::repeated) {
    return detail::ViewRange<F>(message);
  } else {
    return detail::value_or_default<F>(message);
  }
}

/// The number of the field that the oneof with this name holds, or `no_case`.
template <FieldName name, class T>
[[nodiscard]] std::uint32_t which(const View<T>& message) {
  using Oneof = detail::FindOneof<T, name>;
  return Oneof::number_at(detail::viewed_index<typename Oneof::First>(message));
}

/// Prints what `to_message()` holds, on one line.
template <class Traits, class T>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const View<T>& view) {
  return stream << view.to_message();
}

/// The same line, for the fmt library.
template <class T>
std::string format_as(const View<T>& view) {
  return tfmem::format_as(view.to_message());
}

}  // namespace tfmem::inline TFMEM_RELEASE
