#pragma once

// Reading a message in place, with nothing built and nothing copied.
//
//   const auto profile = tfmem::view<tfmem::XSpace>(bytes);
//   for (const auto& plane : get<&tfmem::XSpace::planes>(profile.value()))
//     std::cout << get<&tfmem::XPlane::name>(plane) << '\n';

#include <type_traits>

#include "tfmem/binary/view.hpp"
#include "tfmem/core/bytes.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/binary/view_range.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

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
template <auto member, class T>
  requires std::is_member_object_pointer_v<decltype(member)>
[[nodiscard]] TFMEM_INLINE auto get(const View<T>& message) {
  return detail::member_value<detail::FirstFieldOfMember<T, member>>(message);
}

/// Whether the field with this name would be written. It may be an alternative of a oneof.
template <detail::FieldName name, class T>
[[nodiscard]] TFMEM_INLINE bool has(const View<T>& message) {
  return detail::is_present<detail::FieldNamed<T, name>>(message);
}

/// The field with this name or, if it is absent, its default: never an optional or a variant.
template <detail::FieldName name, class T>
[[nodiscard]] TFMEM_INLINE auto get(const View<T>& message) {
  using F = detail::FieldNamed<T, name>;
  if constexpr (F::repeated) {
    return detail::ViewRange<F>(message);
  } else {
    return detail::value_or_default<F>(message);
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE
