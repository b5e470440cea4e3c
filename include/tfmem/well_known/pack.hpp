#pragma once

// Putting a message into an `Any` and taking it out, and telling JSON and text what one may hold.
// No registry is involved.

#include <array>
#include <string>
#include <utility>

#include "tfmem/binary/decode.hpp"
#include "tfmem/binary/encode.hpp"
#include "tfmem/detail/well_known/any_type_of.hpp"
#include "tfmem/textual/options.hpp"
#include "tfmem/well_known/any.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// For the option of this name: `to_json(message, {.any_types = any_types<Duration, Mine>})`.
template <Message... Types>
inline constexpr std::array<detail::AnyType, sizeof...(Types)> any_types{
    detail::any_type_of<Types>...};

/// Fails as `encode` does.
template <Message T>
Result<Any> pack(const T& message, const Limits& limits = {}) {
  Result<std::string> bytes = tfmem::encode(message, limits);
  if (!bytes) return std::move(bytes).error();
  return Any{std::string("type.googleapis.com/").append(detail::declaration_of<T>.full_name),
             *std::move(bytes)};
}

/// Fails as `decode` does, or with `wrong_type` if `any` holds no `T`.
template <Message T>
Result<T> unpack(const Any& any, const Limits& limits = {}) {
  detail::require_owning<T>();
  constexpr std::string_view name = detail::declaration_of<T>.full_name;
  if (detail::type_name_of(any.type_url) == name) return tfmem::decode<T>(any.value, limits);
  return Error{.code = ErrorCode::wrong_type,
               .cause = detail::excerpt(any.type_url).append(" does not name ").append(name)};
}

}  // namespace tfmem::inline TFMEM_RELEASE
