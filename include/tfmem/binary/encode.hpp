#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "tfmem/core/bytes.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/binary/encode.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/schema/holder.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Fails for what no decoder would read: a string that is not UTF-8, a missing required field, or a
/// size or depth past the limit.
template <class T>
Result<std::string> encode(const T& message, const Limits& limits = default_limits) {
  return detail::encode_to_string(message, limits);
}

/// A call of this does not compile, and the error says why.
template <MessageHolder T>
Result<std::string> encode(const T&, const Limits& = default_limits) {
  return detail::refuse_holder<T, std::string>();
}

/// Encodes into `buffer` and returns the size. Allocates nothing and writes nothing outside the
/// buffer, where an exact fit works. The buffer's bytes past the returned size are unspecified.
/// A buffer that holds one of the message's own strings is an error, and its content is lost.
template <class T, ByteBuffer Buffer = std::span<char>>
TFMEM_INLINE Result<std::size_t> encode_to(const T& message, Buffer&& buffer,
                                           const Limits& limits = default_limits) {
  return detail::encode_in_buffer(message, detail::as_chars(buffer), limits);
}

/// Encodes onto the end of a string or vector of bytes, which may be part of `message`. On an error
/// the container is unchanged.
template <class T, ByteContainer Container>
Result<void> append(const T& message, Container& container, const Limits& limits = default_limits) {
  return detail::append_message(message, container, false, limits);
}

/// The number of bytes that `encode` gives. Nothing is cached.
template <class T>
[[nodiscard]] std::size_t encoded_size(const T& message) {
  return Codec<T>::size(message, INT64_MAX);
}

}  // namespace tfmem::inline TFMEM_RELEASE
